// AVIF, HEIC and JPEG 2000, whose decoders the host lends, beside what the real loaders did with them.
// CODEC_RECORDING names another recording to score.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "batchlens";
import { recordedFiles } from "../support/recordings.js";
import { gradeAll, holding } from "./grading.js";

const files = recordedFiles(process.env.CODEC_RECORDING ?? new URL("../recordings/codecs.json", import.meta.url));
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

test("the HEIC files that pillow-heif refuses are found, and no others are blamed", async (t) => {
  const heic = ofFormat(/heic/);
  const { report } = await audited(t, heic, { loader: "pil-heif", transforms: TO_ONE_SIZE });
  const blamed = report.findings.filter(({ severity }) => severity === "crash").flatMap((finding) => finding.files);
  const doubted = report.unmodelled.flatMap((gap) => gap.files);
  const refused = heic.filter(({ outcomes }) => outcomes["pil-heif"].error).map(({ name }) => name);
  t.diagnostic(`${refused.length} refused, ${blamed.length} blamed, ${doubted.length} unknown`);
  assert.deepEqual(
    blamed.filter((name) => !refused.includes(name)),
    [],
  );
  assert.deepEqual(
    refused.filter((name) => !blamed.includes(name) && !doubted.includes(name)),
    [],
  );
  assert.ok(blamed.length > 0.8 * refused.length);
});
