// Builds dist/: the core, the library for Node and browsers, the CLI, the types and the page.
//
//   --dev        an unoptimised core and unminified scripts, for a quick turn-around
//   --no-wasm    keep the core that was last built
//   --no-page    leave dist/www as it is
//   --no-types   leave dist/types as it is
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { shareAssetsWithPage } from "./share-assets.mjs";
import { ensureNodeModules, requireNode, runBeside, runPackage } from "./tools.mjs";

requireNode();

const flag = /** @type {const} */ ({ type: "boolean" });
const { values } = parseArgs({ options: { dev: flag, "no-wasm": flag, "no-page": flag, "no-types": flag } });

const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
const PLUGIN_SCRIPTS = {
  "plugin-codec": "js/plugins/codecs/module.ts",
  "plugin-heic": "js/plugins/codecs/heic.ts",
  "plugin-parquet": "js/plugins/parquet/plugin.ts",
  "plugin-unpack": "js/plugins/unpack.ts",
};
const PLUGIN_WASM = {
  avif: "js/generated/avif.wasm",
  hevc: "js/generated/hevc.wasm",
  jpeg2000: "js/generated/jpeg2000.wasm",
  tools: "js/generated/tools_bg.wasm",
  unpack: "js/generated/unpack_bg.wasm",
};

ensureNodeModules();
mkdirSync("dist/pyodide", { recursive: true });
await Promise.all([
  values["no-wasm"] || runBeside(process.execPath, ["scripts/build-wasm.mjs", ...(values.dev ? ["--dev"] : [])]),
  runBeside(process.execPath, ["scripts/build-python.mjs", "dist"]),
]);
for (const name of ["core", "python-core"]) copyFileSync(`js/generated/${name}_bg.wasm`, `dist/${name}.wasm`);
for (const [name, file] of Object.entries(PLUGIN_WASM)) copyFileSync(file, `dist/plugin-${name}.wasm`);
for (const name of PYODIDE_FILES) copyFileSync(`node_modules/pyodide/${name}`, `dist/pyodide/${name}`);
packOnnxRuntime();
// Its source map is not shipped, and a bundler that is told of one warns.
const loader = "dist/pyodide/pyodide.mjs";
writeFileSync(loader, readFileSync(loader, "utf8").replace(/^\/\/# sourceMappingURL=.*/m, ""));
await bundle();
if (!values["no-types"]) emitTypes();
if (!values["no-page"]) {
  runPackage("vite", ["build", "--config", "www/vite.config.ts", "--logLevel", "warn"]);
  shareAssetsWithPage();
}

/** It is gzipped to a quarter, since few audits use it. */
function packOnnxRuntime() {
  const wasm = "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm";
  const packed = "js/generated/onnx-runtime.gz";
  if ((statSync(packed, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= statSync(wasm).ctimeMs) {
    writeFileSync(packed, gzipSync(readFileSync(wasm)));
  }
  copyFileSync(packed, "dist/plugin-onnx-runtime.bin");
}

async function bundle() {
  const { build } = await import("esbuild");
  /** @param {string} platform */
  const workers = (platform) => ({
    [`core-worker.${platform}`]: "js/worker/main.ts",
    [`plugin-onnx-worker.${platform}`]: "js/worker/model.ts",
    [`plugin-tools-worker.${platform}`]: "js/worker/tools.ts",
    [`python-worker.${platform}`]: "js/python/worker.ts",
  });
  /** @type {import("esbuild").BuildOptions} */
  const shared = { bundle: true, format: "esm", outdir: "dist", target: "es2022", logLevel: "warning" };
  await Promise.all([
    build({
      ...shared,
      platform: "node",
      entryPoints: { node: "js/index.ts", cli: "js/cli/main.ts", ...workers("node") },
    }),
    build({ ...shared, platform: "browser", entryPoints: { browser: "js/index.ts" } }),
    // A user's bundler copies a worker as it is, so each is whole and already small.
    build({
      ...shared,
      platform: "browser",
      external: ["node:*", "ws"],
      minify: !values.dev,
      entryPoints: workers("browser"),
    }),
    build({
      ...shared,
      platform: "browser",
      minify: !values.dev,
      entryPoints: PLUGIN_SCRIPTS,
    }),
  ]);
  copyFileSync("js/cli/launch.cjs", "dist/launch.cjs");
  for (const name of ["cli.js", "launch.cjs"]) chmodSync(`dist/${name}`, 0o755);
}

function emitTypes() {
  rmSync("dist/types", { recursive: true, force: true });
  runPackage("typescript", ["--project", "js/tsconfig.types.json"], "tsc");
  mkdirSync("dist/types/generated");
  // Its classes name Symbol.dispose, which a user's own `lib` may lack.
  for (const name of ["core", "tools"]) {
    const types = readFileSync(`js/generated/${name}.d.ts`, "utf8");
    writeFileSync(`dist/types/generated/${name}.d.ts`, `/// <reference lib="esnext.disposable" />\n${types}`);
  }
}
