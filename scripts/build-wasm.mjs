// Compiles the wasm modules to js/generated/.
//
//   --dev      builds quickly and runs slowly
//   --names    keeps function names in an optimised build, for a profiler
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { ensureBindgen, ensureRust, WASM_TARGET } from "./setup.mjs";
import { ensureNodeModules, run, runBeside, runPackage, targetFolder } from "./tools.mjs";

const { dev, names } = parseArgs({ options: { dev: { type: "boolean" }, names: { type: "boolean" } } }).values;

const OUT = "js/generated";
const RECEIPT = `${OUT}/built-from.txt`;
const MODULES = ["core", "python-core", "unpack", "tools"];

ensureNodeModules();
ensureRust();
const target = targetFolder();
const quiet = process.stderr.isTTY ? [] : ["--quiet"];
mkdirSync(OUT, { recursive: true });
const [bindgen] = await Promise.all([ensureBindgen(), buildModules(), buildCodecs()]);

const compiled = (/** @type {string} */ name) =>
  `${target}/${WASM_TARGET}/${dev ? "debug" : "release"}/batchlens_${name.replace("-", "_")}.wasm`;
const receipt = [...MODULES.map(compiled), new URL(import.meta.url)]
  .reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256").update(`${names}`))
  .digest("hex");

if (!existsSync(RECEIPT) || readFileSync(RECEIPT, "utf8") !== receipt) {
  rmSync(RECEIPT, { force: true });
  MODULES.forEach(bind);
  writeFileSync(RECEIPT, receipt);
}

function buildModules() {
  const packages = MODULES.map((name) => `--package=batchlens-${name}`);
  return runBeside("cargo", ["build", ...quiet, ...packages, `--target=${WASM_TARGET}`, ...(dev ? [] : ["--release"])]);
}

/** They are always optimised, since they are built only once. */
async function buildCodecs() {
  for (const name of ["avif", "hevc", "jpeg2000"]) {
    await runBeside("cargo", [
      "rustc",
      ...quiet,
      "--manifest-path=codecs/Cargo.toml",
      `--package=batchlens-${name}`,
      "--crate-type=cdylib",
      `--target-dir=${target}/codecs`,
      `--target=${WASM_TARGET}`,
      "--release",
      // Cargo also links openjp2 by itself, where the allocator that it calls is missing.
      `--config=target.${WASM_TARGET}.rustflags=["-Clink-arg=--allow-undefined"]`,
    ]);
    copyFileSync(`${target}/codecs/${WASM_TARGET}/release/batchlens_${name}.wasm`, `${OUT}/${name}.wasm`);
  }
}

/** @param {string} name */
function bind(name) {
  const isShipped = !dev && !names;
  const isSorted = isShipped && name === "core";
  run(bindgen, [compiled(name), OUT, name, ...(isShipped && !isSorted ? ["--strip"] : [])]);
  if (isSorted) sortFunctions(`${OUT}/${name}_bg.wasm`);
}

/**
 * By name, the copies of a generic function stand together, and gzip packs them 6% tighter.
 * wasm-opt's optimisations are not run: they take a minute, and gain next to nothing once compressed.
 * @param {string} file
 */
function sortFunctions(file) {
  const passes = ["--duplicate-function-elimination", "--reorder-functions-by-name"];
  runPackage("binaryen", [file, ...passes, "--strip-debug", "--strip-producers", "-o", file], "wasm-opt");
}
