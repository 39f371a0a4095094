// AVIF, HEIC and JPEG 2000, whose decoders the host lends, beside what the real loaders did with them.
// CODEC_RECORDING names another recording to score.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { audit } from "batchlens";
import { recordedFiles } from "../support/recordings.js";
import { gradeAll, holding } from "./grading.js";

const recording = process.env.CODEC_RECORDING ?? fileURLToPath(new URL("../recordings/codecs.json", import.meta.url));
const files = recordedFiles(recording);
const TO_ONE_SIZE = [{ op: "Resize", size: [8, 8] }, { op: "ToTensor" }];
const ofFormat = (ending) => files.filter(({ name }) => ending.test(name));
const isSound = ({ isDamaged }) => !isDamaged;

async function audited(t, chosen, pipeline) {
  const result = await audit(holding(chosen), { pipeline });
  t.after(() => result.close());
  return result;
}

test("no damaged file is said to load in a library that refuses it", (t) => {
  const graded = gradeAll(t, files);
  for (const [name, share] of [
    ["unknown", 0.05],
    ["other exception", 0.01],
  ]) {
    assert.ok(graded[name].length < share * graded.right.length, graded[name].join("\n"));
  }
});

test("nor is one with any byte of its header changed", (t) => {
  const graded = gradeAll(t, recordedFiles(recording.replace(/\.json$/, "-headers.json")));
  assert.ok(graded.unknown.length < graded.right.length);
});

test("a sound folder of AVIF and JPEG 2000 passes, and can be seen", async (t) => {
  const sound = ofFormat(/avif|jp2|j2k/).filter(isSound);
  const result = await audited(t, sound);
  assert.deepEqual([result.report.verdict, result.report.unmodelled], ["passes", []]);
  for (const { name, outcomes } of sound) {
    const { height, width } = await result.thumbnail(name, 256);
    assert.deepEqual([height, width], outcomes.pil.shape.slice(0, 2), name);
  }
});

test("HEIC passes by default, and where plain Pillow is named, with the cure that is offered", async (t) => {
  const sound = ofFormat(/heic/).filter(isSound);
  assert.equal((await audited(t, sound)).report.verdict, "passes");
  const result = await audited(t, sound, { loader: "pil-rgb", transforms: TO_ONE_SIZE });
  assert.equal(result.report.failure.type, sound[0].outcomes.pil.error.type);
  const [cure] = result.report.findings[0].fixes;
  assert.match(cure.code, /register_heif_opener/);
  assert.equal((await result.simulate({ pipeline: cure.change.pipeline })).verdict, "passes");
  for (const { name, outcomes } of sound) {
    const { height, width } = await result.thumbnail(name, 256);
    assert.deepEqual([height, width], outcomes["pil-heif"].shape.slice(0, 2), name);
  }
});

test("HEIC has the very pixels that pillow-heif gives", async (t) => {
  const sound = ofFormat(/(RGB|turned|coarse|premultiplied|deep)\.heic/).filter(isSound);
  const summed = sound.filter(({ outcomes }) => outcomes["pil-heif"].sum);
  const result = await audited(t, summed);
  for (const { name, outcomes } of summed) {
    const colours = (await result.thumbnail(name, 256)).data.filter((_, place) => place % 4 < 3);
    const sum = colours.reduce((total, sample, place) => total + sample * (place + 1), 0);
    assert.equal(sum, outcomes["pil-heif"].sum, name);
  }
  assert.ok(summed.length >= 4);
});

for (const [recorded, options] of [
  ["pil-heif", {}],
  ["pil-heif-truncated", { load_truncated_images: true }],
]) {
  test(`each HEIC file loads or raises as in ${recorded}`, async (t) => {
    const heic = ofFormat(/heic/);
    const pipeline = { loader: "pil-heif", transforms: TO_ONE_SIZE, ...options };
    const result = await audited(t, heic, pipeline);
    let unknown = 0;
    for (const { name, outcomes } of heic) {
      const exclude = heic.map((other) => other.name).filter((other) => other !== name);
      const { verdict, failure } = await result.simulate({ pipeline: { ...pipeline, exclude } });
      if (verdict === "unknown") unknown++;
      else assert.equal(failure?.type, outcomes[recorded].error?.type, name);
    }
    t.diagnostic(`${heic.length} files, ${unknown} unknown`);
    assert.ok(unknown < 0.05 * heic.length);
  });
}

test("HEIC that loads as a garbled picture is reported, and deep gray that is clipped", async (t) => {
  const loading = ofFormat(/heic/).filter(({ outcomes }) => !outcomes["pil-heif"].error);
  const { report } = await audited(t, loading);
  const named = (check) => report.findings.find((finding) => finding.check === check).files;
  const garbled = loading.filter(({ name }) => named("damaged-pixels").includes(name));
  assert.ok(garbled.every(({ isDamaged }) => isDamaged));
  assert.ok(garbled.length > 0.5 * loading.length, `${garbled.length} of ${loading.length}`);
  assert.ok(named("clipped-values").includes("deep-gray.heic"));
});
