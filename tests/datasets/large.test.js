// Sidecars of which the scan keeps only a head, and files that are opened for one layout alone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { batchlens, reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets } from "../support/folders.js";

const MIB = 1 << 20;
const loose = { "a.png": noisePng(1), "b.png": noisePng(2) };
const parquet = (name) => readFileSync(new URL(`../recordings/parquet/${name}.parquet`, import.meta.url));
const blamed = (report) => [report.verdict, report.failure?.type, report.failure?.files];

function coco(padding, lastId = 2) {
  const images = Object.keys(loose).map((name, index) => ({ id: index + 1, file_name: name }));
  const box = { category_id: 1, bbox: [1, 1, 9, 9], segmentation: [[1, 1, 9, 1, 9, 9]], note: "é".repeat(padding) };
  const annotations = [
    { id: 1, image_id: 1, ...box },
    { id: lastId, image_id: 2, ...box },
  ];
  return JSON.stringify({ annotations, images, categories: [{ id: 1, name: "cat" }] });
}

test("a large COCO file gives what a small one does, also from saved facts", () => {
  const small = reportOf([folderOf({ ...loose, "coco.json": coco(6) })]);
  const folder = folderOf({ ...loose, "coco.json": coco(MIB) });
  assert.deepEqual(reportOf([folder]).dataset, small.dataset);
  assert.deepEqual(small.dataset.splits[0].class_counts, [2]);

  const facts = join(folderOf(), "saved.facts");
  assert.equal(batchlens(["scan", folder, "--out", facts]).status, 0);
  assert.ok(readFileSync(facts).length < MIB / 100);
  assert.deepEqual(reportOf(["--facts", facts]).dataset, small.dataset);
});

test("a fault at the end of a large COCO file is found", () => {
  const verdictOn = (text) => blamed(reportOf([folderOf({ ...loose, "coco.json": text })]));
  assert.deepEqual(verdictOn(coco(MIB).slice(0, -1)), ["crashes", "JSONDecodeError", ["coco.json"]]);
  assert.deepEqual(verdictOn(coco(MIB, [2])), ["crashes", "TypeError", ["coco.json"]]);
});

test("a large table is read to its last row", () => {
  const table = `file,text\n${`a.png,${"word ".repeat(200)}\n`.repeat(2000)}gone.png,x\n`;
  assert.deepEqual(blamed(reportOf([folderOf({ ...loose, "t.csv": table })])), [
    "crashes",
    "FileNotFoundError",
    ["gone.png"],
  ]);
});

test("an unrelated log is not kept", () => {
  const folder = folderOf({ ...pets(), "log.csv": `step,loss\n${"1,0.5\n".repeat(MIB)}` });
  const facts = join(folderOf(), "saved.facts");
  assert.equal(batchlens(["scan", folder, "--out", facts]).status, 0);
  assert.ok(readFileSync(facts).length < MIB / 10);
  assert.equal(reportOf([folder]).verdict, "passes");
});

test("a hub dataset has the splits of its files' names and the classes of its features", () => {
  const files = { "data/train-00000-of-00001.parquet": parquet("hub-snappy"), "README.md": "# Pets" };
  const { verdict, dataset } = reportOf([folderOf(files)]);
  assert.deepEqual([verdict, dataset.layout], ["passes", "parquet"]);
  assert.deepEqual(dataset.splits, [
    { name: "train", samples: 12, left_out: 0, classes: ["cat", "dog"], class_counts: [6, 6], columns: [] },
  ]);
  for (const broken of ["cut", "empty", "pointer"]) {
    const report = reportOf([folderOf({ ...files, "data/test-00000-of-00001.parquet": parquet(broken) })]);
    assert.deepEqual(blamed(report), ["crashes", "ArrowInvalid", ["data/test-00000-of-00001.parquet"]]);
    assert.equal(report.findings[0].check, "bad-parquet");
  }
});

test("a shard that is cut between members loses the rest without a word", () => {
  const shard = readFileSync(new URL("../recordings/archives/shards/shard-0.tar", import.meta.url));
  const end = Math.ceil((shard.findLastIndex((byte) => byte !== 0) + 1) / 512) * 512;
  const { verdict, findings } = reportOf([folderOf({ "shard-0.tar": shard.subarray(0, end) })]);
  assert.deepEqual([verdict, findings[0].check], ["passes", "short-shard"]);
});

test("a folder without pictures is bad input", () => {
  const { status, stderr } = batchlens(["audit", folderOf({ "README.md": "# Pets" })]);
  assert.equal(status, 2);
  assert.match(stderr, /holds no pictures, only README\.md/);
});
