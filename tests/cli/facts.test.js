import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "batchlens";
import { assertRefused, batchlens, reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets, petsWithAlpha } from "../support/folders.js";

function scan(data, ...args) {
  const out = join(folderOf(), "scan.facts");
  const { status, stderr } = batchlens(["scan", data, "--out", out, ...args]);
  assert.equal(status, 0, stderr);
  return out;
}

const shardsOf = (data, count) =>
  Array.from({ length: count }, (_, index) => scan(data, "--shard", `${index}/${count}`));

/** The report from facts alone: the files are out of reach meanwhile. */
function reportWithoutFiles(data, facts) {
  renameSync(data, `${data}.away`);
  try {
    const report = reportOf(["--facts", ...facts]);
    assert.match(report.subject.lines.pop(), /files are not at hand/);
    return report;
  } finally {
    renameSync(`${data}.away`, data);
  }
}

test("saved facts give the same report, with the files or without them", async () => {
  const table = "image,label\ncat/0.png,a\ndog/1.png,b\ncat/missing.png,a\n";
  const data = folderOf({ ...pets(2), "labels.csv": table, "notes.txt": "hello" });
  const facts = scan(data);
  const expected = reportOf([data]);
  assert.equal(expected.dataset.layout, "table");
  assert.deepEqual(reportOf([data, "--facts", facts]), expected);
  assert.deepEqual(reportOf(["--facts", facts]), expected);
  assert.deepEqual(reportWithoutFiles(data, [facts]), expected);
  assert.deepEqual((await audit([new File([readFileSync(facts)], "any name")])).report, expected);
  assert.deepEqual(readdirSync(join(facts, "..")), ["scan.facts"]);
});

test("files that have changed are read again, even under their old size and time", () => {
  const data = folderOf(pets(8));
  const spoil = (path, extraBytes, time) => {
    writeFileSync(join(data, path), Buffer.alloc(readFileSync(join(data, path)).length + extraBytes, "x"));
    utimesSync(join(data, path), time, time);
  };
  for (const path of Object.keys(pets(8))) utimesSync(join(data, path), 1000, 1000);
  const facts = scan(data);
  spoil("cat/0.png", 0, 1000);
  spoil("cat/2.png", 1, 1000);
  spoil("cat/4.png", 0, 2000);
  rmSync(join(data, "dog/1.png"));
  writeFileSync(join(data, "dog/new.png"), noisePng(50, { width: 64 }));

  const report = reportOf([data, "--facts", facts]);
  assert.deepEqual(report.findings[0].files, ["cat/0.png", "cat/2.png", "cat/4.png"]);
  assert.deepEqual(report.histograms.size, { "40x40": 4, "64x40": 1 });
  assert.deepEqual(reportOf([facts]), report);
  assert.deepEqual(reportWithoutFiles(data, [scan(data, "--facts", facts)]), report);
});

test("a full audit finishes what a quick scan began", () => {
  const data = folderOf(petsWithAlpha());
  const facts = scan(data, "--quick");
  assert.equal(reportWithoutFiles(data, [facts]).checked, "structure");
  assert.deepEqual(reportOf([data, "--facts", facts]), reportOf([data]));
});

test("merged shards give the report of one scan, in any order, even when some are empty", () => {
  const data = folderOf({ "cat/0.png": noisePng(0), "dog/1.png": noisePng(0), "dog/2.png": "text" });
  assert.deepEqual(reportWithoutFiles(data, shardsOf(data, 4).toReversed()), reportOf([data]));
});

test("tar shards are split by file, and a lone archive by member", () => {
  const samples = Object.fromEntries(
    [0, 1, 2, 3].flatMap((n) => [
      [`${n}.png`, noisePng(n)],
      [`${n}.cls`, `${n % 2}`],
    ]),
  );
  const [cwd, tars, names] = [folderOf(samples), folderOf(), Object.keys(samples).toReversed()];
  execFileSync("tar", ["-cf", join(tars, "shard-0.tar"), ...names.slice(0, 6)], { cwd });
  execFileSync("tar", ["-cf", join(tars, "shard-1.tar"), ...names.slice(6)], { cwd });
  assert.match(batchlens(["scan", tars, "--shard", "0/2", "--out", join(cwd, "0.facts")]).stderr, /of 6 files/);
  for (const data of [tars, join(tars, "shard-0.tar")]) {
    assert.deepEqual(reportWithoutFiles(data, shardsOf(data, 3)), reportOf([data]));
  }
});

test("missing, repeated and unrelated shards are errors", () => {
  const data = folderOf(pets(6));
  const [first, second, third] = shardsOf(data, 3);
  assertRefused(["audit", "--facts", first, third], /Shard 1\/3 is missing/);
  assertRefused(["audit", "--facts", first, second, second, third], /Shard 1\/3 is repeated/);
  writeFileSync(join(data, "cat/new.png"), noisePng(9));
  assertRefused(["audit", "--facts", first, second, scan(data, "--shard", "2/3")], /different sets of files/);
});

test("a facts file that is cut or missing gets a clear message", () => {
  const whole = readFileSync(scan(folderOf(pets(2))));
  const cwd = folderOf({ "cut.facts": whole.subarray(0, -1) });
  assertRefused(["audit", "--facts", "cut.facts"], /cut\.facts is cut short/, { cwd });
  assertRefused(["audit", "cut.facts"], /cut\.facts is cut short/, { cwd });
  assertRefused(["audit", "--facts", "none.facts"], /none\.facts does not exist/, { cwd });
});

test(
  "the Dask example gives the report of one scan",
  { skip: !process.env.BATCHLENS_SLOW_TESTS && "slow" },
  async () => {
    const { ensurePythonPackages } = await import("../../scripts/setup.mjs");
    const python = join(ensurePythonPackages("dask", "examples/requirements.txt"), "python");
    const [data, out] = [folderOf(pets(20)), folderOf()];
    const args = ["examples/dask_scan.py", data, out, "--shards", "3", "--command", "dist/cli.js"];
    execFileSync(python, args);
    const facts = readdirSync(out).map((name) => join(out, name));
    assert.equal(facts.length, 3);
    assert.deepEqual(reportWithoutFiles(data, facts), reportOf([data]));
  },
);
