// Writes into the folder given, so that a dry run starts quickly:
//   python.bin           python/ and the shipped packages, compiled by the very interpreter that will run them
//   python-licences.txt  the licences of those packages
//   pyodide/python_stdlib.zip   its standard library, compiled likewise
//   python-snapshot.gz   that interpreter's memory, with the runner and the usual standard modules imported
// All are made from a cache, as starting Pyodide takes seconds.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide, version } from "pyodide";
import { shippedFiles } from "./shipped-packages.mjs";

const PRELOADED = `argparse ast bisect collections.abc contextlib copy csv dataclasses datetime enum functools glob
  hashlib importlib.util inspect json linecache logging math numbers opcode pathlib pickle pkgutil queue random re
  shutil statistics string tempfile typing warnings xml.etree.ElementTree`.split(/\s+/);
const OPTIONS = { jsglobals: Object.create(null), env: { PYTHONHASHSEED: "0", HOME: "/home/user" } };
const CACHE = `target/python-${version}`;

/** @param {string | Uint8Array} content */
const cached = (content) => `${CACHE}/${createHash("sha256").update(content).digest("hex")}`;

/** Pyodide's own holds only source, which each run would compile again. */
async function standardLibrary() {
  const compiler = readFileSync("scripts/compile_stdlib.py", "utf8");
  const file = cached(compiler);
  if (!existsSync(file)) writeFileSync(file, (await loadPyodide()).runPython(`${compiler}\ncompiled_zip()`).toJs());
  return file;
}

/** @param {[string, Buffer][]} files */
async function snapshot(files) {
  const runner = files.filter(([path]) => path.startsWith("batchlens/"));
  const file = cached(Buffer.concat([Buffer.from(JSON.stringify([PRELOADED, OPTIONS, stdLibURL])), pack(runner)]));
  if (existsSync(file)) return file;
  const pyodide = await loadPyodide({ ...OPTIONS, stdLibURL, _makeSnapshot: true });
  for (const [path, bytes] of runner) {
    pyodide.FS.mkdirTree(posix.dirname(`/batchlens/${path}`));
    pyodide.FS.writeFile(`/batchlens/${path}`, bytes);
  }
  pyodide.runPython(`
import sys, ${PRELOADED.join(", ")}
sys.path.append("/batchlens")
import batchlens.runner.main
sys.path.pop()
for folder in [folder for folder in sys.path_importer_cache if folder.startswith("/batchlens")]:
    del sys.path_importer_cache[folder]`);
  writeFileSync(file, gzipSync(pyodide.makeMemorySnapshot()));
  return file;
}

async function startCompiler() {
  return (await loadPyodide({ stdLibURL })).runPython(`
import importlib.util, marshal
def bytecode(source, path):
    code = compile(source, path, "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
bytecode`);
}

/** @param {[string, Buffer][]} shipped */
async function library(shipped) {
  const paths = readdirSync("python", { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  /** @type {[string, Buffer][]} */
  const files = shipped.map(([path, bytes]) => [`packages/${path}`, bytes]);
  let compile;
  for (const path of paths.filter((name) => /^(?!\.)[^.]+\.(py|json|txt)$/.test(name)).toSorted()) {
    const content = readFileSync(`python/${path}`);
    const compiled = cached(`${path}\n${content}`);
    if (path.endsWith(".py") && !existsSync(compiled)) {
      compile ??= await startCompiler();
      writeFileSync(compiled, compile(content.toString(), `/batchlens/${path}`).toJs());
    }
    files.push(path.endsWith(".py") ? [`${path}c`, readFileSync(compiled)] : [path, content]);
  }
  return files;
}

/** @param {[string, Buffer][]} files */
function pack(files) {
  const index = JSON.stringify(files.map(([path, bytes]) => [path, bytes.length]));
  return Buffer.concat([Buffer.from(`${index}\n`), ...files.map(([, bytes]) => bytes)]);
}

mkdirSync(CACHE, { recursive: true });
const stdLibURL = await standardLibrary();
copyFileSync(stdLibURL, `${process.argv[2]}/pyodide/python_stdlib.zip`);
const shipped = await shippedFiles();
const licences = shipped.filter(([path]) => path.startsWith("licences/"));
const code = shipped.filter((file) => !licences.includes(file));
const files = await library(code);
writeFileSync(`${process.argv[2]}/python.bin`, pack(files));
copyFileSync(await snapshot(files), `${process.argv[2]}/python-snapshot.gz`);
const requirements = readFileSync("scripts/shipped-requirements.txt", "utf8").replaceAll(/ --hash.*/g, "");
const texts = licences.map(([path, text]) => `\n======== ${path.slice("licences/".length)}\n\n${text}`);
writeFileSync(`${process.argv[2]}/python-licences.txt`, requirements + texts.join(""));
