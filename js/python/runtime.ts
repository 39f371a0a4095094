// What the Python worker does differently under Node and in a browser; see `#python-runtime` in package.json.

import type { PyodideAPI, loadPyodide } from "pyodide";
import type { Folder } from "./view.ts";

export type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

/** The URL of each of Pyodide's files by its own name, which a bundler may have changed. */
export type Assets = Record<string, string>;

export interface Disk {
  cwd: string;
  /** A path of the system's as Python sees it, with or without its links resolved. */
  posix(path: string, resolved?: boolean): string;
  /** `dataset` is the audited folder, and `numberOf` finds a file by its path in there. */
  folder(path: string, dataset: string | undefined, numberOf: (path: string) => number | undefined): Folder;
}

export interface Runtime {
  start(assets: Assets, options: PyodideOptions): Promise<PyodideAPI>;
  disk?: Disk;
}

export async function importPyodide(
  assets: Assets,
): Promise<{ loadPyodide: typeof loadPyodide } & Required<Pick<PyodideOptions, "createPyodideModule">>> {
  const [loader, module] = await Promise.all([import(assets["pyodide.mjs"]!), import(assets["pyodide.asm.mjs"]!)]);
  return { loadPyodide: loader.loadPyodide, createPyodideModule: module.default };
}
