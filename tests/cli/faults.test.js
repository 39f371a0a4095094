import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets } from "../support/folders.js";

const NODE_OPTIONS = `--require ${JSON.stringify(fileURLToPath(new URL("sabotage.cjs", import.meta.url)))}`;
const causing = (fault, file = noisePng(1000)) => Buffer.concat([file, Buffer.from(fault)]);

for (const [fault, why] of [
  ["trap", /our decoder failed on it/],
  ["out of memory", /ran out of memory/],
  ["stall", /took more than 3 s/],
  ["death", /our decoder failed on it/],
]) {
  test(`${fault} costs one file, which is reported as not checked`, () => {
    const data = folderOf({ ...pets(40), "cat/25.png": causing(fault) });
    const limit = fault === "stall" ? ["--time-limit", "3"] : [];
    const report = reportOf([data, ...limit], { env: { NODE_OPTIONS } });
    assert.deepEqual([report.files.images, report.files.not_checked, report.verdict], [40, 1, "unknown"]);
    assert.deepEqual(
      report.unmodelled.flatMap(({ files }) => files),
      ["cat/25.png"],
    );
    assert.match(report.unmodelled[0].what, why);
  });
}

test("faults one after another, in the first and last files, with a single worker", () => {
  const broken = { "cat/!1.png": causing("trap"), "cat/!2.png": causing("death"), "dog/z.png": causing("trap") };
  const { files } = reportOf([folderOf({ ...pets(10), ...broken }), "--workers", "1"], { env: { NODE_OPTIONS } });
  assert.deepEqual([files.total, files.images, files.not_checked], [13, 10, 3]);
});

test("very large pictures are decoded, one at a time", () => {
  const [width, height] = [7000, 5000];
  const options = { colorType: 0, inputColorType: 0, inputHasAlpha: false, filterType: 0, deflateLevel: 1 };
  const large = causing("watch", PNG.sync.write({ width, height, data: Buffer.alloc(width * height) }, options));
  const data = folderOf({ ...pets(2), "cat/a.png": large, "dog/b.png": large, "dog/c.png": large });
  const SCAN_LOG = join(folderOf(), "log");
  const report = reportOf([data, "--workers", "4"], { env: { NODE_OPTIONS, SCAN_LOG } });
  assert.deepEqual([report.checked, report.histograms.size["7000x5000"]], ["pixels", 3]);
  assert.equal(readFileSync(SCAN_LOG, "utf8"), "()()()");
});
