import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertRefused, batchlens, reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets, petsWithAlpha, UNCONVERTED } from "../support/folders.js";
import { PETS, project } from "../script/support.js";

const misnamed = folderOf({ ...pets(), "cat/a.jpg": noisePng(50), "dog/b.jpg": noisePng(51) });
const configured = (text) => ({ cwd: folderOf({ "batchlens.toml": text }) });
const finding = (report, check) => report.findings.find((one) => one.check === check);

test("--fail-on takes the names of checks, and says what failed", () => {
  assert.equal(batchlens(["audit", misnamed, "--fail-on", "silent,dark"]).status, 0);
  const { status, stderr } = batchlens(["audit", misnamed, "--fail-on", "dark,wrong-extension"]);
  assert.deepEqual([status, stderr], [1, "The gate fails on 1 finding: wrong-extension.\n"]);
  assertRefused(["audit", misnamed, "--fail-on", "split-leek"], /Did you mean split-leak/);
});

test("the config ignores by check and by glob, and the report says so", () => {
  const partly = reportOf([misnamed], configured('[ignore-files]\n"cat" = ["wrong-extension"]'));
  assert.deepEqual(finding(partly, "wrong-extension").files, ["dog/b.jpg"]);
  assert.match(partly.subject.lines.at(-1), /Ignored.*wrong-extension \(1 file\)/);
  for (const text of ['ignore = ["wrong-extension"]', '[ignore-files]\n"**/*.jpg" = ["*"]']) {
    const options = configured(`fail-on = ["wrong-extension"]\n${text}`);
    assert.equal(batchlens(["audit", misnamed], options).status, 0);
    assert.ok(finding(reportOf([misnamed, "--no-config"], options), "wrong-extension"));
  }
});

test("no glob hides a crash", () => {
  const broken = folderOf({ ...pets(), "cat/broken.png": "text" });
  assert.equal(batchlens(["audit", broken], configured('[ignore-files]\n"**" = ["*"]')).status, 1);
});

test("the config's paths start from its own folder, and flags come first", () => {
  const home = folderOf({
    "team.toml": `\ufeffdataset = "${folderOf(petsWithAlpha())}"\r\npipeline = "p.json"\r\n`,
    "p.json": JSON.stringify(UNCONVERTED),
  });
  const args = ["--config", join(home, "team.toml")];
  assert.equal(reportOf(args).verdict, "crashes");
  assert.equal(
    reportOf([...args, "--pipeline", "-"], { input: '{"transforms": [{"op": "ToTensor"}]}' }).verdict,
    "passes",
  );
});

