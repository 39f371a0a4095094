// The wheel's report equals the npm package's, on every dataset that the tests keep or make.
// BATCHLENS_DATASETS names a folder of further ones.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { audit } from "batchlens";
import { LAYOUTS, messy } from "../clean/datasets.js";
import * as spoiled from "../datasets/spoiled.js";
import { holding } from "../loaders/grading.js";
import { PYTHON } from "../support/cli.js";
import { folderOf, noisePng } from "../support/folders.js";
import { recordedFiles } from "../support/recordings.js";
import { sampleFolder, sampleIds } from "../support/samples.js";

const AUDIT_EACH = `
import json, sys, batchlens
def outcome(path):
    try:
        report = batchlens.audit(path, config=False, cache=False)
        return {"report": report.export("report.json"), "files": report.export("files.jsonl")}
    except batchlens.InputError as error:
        return {"refusal": str(error)}
json.dump([outcome(path) for path in json.load(sys.stdin)], sys.stdout)`;

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const inside = (folder) => readdirSync(folder).map((name) => join(folder, name));
const below = (folder, ...names) =>
  inside(folder).flatMap((parent) => names.map((name) => join(parent, name)).filter(existsSync));
const listed = (name) =>
  Object.values(JSON.parse(readFileSync(here(`recordings/${name}.json`))))
    .flatMap(Object.values)
    .filter((one) => one?.files)
    .map(({ files }) => Object.entries(files).map(([path, text], seed) => [path, text ?? noisePng(seed)]))
    .map((entries) => folderOf(Object.fromEntries(entries)));
const recorded = (recording, ending = /$/) =>
  holding(
    recordedFiles(here(`recordings/${recording}.json`))
      .filter(({ name }) => ending.test(name))
      .map(({ name, bytes }) => ({ name: `all/${name}`, bytes })),
  );

const DATASETS = {
  "the scripts' datasets": () => [...below(here("cases"), "data"), ...below(here("projects"), "sound", "spoiled")],
  "the page's samples": () => sampleIds.map(sampleFolder),
  "a messy dataset in each layout": () => Object.values(LAYOUTS).map((layout) => folderOf(layout(messy()))),
  "the recorded layouts": () => [...listed("layouts"), ...listed("detection")],
  "the spoiled datasets": () => spoiled.cases.map(({ files }) => spoiled.write(files)),
  "damaged pictures": () => [recorded("loaders"), here("recordings/pixels")],
  "AVIF and JPEG 2000": () => [recorded("codecs", /avif$|jp2$|j2k$/)],
  HEIC: () => [recorded("codecs", /heic$/)],
  archives: () => ["", "/whole", "/packed", "/shards"].flatMap((kind) => inside(here(`recordings/archives${kind}`))),
  "Parquet files": () => [here("recordings/parquet"), ...inside(here("recordings/parquet"))],
  "a facts file of the last release": () => [here("recordings/version-1.facts")],
  ...(process.env.BATCHLENS_DATASETS && { "further datasets": () => inside(process.env.BATCHLENS_DATASETS) }),
};

async function outcome(path) {
  try {
    const done = await audit(path, { workers: 1 });
    const [report, files] = await Promise.all(["report.json", "files.jsonl"].map((kind) => done.export(kind)));
    done.close();
    return { report: await report.text(), files: await files.text() };
  } catch (error) {
    if (error.name !== "InputError") throw error;
    return { refusal: error.message };
  }
}

function nativeOutcomes(paths) {
  return JSON.parse(execFileSync(PYTHON, ["-c", AUDIT_EACH], { input: JSON.stringify(paths), maxBuffer: 1 << 29 }));
}

function firstDifference(ours, theirs) {
  const [left, right] = [ours, theirs].map((one) => Object.values(one).join("\n").split("\n"));
  const at = left.findIndex((line, index) => line !== right[index]);
  return at < 0 && left.length === right.length ? undefined : `\n  npm:   ${left[at]}\n  wheel: ${right[at]}`;
}

for (const [kind, make] of Object.entries(DATASETS)) {
  test(`both packages give one report on ${kind}`, async (t) => {
    const paths = make();
    const native = nativeOutcomes(paths);
    const differences = [];
    for (const [index, path] of paths.entries()) {
      const difference = firstDifference(await outcome(path), native[index]);
      if (difference) differences.push(path + difference);
    }
    t.diagnostic(`${paths.length} datasets`);
    assert.ok(native.some(({ report }) => report));
    assert.equal(differences.length, 0, differences.join("\n"));
  });
}
