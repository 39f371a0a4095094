// Compiles the core to js/generated/.
//
//   --dev      builds in seconds and runs slowly
//   --names    keeps function names in an optimised build, for a profiler
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { ensureRust, ensureWasmBindgen, findWasmOpt, WASM_TARGET } from "./setup.mjs";
import { output, run } from "./tools.mjs";

const { dev, names } = parseArgs({ options: { dev: { type: "boolean" }, names: { type: "boolean" } } }).values;

const OUT = "js/generated";
const RECEIPT = `${OUT}/built-from.txt`;
const FEATURES = [
  "simd",
  "bulk-memory",
  "sign-ext",
  "nontrapping-float-to-int",
  "mutable-globals",
  "multivalue",
  "reference-types",
];

ensureRust();
ensureWasmBindgen();
const progress = process.stderr.isTTY ? [] : ["--quiet"];
run("cargo", [
  "rustc",
  ...progress,
  "--package=batchlens",
  "--lib",
  "--crate-type=cdylib",
  `--target=${WASM_TARGET}`,
  ...(dev ? [] : ["--release"]),
]);

const targetFolder = JSON.parse(
  output("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? "{}",
).target_directory;
const compiled = `${targetFolder}/${WASM_TARGET}/${dev ? "debug" : "release"}/batchlens.wasm`;
const wasmOpt = dev ? undefined : findWasmOpt();
const receipt = createHash("sha256")
  .update(readFileSync(compiled))
  .update(readFileSync(new URL(import.meta.url)))
  .update(`${names} ${wasmOpt}`)
  .digest("hex");

if (!existsSync(RECEIPT) || readFileSync(RECEIPT, "utf8") !== receipt) {
  rmSync(RECEIPT, { force: true });
  bind();
  if (wasmOpt) optimise(wasmOpt);
  else if (!dev) console.error("wasm-opt (from binaryen) was not found, so the core is larger than it could be.");
  writeFileSync(RECEIPT, receipt);
}

function bind() {
  const strip = dev || names ? [] : ["--remove-name-section", "--remove-producers-section"];
  run("wasm-bindgen", [
    compiled,
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${OUT}`,
    "--out-name=core",
    ...strip,
  ]);
}

/** @param {string} command */
function optimise(command) {
  const core = `${OUT}/core_bg.wasm`;
  run(command, [
    core,
    "-O2",
    ...FEATURES.map((name) => `--enable-${name}`),
    ...(names ? ["--debuginfo"] : []),
    "-o",
    core,
  ]);
}
