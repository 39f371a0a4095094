import assert from "node:assert/strict";
import { File } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { audit } from "batchlens";
import { folderOf } from "../support/folders.js";

const recordings = fileURLToPath(new URL("../recordings/archives", import.meta.url));
const recorded = (name) => readFileSync(join(recordings, name));
const transforms = [{ op: "Resize", size: [4, 4] }, { op: "ToTensor" }];

async function audited(t, source, pipeline = { transforms }) {
  const result = await audit(source, { pipeline, workers: 1 });
  t.after(() => result.close());
  return result;
}

/** Exceptions print a file's whole path, which starts with the folder or the archive. */
const withoutRoot = ({ report, name }) => JSON.parse(JSON.stringify(report).replaceAll(name, "ROOT"));

test("a zip, a tar and the folder give the same report", async (t) => {
  const folder = await audited(t, join(recordings, "pets"));
  assert.deepEqual(folder.report.failure.files, ["cat/empty.png"]);
  const names = ["whole", "packed"].flatMap((kind) =>
    readdirSync(join(recordings, kind)).map((name) => join(kind, name)),
  );
  for (const name of names) {
    const archive = await audited(t, join(recordings, name));
    assert.deepEqual(withoutRoot(archive), withoutRoot(folder), name);
    archive.close();
  }
});

test("the members of an archive that is given as a File can be seen", async (t) => {
  const result = await audited(t, [new File([recorded("whole/pax.tar.gz")], "pets.tar.gz")]);
  const thumbnail = await result.thumbnail("dog/0.png", 64);
  assert.deepEqual([thumbnail.width, thumbnail.height, thumbnail.data.length], [8, 9, 8 * 9 * 4]);
  const { steps } = await result.preview("cat/0.png");
  assert.deepEqual(
    steps.map((step) => step.image.height),
    [6, 4, 4],
  );
  assert.equal(await result.thumbnail("notes.txt", 64), null);
});

test("a folder of shards is read as WebDataset reads it", async (t) => {
  const { report } = await audited(t, join(recordings, "shards"));
  assert.equal(report.verdict, "passes");
  assert.deepEqual([report.dataset.layout, report.dataset.splits[0].samples], ["webdataset", 2]);
});

test("archives that lie together are one dataset, with the loose files beside them", async (t) => {
  const sound = recorded("classes.zip");
  const { report } = await audited(t, folderOf({ "train.zip": sound, "val.zip": sound, "README.md": "Pets" }));
  assert.equal(report.dataset.layout, "image-folder");
  assert.deepEqual(
    report.dataset.splits.map(({ name, samples, classes }) => [name, samples, classes]),
    [
      ["train", 2, ["cat", "dog"]],
      ["val", 2, ["cat", "dog"]],
    ],
  );
});

test("no member hides another archive's of the same name", async (t) => {
  const wrapped = recorded("whole/macos.zip");
  const { report } = await audited(t, folderOf({ "a.zip": wrapped, "b.zip": wrapped }));
  assert.deepEqual(report.files.images, 10);
});

test("a script reads an archive's members", async (t) => {
  const script = `
import os
from torchvision.datasets import ImageFolder
assert open("data/notes.txt").readline() == "no label here\\n"
for sample in ImageFolder("data"):
    pass
`;
  for (const name of ["whole/deflated.zip", "packed/bzip2.zip"]) {
    const code = { entry: "train.py", files: { "train.py": script }, paths: { data: "" } };
    const result = await audit(join(recordings, name), { code, workers: 1 });
    t.after(() => result.close());
    assert.equal(result.report.failure.type, "UnidentifiedImageError", name);
  }
});

test("a cut archive is reported with the files before the cut, and does not pass", async (t) => {
  const cut = new File([recorded("whole/stored.zip").subarray(0, 400)], "cut.zip");
  const { report } = await audited(t, [cut]);
  assert.equal(report.verdict, "unknown");
  assert.deepEqual([report.files.images, report.files.not_checked], [1, 1]);
  assert.match(JSON.stringify(report.unmodelled), /cut.zip could not be read to its end: it is cut short/);
});

test("an encrypted or over-inflating member is named, and the others are audited", async (t) => {
  const faults = [
    [8, [1], /because it is encrypted: dog\/0.png/],
    [24, [0, 0, 0, 0x7f], /hundreds of times its stored size: dog\/0.png/],
  ];
  for (const [field, value, message] of faults) {
    const zip = recorded("whole/deflated.zip");
    // The name stands 46 bytes into the member's entry in the central directory.
    zip.set(value, zip.lastIndexOf("dog/0.png") - 46 + field);
    const { report } = await audited(t, [new File([zip], "pets.zip")]);
    assert.equal(report.files.not_checked, 1);
    assert.ok(report.files.images > 1);
    assert.match(JSON.stringify(report.unmodelled), message);
  }
});

test("one unreadable shard does not stop the others", async (t) => {
  const shards = [new File([recorded("shards/shard-0.tar")], "0.tar"), new File(["<html>"], "1.tar")];
  const { report } = await audited(t, shards);
  assert.deepEqual([report.verdict, report.files.images], ["crashes", 1]);
  assert.deepEqual([report.failure.type, report.findings[0].check], ["ReadError", "broken-shard"]);
  assert.match(JSON.stringify(report.unmodelled), /1.tar is a web page, not an archive/);
});

test("a file that only has an archive's name is bad input", async () => {
  await assert.rejects(audit([new File(["hello"], "data.zip")]), {
    name: "InputError",
    message: "data.zip is not a zip, tar or tar.gz archive.",
  });
});
