import { type Dirent, opendirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { thread } from "#thread";
import { decodeName, systemPath } from "../node/names.ts";
import { type Disk, importPyodide, type Runtime } from "./runtime.ts";
import type { Entry } from "./view.ts";

/** In the system's own order, which is the one that `os.listdir` gives; `readdirSync` would sort it. */
function* list(path: string): Iterable<[string, Dirent]> {
  const folder = opendirSync(systemPath(path), { encoding: "latin1", bufferSize: 1024 });
  try {
    for (let item; (item = folder.readSync());) {
      yield [/^[ -~]*$/.test(item.name) ? item.name : decodeName(Buffer.from(item.name, "latin1")), item];
    }
  } finally {
    folder.closeSync();
  }
}

function within(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === ".." || resolve(folder, inside) !== path ? undefined : inside.replaceAll(sep, "/");
}

function linkedFolder(path: string): string | undefined {
  try {
    return statSync(systemPath(path)).isDirectory() ? realpathSync(systemPath(path)) : undefined;
  } catch {
    return undefined;
  }
}

const disk: Disk = {
  cwd: process.cwd(),
  posix: (path, resolved) =>
    (resolved ? realpathSync(path) : resolve(path)).replaceAll(sep, "/").replace(/^(?!\/)/, "/"),

  folder: (path, dataset, numberOf) =>
    function* () {
      const inside = dataset === undefined ? undefined : within(dataset, path);
      for (const [name, item] of list(path)) {
        const child = path.endsWith(sep) ? join(path, name) : path + sep + name;
        const target = item.isSymbolicLink() ? linkedFolder(child) : undefined;
        const isLoop = target !== undefined && within(target, realpathSync(path)) !== undefined;
        const entersDataset =
          target !== undefined &&
          inside === undefined &&
          dataset !== undefined &&
          within(dataset, target) !== undefined;
        let entry: Entry;
        if (target !== undefined && (isLoop || entersDataset)) entry = { link: disk.posix(target) };
        else if (item.isDirectory() || target !== undefined) entry = { folder: disk.folder(child, dataset, numberOf) };
        else
          entry = {
            open: () => thread.open(child),
            number: inside === undefined ? undefined : numberOf(inside ? `${inside}/${name}` : name),
          };
        yield [name, entry];
      }
    },
};

export const runtime: Runtime = {
  disk,
  async start(assets, options) {
    const path = (name: string): string => fileURLToPath(assets[name]!);
    // Python's memory just after its start, which `scripts/build-python.mjs` took from these very files.
    const packed = readFileSync(new URL("./python-snapshot.gz", import.meta.url));
    // In one piece, it is unpacked on another thread while this one compiles Pyodide.
    const snapshot = promisify(gunzip)(packed, { chunkSize: packed.readUInt32LE(packed.length - 4) + 1 });
    const { loadPyodide, createPyodideModule } = await importPyodide(assets);
    return loadPyodide({
      ...options,
      createPyodideModule,
      indexURL: dirname(path("pyodide.asm.wasm")),
      stdLibURL: path("python_stdlib.zip"),
      lockFileURL: path("pyodide-lock.json"),
      _loadSnapshot: snapshot,
    });
  },
};
