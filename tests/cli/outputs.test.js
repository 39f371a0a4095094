// Nothing that the CLI writes replaces an input, a part of the dataset or the user's own work.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertRefused, batchlens } from "../support/cli.js";
import { folderOf, noisePng, pets, UNCONVERTED } from "../support/folders.js";

const data = folderOf(pets());
const exporting = (file, ...more) => ["audit", data, "--export", `manifest.csv=${file}`, ...more];
const textOf = (...parts) => readFileSync(join(...parts), "utf8");

test("the user's file is replaced only with --force, and an export only while it is unedited", () => {
  const cwd = folderOf({ "m.csv": "mine" });
  assertRefused(exporting("m.csv"), /m\.csv exists.*--force/, { cwd });
  assert.equal(textOf(cwd, "m.csv"), "mine");
  assert.equal(batchlens(exporting("m.csv", "--force"), { cwd }).status, 0);
  assert.equal(batchlens(exporting("m.csv"), { cwd }).status, 0);
  appendFileSync(join(cwd, "m.csv"), "my row\n");
  assertRefused(exporting("m.csv"), /has been edited/, { cwd });
  assert.deepEqual(readdirSync(cwd), ["m.csv"]);
});

test("an input is never written to, by any name and even with --force", () => {
  const cwd = folderOf({ "p.json": JSON.stringify(UNCONVERTED), "notes.txt": "mine" });
  symlinkSync("p.json", join(cwd, "alias"));
  for (const name of ["p.json", "./p.json", "alias"]) {
    assertRefused(exporting(name, "--pipeline", "p.json", "--force"), /is an input/, { cwd });
  }
  assertRefused(["scan", data, "--out", "notes.txt"], /--force/, { cwd });
  assert.equal(batchlens(["scan", data, "--out", "a.facts"], { cwd }).status, 0);
  const elsewhere = { cwd, env: { XDG_STATE_HOME: folderOf() } };
  assert.equal(batchlens(["scan", data, "--facts", "a.facts", "--out", "a.facts"], elsewhere).status, 0);
  assertRefused(exporting("a.facts", "--force", "--facts", "a.facts"), /is an input/, { cwd });
  for (const source of [["--facts", "a.facts"], ["a.facts"]]) {
    assertRefused(["audit", "--export", `manifest.csv=${data}/m.csv`, ...source], /never changes a dataset/, { cwd });
  }
});

test("two outputs cannot share a file", () => {
  const cwd = folderOf();
  assertRefused(exporting("out", "--export", "report.json=./out"), /Two outputs/, { cwd });
  assertRefused(exporting("-", "--json"), /Two outputs would go to standard output/, { cwd });
});

test("no link leads a write into the dataset", () => {
  const cwd = folderOf({ "data/cat/0.png": noisePng(0), "pool/1.png": noisePng(1), "lone.png": noisePng(2) });
  symlinkSync("../pool", join(cwd, "data/dog"));
  symlinkSync("../../lone.png", join(cwd, "data/cat/2.png"));
  symlinkSync("../../awaited.png", join(cwd, "data/cat/3.png"));
  symlinkSync("data/cat/new.csv", join(cwd, "dangling"));
  symlinkSync("data/cat", join(cwd, "cats"));
  for (const name of ["data/dog/1.png", "pool/new/m.csv", "lone.png", "awaited.png", "dangling", "cats/../m.csv"]) {
    assertRefused(["audit", "data", "--force", "--export", `manifest.csv=${name}`], /never changes a dataset/, { cwd });
  }
  assert.deepEqual(readFileSync(join(cwd, "pool/1.png")), noisePng(1));
  assert.ok(!existsSync(join(cwd, "data/cat/new.csv")));
});

test("missing folders are made, a link is written through, and - is standard output", () => {
  const cwd = folderOf();
  symlinkSync("new/deep/m.csv", join(cwd, "link"));
  assert.equal(batchlens(exporting("link"), { cwd }).status, 0);
  assert.ok(lstatSync(join(cwd, "link")).isSymbolicLink());
  for (const name of ["-", "/dev/stdout"]) {
    assert.equal(batchlens(exporting(name), { cwd }).stdout, textOf(cwd, "new/deep/m.csv"));
  }
});
