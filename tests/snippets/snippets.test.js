// Runs each area's snippets under the stand-ins and compares them with the real libraries' recording.
// AREA=numpy,torch picks areas.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { functionBesideStandins } from "../../scripts/standins.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const MOST_SHOWN = 60;

/** Stand-ins may lack numbers, but whatever they do say must be right. */
function agrees(got, real) {
  if (got === null || typeof got !== "object") return got === real;
  if ("number" in got) {
    if (got.number === "float") return real?.float !== undefined;
    return typeof real === (got.number === "int" ? "number" : "boolean");
  }
  if (real === null || typeof real !== "object") return false;
  if (typeof got.float === "number")
    return Math.abs(got.float - real.float) <= 2e-4 * Math.max(1e-2, Math.abs(real.float));
  const keys = new Set([...Object.keys(got), ...Object.keys(real)]);
  if (!("numbers" in got)) keys.delete("numbers");
  return [...keys].every((key) => key in got && agrees(got[key], real[key]));
}

const everyArea = readdirSync(`${root}tests/snippets`).flatMap((name) => name.match(/^[^_].*(?=\.py$)/) ?? []);
const runArea = await functionBesideStandins("tests/snippets/_harness.py", "run_area");

for (const area of process.env.AREA?.split(",") ?? everyArea) {
  test(`the stand-ins do what the real libraries do: ${area}`, () => {
    const recorded = JSON.parse(readFileSync(`${root}tests/recordings/snippets/${area}.json`, "utf8"));
    const outcomes = JSON.parse(runArea(area));
    assert.deepEqual(Object.keys(outcomes), Object.keys(recorded), "the recording is out of date");
    const misses = Object.keys(recorded).filter((name) => !agrees(outcomes[name], recorded[name]));
    for (const name of misses.slice(0, MOST_SHOWN)) {
      console.log(`${name}\n  got  ${JSON.stringify(outcomes[name])}\n  real ${JSON.stringify(recorded[name])}`);
    }
    assert.equal(misses.length, 0, `${misses.length} of ${Object.keys(recorded).length} snippets differ`);
  });
}