for (const [text, why] of [
  ['fail_on = ["silent"]', /batchlens\.toml: [^]*unknown field `fail_on`/],
  ['ignore = ["blury"]', /Did you mean blurry/],
  ['ignore = ["unreadable-file"]', /cannot be ignored/],
  ["[thresholds]\nshiny = 0.5", /thresholds: unknown field `shiny`/],
  ["version = 2", /reads version 1/],
  ['baseline = "batchlens.toml"', /no report of batchlens's/],
]) {
  test(`a bad config is refused: ${why.source}`, () => assertRefused(["audit", misnamed], why, configured(text)));
}

test("a new fault in a table that the baseline already blames is new", () => {
  const table = (rows) => `file,label\n${rows.map((label, index) => `${index}.png,${label}\n`).join("")}`;
  const data = folderOf({
    ...Object.fromEntries([0, 1, 2, 3].map((n) => [`${n}.png`, noisePng(n)])),
    "t.csv": table(["a", "b", "", "a"]),
  });
  const [args, options] = [["audit", data, "--fail-on", "silent", "--baseline", "b.json"], { cwd: folderOf() }];
  batchlens([...args, "--update-baseline"], options);
  assert.equal(batchlens(args, options).status, 0);
  writeFileSync(join(data, "t.csv"), table(["a", "b", "", ""]));
  assert.equal(batchlens(args, options).status, 1);
});

test("a file's name stays text in every format", () => {
  const data = folderOf({ ...pets(), "cat/a,b\n::stop-commands::x <b>[c](d)&%.png": "text" });
  const output = (kind) => batchlens(["audit", ".", "--export", `${kind}=-`], { cwd: data }).stdout;
  assert.ok(
    output("github")
      .trimEnd()
      .split("\n")
      .every((line) => /^::(error|warning) /.test(line)),
  );
  assert.match(output("github"), /file=cat\/a%2Cb\\n%3A%3Astop/);
  assert.match(output("summary.md"), /\\<b\\>\\\[c\\\]/);
  assert.match(output("junit.xml"), /&lt;b&gt;\[c\]\(d\)&amp;%/);
  assert.equal(output("paths0"), "./cat/a,b\n::stop-commands::x <b>[c](d)&%.png\0");
  assertRefused(["audit", data, "--export", "paths=-"], /paths0/);
});

test("the paths at fault spare the copy that is to stay", () => {
  const data = folderOf({ ...pets(), "cat/0 (1).png": noisePng(0) });
  const { stdout } = batchlens(["audit", ".", "--fail-on", "exact-duplicates", "--export", "paths=-"], { cwd: data });
  assert.equal(stdout, "./cat/0 (1).png\n");
});

test("and a file that two splits list, which is its own held-out copy", () => {
  const rows = (...seeds) => `file,label\n${seeds.map((seed) => `${seed}.png,${seed % 2}\n`).join("")}`;
  const pictures = Object.fromEntries([0, 1, 2, 3, 4, 5].map((seed) => [`${seed}.png`, noisePng(seed)]));
  const data = folderOf({ ...pictures, "train.csv": rows(0, 1, 2, 3), "val.csv": rows(3, 4, 5) });
  const { files, fixes } = finding(reportOf([data]), "split-leak");
  assert.deepEqual([files, fixes.map(({ change }) => change.kind)], [["3.png"], ["manual"]]);
  const { status, stdout } = batchlens(["audit", data, "--fail-on", "split-leak", "--export", "paths=-"]);
  assert.deepEqual([status, stdout], [1, ""]);
});

test("diff compares files, classes, histograms and findings", () => {
  const [data, cwd] = [folderOf({ ...pets(), "cat/broken.png": "text" }), folderOf()];
  batchlens(["scan", data, "--out", "old.facts"], { cwd });
  batchlens(["audit", data, "--export", "report.json=old.json"], { cwd });
  rmSync(join(data, "cat/broken.png"));
  renameSync(join(data, "cat/0.png"), join(data, "dog/0.png"));
  writeFileSync(join(data, "dog/1.png"), noisePng(1, { width: 50 }));
  writeFileSync(join(data, "dog/new.jpg"), noisePng(70));

  const diff = JSON.parse(batchlens(["diff", "old.facts", data, "--json"], { cwd }).stdout);
  assert.deepEqual(diff.verdicts, ["crashes", "passes"]);
  assert.deepEqual(diff.files, {
    added: ["dog/new.jpg"],
    removed: ["cat/broken.png"],
    changed: ["dog/1.png"],
    moved: [["cat/0.png", "dog/0.png"]],
  });
  assert.deepEqual(diff.classes.map(Object.values), [
    ["train/cat", 5, 3],
    ["train/dog", 4, 6],
  ]);
  assert.deepEqual(diff.histograms.size.map(Object.values), [["50x40", 0, 1]]);
  assert.deepEqual(
    diff.new_findings.map(({ check }) => check),
    ["wrong-extension"],
  );
  assert.deepEqual(
    diff.gone_findings.map(({ check }) => check),
    ["unreadable-file"],
  );
  assert.match(
    batchlens(["diff", "old.json", data], { cwd }).stdout,
    /crashes -> passes[^]*New findings[^]*dog\/new\.jpg/,
  );
  assert.match(batchlens(["diff", data, data]).stdout, /Nothing else differs/);
});

test("explain gives one check, or lists them all", () => {
  assert.match(batchlens(["explain", "split-leak"]).stdout, /^split-leak {2}silent[^]*Why[^]*held-out copy/);
  assert.match(batchlens(["explain"]).stdout, /^mixed-channels +crash/m);
  assertRefused(["explain", "drak"], /Did you mean dark/);
});

test("--fix simulates with a fix, and the verdict says so", () => {
  const [args, input] = [[folderOf(petsWithAlpha()), "--pipeline", "-", "--fix"], JSON.stringify(UNCONVERTED)];
  const { verdict, subject } = reportOf([...args, "convert-to-rgb"], { input });
  assert.deepEqual([verdict, subject.fixes], ["passes", ["Convert every image to RGB"]]);
  assertRefused(["audit", ...args, "drop-last"], /not on offer.*convert-to-rgb/, { input });
});

test("git applies the patch, which cures both faults and keeps the line endings", () => {
  const script = `${PETS}steps = transforms.Compose([transforms.Resize(8), transforms.ToTensor()])
loader = DataLoader(Pets(transform=steps), batch_size=3)
`.replaceAll("\n", "\r\n");
  const cwd = project("", {
    data: { ...petsWithAlpha(), "dog/wide.png": noisePng(7, { width: 80 }) },
    files: { "my train.py": script },
  });
  const args = ["audit", "data", "--code", "my train.py"];
  assert.equal(batchlens([...args, "--export", "patch=fix.patch"], { cwd }).status, 1);
  execFileSync("git", ["apply", "--whitespace=nowarn", "fix.patch"], { cwd });
  assert.equal(batchlens(args, { cwd }).status, 0);
  assert.doesNotMatch(readFileSync(join(cwd, "my train.py"), "utf8"), /[^\r]\n/);
});
