// The wheel's decoders of AVIF, HEIC and JPEG 2000, beside what the real loaders did with the recorded files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gradeAll, holding } from "../loaders/grading.js";
import { batchlens, reportOf, useWheel } from "../support/cli.js";
import { folderOf } from "../support/folders.js";
import { recordedFiles } from "../support/recordings.js";

useWheel();
const files = recordedFiles(new URL("../recordings/codecs.json", import.meta.url));
const sound = files.filter(({ isDamaged }) => !isDamaged);

test("no damaged file is said to load in a library that refuses it", (t) => {
  gradeAll(t, files);
});

const isHeic = ({ name }) => name.endsWith(".heic");
const absent = folderOf(
  Object.fromEntries(["PIL", "cv2", "pillow_heif"].map((name) => [`${name}.py`, "raise ImportError"])),
);
const env = { PYTHONPATH: `${absent}:${process.env.PYTHONPATH}` };

test("AVIF and JPEG 2000 need no other package", () => {
  assert.equal(reportOf([holding(sound.filter((file) => !isHeic(file)))], { env }).verdict, "passes");
});

test("HEIC passes with pillow-heif, and is unknown without it", () => {
  const data = holding(sound.filter(isHeic));
  assert.equal(reportOf([data, "--no-cache"], { env }).verdict, "unknown");
  assert.equal(reportOf([data]).verdict, "passes");
});

test("probe does not say that a file loads when its decoder is missing", () => {
  // A frozen program cannot start the decoders' process.
  const frozen = folderOf({ "sitecustomize.py": "import sys; sys.frozen = True" });
  const options = { env: { PYTHONPATH: `${frozen}:${env.PYTHONPATH}` } };
  const lines = batchlens(["probe", "--json", holding(sound)], options)
    .stdout.trimEnd()
    .split("\n");
  const outcomes = lines.flatMap((line) => Object.values(JSON.parse(line).loaders));
  assert.equal(lines.length, sound.length);
  assert.ok(outcomes.some(({ unknown }) => unknown) && !outcomes.some(({ shape }) => shape));
});
