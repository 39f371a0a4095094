// Parquet files that pyarrow and Hugging Face wrote: the table that the layouts are given, and the pictures inside.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "batchlens";
import { batchlens } from "../support/cli.js";
import { folderOf, noisePng } from "../support/folders.js";

const recorded = (name) => readFileSync(new URL(`../recordings/parquet/${name}`, import.meta.url));
const readable = JSON.parse(recorded("readable.json"));
const { readTable } = await import("../../dist/plugin-parquet.js");

async function linesOf(name) {
  const bytes = recorded(`${name}.parquet`);
  const file = {
    size: bytes.length,
    read: (offset, length) => Uint8Array.from(bytes.subarray(offset, offset + length)),
  };
  const extensionOf = ([first]) => ({ 0x89: "png", 0xff: "jpg" })[first];
  const { lines } = await readTable(file, { files: 10, mostRows: 3_000_000, extensionOf });
  return Buffer.concat(lines).toString().trimEnd().split("\n").map(JSON.parse);
}

function probed(path) {
  const { stdout, stderr } = batchlens(["probe", "--json", path]);
  assert.equal(stderr, "");
  return stdout.trimEnd().split("\n").map(JSON.parse);
}

test("every codec gives the same rows, and Hugging Face's features", async () => {
  for (const name of Object.keys(readable).filter((each) => each.startsWith("hub-"))) {
    const [{ parquet }, ...rows] = await linesOf(name);
    assert.deepEqual(parquet.columns, [
      { name: "image", type: "image" },
      { name: "label", type: "int64" },
    ]);
    assert.deepEqual(parquet.huggingface.info.features.label.names, ["cat", "dog"]);
    assert.deepEqual(
      [rows.length, rows[1], rows[10]],
      [12, { image: "image/01.jpg", label: 1 }, { image: "image/10.png", label: 0 }],
      name,
    );
  }
});

test("each kind of cell becomes JSON", async () => {
  const [{ parquet }, ...rows] = await linesOf("mixed");
  assert.deepEqual(
    parquet.columns.map(({ type }) => type).join(" "),
    "image image list binary int64 double string bool struct",
  );
  assert.deepEqual(rows.map(Object.values), [
    [
      "photo/0.png",
      "raw%2fjpg/0.jpg",
      ["pages/0-0.png", "pages/0-1.png"],
      null,
      1,
      0.5,
      "groß\n",
      true,
      { xy: [1, 2] },
    ],
    [{ path: "b.png" }, null, [], null, null, null, "", false, { xy: [] }],
    [null, "raw%2fjpg/2.jpg", null, null, "1152921504606846977", null, null, null, null],
  ]);
});

test("a file is blamed only if pyarrow refuses it", async () => {
  const causes = {};
  for (const [name, isReadable] of Object.entries(readable)) {
    const [{ parquet }] = await linesOf(name);
    assert.equal(parquet.ours === false, !isReadable, name);
    if (parquet.error) causes[name] = parquet.error;
  }
  assert.deepEqual(causes, {
    long: "it is over the limit of 1,010,000 values",
    empty: "it is empty",
    cut: "it is cut short",
    pointer: "it is a Git LFS pointer",
    garbled: "its compressed data is damaged",
    "garbled-schema": "the Arrow schema in its footer is damaged",
    "wrong-checksum": "its compressed data is damaged",
  });
});

test("its pictures are scanned beside loose ones, each from its own row", () => {
  const folder = folderOf({ "data/train.parquet": recorded("hub-zstd.parquet"), "loose.png": noisePng(0) });
  const sizes = probed(folder).map(({ path, loaders }) => [path, loaders.pil.shape?.[0]]);
  const heights = sizes.filter(([, height]) => height);
  const member = (row) => `data/train.parquet/image/${String(row).padStart(2, "0")}.${row === 1 ? "jpg" : "png"}`;
  assert.deepEqual(heights, [...Array.from({ length: 12 }, (_, row) => [member(row), 4 + row]), ["loose.png", 40]]);
});

test("a picture inside can be seen", async (t) => {
  const result = await audit(join(folderOf({ "a.parquet": recorded("hub-snappy.parquet") }), "a.parquet"));
  t.after(() => result.close());
  assert.equal((await result.thumbnail("a.parquet/image/07.png", 64)).height, 11);
});
