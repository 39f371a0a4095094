// Runs one script on CPython, beside a core instance of its own.

import type { PyodideAPI } from "pyodide";
import { runtime } from "#python-runtime";
import { InputError } from "../base/errors.ts";
import { initSync as startArchiveReader } from "../generated/core.js";
import { initSync, PythonBridge } from "../generated/python-core.js";
import type { PluginPlaces } from "../plugins/files.ts";
import { locatePlugins } from "../plugins/load.ts";
import { open, prepare, readSync } from "../worker/read.ts";
import type { Location } from "../base/source.ts";
import { emit, serve } from "../worker/serve.ts";
import type { Code } from "./code.ts";
import type { Assets } from "./runtime.ts";
import { type Entry, fileOf, folderOf, View } from "./view.ts";

/** The audited files: a folder on disk, or those given to `addFiles`. */
export type Dataset = { root: string } & ({ directory: string } | { emptyFolders: string[] });

export interface Job {
  /** Files of the dataset that the script does not see. */
  hidden: string[];
  code: Omit<Code, "files"> & { files: Record<string, Blob | Uint8Array>; timeout: number };
  dataset: Dataset;
  facts: Uint8Array;
}

/** An event for the core, as JSON, or null to say that the script is still reading new things. */
export type WorkerEvent = string | null;
export type PythonWorkerApi = typeof api;

const LIBRARY = "/batchlens";
const PROJECT = "/project";
const MOST_PYTHON_BYTES = 2 ** 31;
const WASM_PAGE_BYTES = 65536;
const HEARTBEAT_MS = 250;

interface Runner {
  view: View;
  connect(host: object): void;
  /** Gives what is wrong with the input as JSON, or an empty string. */
  main(request: string): string;
}

let started: Promise<Runner>;
let lastHeartbeat = 0;
const locations = new Map<string, Location>();

function heartbeat(): void {
  const now = performance.now();
  if (now - lastHeartbeat < HEARTBEAT_MS) return;
  lastHeartbeat = now;
  emit(null);
}

/** A refusal to grow reaches the script as MemoryError. */
function limitMemory(): void {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages: number) {
    if (this.buffer.byteLength + pages * WASM_PAGE_BYTES > MOST_PYTHON_BYTES) throw new RangeError("over the limit");
    return grow.call(this, pages);
  };
}

/** The format of `scripts/build-python.mjs`: a line of JSON with each file's path and length, then their bytes. */
function unpack(library: Uint8Array): [string, Entry][] {
  let end = library.indexOf(10) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(library.subarray(0, end)));
  return index.map(([path, length]) => [path, fileOf(library.subarray(end, (end += length)))]);
}

function safeName(root: string): string {
  const name = root
    .split(/[\\/]/)
    .findLast(Boolean)
    ?.replace(/\.(zip|tar|tgz|tar\.gz)$/, "");
  return name && name !== "." && name !== ".." ? name : "dataset";
}

/** Returns where the dataset is in Python's view. */
function mountDataset(view: View, dataset: Dataset, numberOf: (path: string) => number | undefined): string {
  const { disk } = runtime;
  if ("directory" in dataset) {
    const path = disk!.posix(dataset.directory, true);
    view.mount(path, disk!.folder(dataset.directory, dataset.directory, numberOf));
    return path;
  }
  const files = Array.from(locations, ([path, location]): [string, Entry] => [
    path,
    { open: () => open(location), number: numberOf(path) },
  ]);
  const empty = dataset.emptyFolders.map((path): [string, Entry] => [path, { folder: () => [] }]);
  const path = `/audited/${safeName(dataset.root)}`;
  view.mount(path, folderOf([...files, ...empty].sort(([a], [b]) => (a < b ? -1 : 1))));
  return path;
}

