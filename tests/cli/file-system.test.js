import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { audit } from "batchlens";
import { batchlens, CLI, reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets, UNCONVERTED } from "../support/folders.js";

const onLinux = { skip: process.platform !== "linux" && "needs Linux's file names" };
const blamed = (report) => report.findings.filter(({ severity }) => severity === "crash").flatMap(({ files }) => files);

test("links to files and to folders are followed, as ImageFolder follows them", () => {
  const [data, elsewhere] = [folderOf(pets(4)), folderOf({ "bird/9.png": noisePng(9) })];
  symlinkSync(join(elsewhere, "bird"), join(data, "bird"));
  symlinkSync(join(elsewhere, "bird/9.png"), join(data, "cat/linked.png"));
  const { files, dataset, verdict } = reportOf([data]);
  assert.deepEqual([verdict, files.images, dataset.splits[0].classes], ["passes", 6, ["bird", "cat", "dog"]]);
});

test("a loop of folders is walked once, and named", () => {
  const data = folderOf(pets(4));
  symlinkSync("..", join(data, "cat/up"));
  const report = reportOf([data]);
  assert.equal(report.files.total, 4);
  assert.match(JSON.stringify(report.unmodelled), /cat\/up is a link back/);
});

test("a broken link and a link to itself are the crashes that they would be", () => {
  const data = folderOf(pets(4));
  symlinkSync("gone.png", join(data, "cat/broken.png"));
  symlinkSync("self.png", join(data, "dog/self.png"));
  const report = reportOf([data]);
  assert.deepEqual([report.verdict, report.files.unreadable], ["crashes", 2]);
  assert.deepEqual(blamed(report).toSorted(), ["cat/broken.png", "dog/self.png"]);
});

test("a FIFO is counted and never opened", () => {
  const data = folderOf(pets(4));
  execFileSync("mkfifo", [join(data, "cat/pipe.png")]);
  const { files, verdict } = reportOf([data]);
  assert.deepEqual([files.images, files.unreadable], [4, 1]);
  assert.notEqual(verdict, "passes");
});

test("files and folders that may not be read are reported", () => {
  const data = folderOf({ ...pets(4), "dog/private/5.png": noisePng(5) });
  // Root may read anything, so the audit runs as nobody, from a copy that nobody can reach.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const copy = folderOf({ "package.json": '{ "type": "module" }' });
  cpSync(dirname(CLI), copy, { recursive: true });
  cpSync(process.execPath, join(copy, "node"), { dereference: true });
  for (const folder of [data, copy]) chmodSync(folder, 0o755);
  for (const path of ["cat/0.png", "dog/private"]) chmodSync(join(data, path), 0);
  const { stdout } = spawnSync(join(copy, "node"), [join(copy, "cli.js"), "audit", data, "--json"], {
    ...user,
    cwd: copy,
  });
  chmodSync(join(data, "dog/private"), 0o755);

  const report = JSON.parse(stdout);
  assert.deepEqual([report.failure.type, blamed(report)], ["PermissionError", ["cat/0.png"]]);
  assert.match(JSON.stringify(report.unmodelled), /dog\/private could not be read \(EACCES\)/);
});

test("files that vanish or turn into FIFOs after the listing cost only themselves", async () => {
  const data = folderOf(pets(6));
  const onProgress = ({ phase, done }) => {
    if (phase === "listing" || done > 0) return;
    for (const path of ["cat/0.png", "dog/1.png"]) rmSync(join(data, path));
    execFileSync("mkfifo", [join(data, "dog/1.png")]);
  };
  const { report } = await audit(data, { onProgress });
  assert.deepEqual([report.files.total, report.files.images, report.files.unreadable], [6, 4, 2]);
});

test("a huge file is judged by its first bytes", () => {
  const data = folderOf({ ...pets(4), "model.bin": "weights", "cat/huge.png": noisePng(7) });
  for (const path of ["model.bin", "cat/huge.png"]) truncateSync(join(data, path), 5 * 2 ** 30);
  const { files, verdict } = reportOf([data]);
  assert.deepEqual([files.images, files.not_images, files.not_checked, verdict], [4, 1, 1, "unknown"]);
});

test("names that are not UTF-8 are read, kept apart, and given as Python gives them", onLinux, () => {
  const data = folderOf({ ...pets(4), "cat/\uefe9.png": noisePng(20), "cat/\ufffd.png": noisePng(21) });
  const raw = (name) => Buffer.concat([Buffer.from(`${data}/`), Buffer.from(name, "latin1")]);
  mkdirSync(raw("caf\xe9"));
  writeFileSync(raw("caf\xe9/a.png"), noisePng(22));
  writeFileSync(raw("cat/\xe8.png"), noisePng(23));
  writeFileSync(raw("cat/\xe9.png"), "no picture");
  const report = reportOf([data]);
  assert.deepEqual([report.files.total, report.files.images], [9, 8]);
  assert.deepEqual(blamed(report), ["cat/\udce9.png"]);
  assert.match(batchlens(["audit", data]).stdout, /cat\/\\xe9\.png/);
});

test("no control character in a name reaches the terminal", onLinux, () => {
  const name = "cat/a\x1b[31m\x1b]0;title\x07\r\nFORGED\x9b\x7f\u202e.png";
  const data = folderOf({ ...pets(4), [name]: noisePng(9, { alpha: true }) });
  const pipeline = join(folderOf({ "p.json": JSON.stringify(UNCONVERTED) }), "p.json");
  const auditArgs = ["audit", data, "--pipeline", pipeline];
  for (const args of [auditArgs, [...auditArgs, "--json"], ["probe", data], ["probe", data, "--json"]]) {
    const { stdout } = batchlens(args);
    assert.match(stdout, /FORGED/);
    assert.doesNotMatch(stdout, /(?!\n)\p{Cc}|\u202e|^FORGED/mu);
  }
  assert.doesNotMatch(batchlens(["audit", join(data, name, "inside")]).stderr, /(?!\n)\p{Cc}|\u202e/u);
  assert.ok(!batchlens(auditArgs, { env: { FORCE_COLOR: "1" } }).stdout.includes("a\x1b[31m"));
  assert.deepEqual(blamed(reportOf(auditArgs.slice(1))), [name]);
});
