// Compiles the wasm modules to js/generated/. wasm-opt is not run: it takes a minute, and leaves them no
// smaller once compressed.
//
//   --dev      builds quickly and runs slowly
//   --names    keeps function names in an optimised build, for a profiler
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from "./setup.mjs";
import { output, run } from "./tools.mjs";

const { dev, names } = parseArgs({ options: { dev: { type: "boolean" }, names: { type: "boolean" } } }).values;

const OUT = "js/generated";
const RECEIPT = `${OUT}/built-from.txt`;
const MODULES = ["core", "python-core", "unpack"];

ensureRust();
ensureWasmBindgen();
run("cargo", [
  "build",
  ...(process.stderr.isTTY ? [] : ["--quiet"]),
  ...MODULES.map((name) => `--package=batchlens-${name}`),
  `--target=${WASM_TARGET}`,
  ...(dev ? [] : ["--release"]),
]);

const targetFolder = JSON.parse(
  output("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? "{}",
).target_directory;
const compiled = (/** @type {string} */ name) =>
  `${targetFolder}/${WASM_TARGET}/${dev ? "debug" : "release"}/batchlens_${name.replace("-", "_")}.wasm`;
const receipt = [...MODULES.map(compiled), new URL(import.meta.url)]
  .reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256").update(`${names}`))
  .digest("hex");

if (!existsSync(RECEIPT) || readFileSync(RECEIPT, "utf8") !== receipt) {
  rmSync(RECEIPT, { force: true });
  MODULES.forEach(bind);
  writeFileSync(RECEIPT, receipt);
}

/** @param {string} name */
function bind(name) {
  const strip = dev || names ? [] : ["--remove-name-section", "--remove-producers-section"];
  run("wasm-bindgen", [
    compiled(name),
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${OUT}`,
    `--out-name=${name}`,
    ...strip,
  ]);
}
