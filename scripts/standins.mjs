// Python with the stand-ins of this checkout and a core that holds no files. The core must have been built.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";
import { initSync, PythonBridge } from "../js/generated/python-core.js";
import { shippedFiles } from "./shipped-packages.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a Python file there, and returns one of its functions.
 * @param {string} file Its path in the checkout. The folder at the start of that path is visible to it.
 * @param {string} name
 */
export async function functionBesideStandins(file, name) {
  initSync({ module: readFileSync(`${root}js/generated/python-core_bg.wasm`) });
  const bridge = PythonBridge.empty();
  const pyodide = await loadPyodide();
  const [folder] = file.split("/");
  for (const part of ["batchlens", "standins"]) pyodide.mountNodeFS(`/batchlens/${part}`, `${root}python/${part}`);
  for (const [path, bytes] of await shippedFiles()) {
    pyodide.FS.mkdirTree(posix.dirname(`/batchlens/packages/${path}`));
    pyodide.FS.writeFile(`/batchlens/packages/${path}`, bytes);
  }
  pyodide.mountNodeFS(`/${folder}`, `${root}${folder}`);
  pyodide.globals.set("host", {
    request: (/** @type {string} */ request) => bridge.request(request),
    scan: (/** @type {{ toJs(): Uint8Array }} */ bytes, /** @type {string} */ path) =>
      JSON.stringify([...bridge.identify(bytes.toJs(), path)]),
    emit: () => {},
  });
  return pyodide.runPython(`
import runpy, sys
sys.dont_write_bytecode = True
sys.path.append("/batchlens")
from batchlens.bridge import core, imports
from batchlens.loaders import inline
core.connect(host)
imports.install()
inline.install()
names = runpy.run_path("/${file}")
lambda *arguments: names["${name}"](*arguments)`);
}