function mount(
  view: View,
  { code, dataset, hidden }: Job,
  paths: string[],
): Record<"dataset" | "project" | "cwd", string> {
  const { disk } = runtime;
  const numbers = new Map(paths.map((path, number) => [path, number]));
  const numberOf = (path: string): number | undefined => numbers.get(path);
  for (const path of hidden) if (numbers.has(path)) view.hidden.add(numbers.get(path));
  const places = { dataset: mountDataset(view, dataset, numberOf), project: PROJECT, cwd: PROJECT };
  if (code.directory !== undefined) {
    if (!disk) throw new InputError("A browser cannot open a project by its path. Give its files.");
    Object.assign(places, { project: disk.posix(code.directory, true), cwd: disk.posix(disk.cwd) });
  }
  const given = Object.entries(code.files).map(([path, store]): [string, Entry] => [
    path,
    store instanceof Uint8Array ? fileOf(store) : { open: () => open({ store }) },
  ]);
  view.mount(places.cwd, () => []);
  view.mount(places.project, folderOf(given));
  const directory = "directory" in dataset ? dataset.directory : undefined;
  if (code.directory !== undefined) view.mount(places.project, disk!.folder(code.directory, directory, numberOf));
  for (const [number, folder] of (code.sitePackages ?? []).entries()) {
    if (!disk) throw new InputError("A browser cannot open packages by their path. Put them among the files.");
    view.mount(`${LIBRARY}/site-packages/given-${number}`, disk.folder(folder, undefined, numberOf));
  }
  // The folder as the user named it, which may be a link to it.
  if (directory !== undefined && code.directory !== undefined) view.link(disk!.posix(dataset.root), places.dataset);
  return places;
}

function fileReader(dataset: Dataset, paths: () => string[]): (file: number) => Uint8Array {
  return (file) => {
    heartbeat();
    const path = paths()[file]!;
    return readSync("directory" in dataset ? { store: `${dataset.directory}/${path}` } : locations.get(path)!);
  };
}

/** It needs no facts, and so is done while the files are scanned. */
function importRunner(pyodide: PyodideAPI, library: Uint8Array): Runner {
  const view = new View(pyodide.FS, heartbeat);
  view.mount(LIBRARY, folderOf(unpack(library)));
  pyodide.pyimport("sys").path.append(LIBRARY);
  const { connect } = pyodide.pyimport("batchlens.bridge.core");
  return { view, connect, main: pyodide.pyimport("batchlens.runner.main").run };
}

const api = {
  expectArchives(core: WebAssembly.Module, plugins: PluginPlaces): void {
    startArchiveReader({ module: core });
    locatePlugins(plugins);
  },

  async addFiles(files: [path: string, location: Location][]): Promise<void> {
    for (const [path, location] of files) locations.set(path, location);
    await Promise.all(files.map(([, location]) => prepare(location)));
  },

  async start(core: Uint8Array, assets: Assets, library: Uint8Array): Promise<void> {
    initSync({ module: core });
    limitMemory();
    const quiet = { stdin: () => null, stdout() {}, stderr() {} };
    const options = { ...quiet, jsglobals: Object.create(null), env: { PYTHONHASHSEED: "0", HOME: "/home/user" } };
    started = runtime.start(assets, options).then((pyodide) => importRunner(pyodide, library));
    await started;
  },

  async run(job: Job): Promise<void> {
    const { view, connect, main } = await started;
    const bridge = new PythonBridge(
      job.facts,
      fileReader(job.dataset, () => paths),
    );
    const paths = bridge.paths();
    view.expect(paths.length);
    const places = mount(view, job, paths);
    connect({
      request: (request: string) => bridge.request(request),
      scan: (bytes: { toJs(): Uint8Array }, name: string) => JSON.stringify([...bridge.identify(bytes.toJs(), name)]),
      emit,
    });
    const { entry, args = [], paths: overrides = {}, gpus = 1, timeout, directory } = job.code;
    const request = {
      ...places,
      entry: `${places.project}/${entry}`,
      args,
      paths: overrides,
      gpus,
      seconds: timeout,
      onDisk: directory !== undefined,
    };
    const problem = main(JSON.stringify(request));
    if (!problem) return;
    const { message, ...where } = JSON.parse(problem);
    throw new InputError(message, where);
  },
};

serve(api);
