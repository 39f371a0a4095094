// Builds the product, and runs the Rust tests, the Python ones and then the JavaScript ones against that build.
//
//   npm test                  everything but the slow tests
//   npm test -- cli package   only the tests in those folders of tests/
//   npm test -- --slow        also those that build from a git URL and start a Dask cluster
import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { parseArgs } from "node:util";
import { ensureRust, ensureTorchPython, findChromium, tryToInstallFirefox } from "./setup.mjs";
import { attempt, ensureNodeModules, run, stop } from "./tools.mjs";

const { values, positionals: areas } = parseArgs({ options: { slow: { type: "boolean" } }, allowPositionals: true });
const BROWSER_AREAS = ["page", "package"];
const PYTEST = ["-m", "pytest", "--quiet", "tests/wheel"];

/** @param {string} file */
const areaOf = (file) => file.split(sep)[1] ?? "";
const files = readdirSync("tests", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => join("tests", name))
  .filter((file) => areas.length === 0 || areas.includes(areaOf(file)))
  .toSorted();
const withPython = areas.length === 0 || areas.includes("wheel");
const stray = areas.find((area) => area !== "wheel" && !files.some((file) => areaOf(file) === area));
if (stray) stop(`There are no JavaScript tests in tests/${stray}.`);

ensureNodeModules();
ensureRust();
run(process.execPath, ["scripts/build.mjs"]);
if (withPython) {
  run(process.execPath, ["scripts/wheel.mjs"]);
  process.env.BATCHLENS_PYTHON = ensureTorchPython();
}
if (values.slow) process.env.BATCHLENS_SLOW_TESTS = "1";

const inBrowser = files.filter((file) => BROWSER_AREAS.includes(areaOf(file)));
const inNode = files.filter((file) => !inBrowser.includes(file));
const chromium = await findChromium();
if (chromium) process.env.CHROMIUM = chromium;
if (inBrowser.length > 0) tryToInstallFirefox();

/** @type {[name: string, passed: boolean][]} */
const results = [];
if (areas.length === 0) results.push(["Rust", attempt("cargo", ["test", "--quiet", "--no-fail-fast"])]);
if (withPython) results.push(["Python", attempt(process.execPath, ["scripts/torch-python.mjs", ...PYTEST])]);
if (inNode.length > 0) results.push(["Node", nodeTest(inNode, 2)]);
if (inBrowser.length > 0 && chromium) results.push(["browser", nodeTest(inBrowser, 1)]);
else if (inBrowser.length > 0) {
  console.error("The browser tests did NOT run: no Chromium could be found or installed. Name one in CHROMIUM.");
  if (process.env.CI) results.push(["browser", false]);
}

const failed = results.filter(([, passed]) => !passed).map(([name]) => name);
if (failed.length > 0) stop(`Failed: the ${failed.join(" and ")} tests.`);
console.log(`Passed: the ${results.map(([name]) => name).join(", ")} tests.`);

/**
 * @param {string[]} testFiles
 * @param {number} atOnce
 */
function nodeTest(testFiles, atOnce) {
  return attempt(process.execPath, ["--test", "--test-reporter=spec", `--test-concurrency=${atOnce}`, ...testFiles]);
}
