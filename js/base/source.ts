import type { ArchiveMember } from "../generated/core.js";
import { InputError } from "./errors.ts";

/** What can be audited: a path under Node, Files anywhere, or a drop in a browser. */
export type Input = string | Iterable<File> | DataTransfer;

/** A file on disk, in the browser's hands, or in memory. */
export type Store = string | Blob | Uint8Array;

/** Where a file's bytes are, or the system's code for why they cannot be had. It can be posted to a worker. */
export type Location = Readable | { error: string };

/** The store itself, a member of that archive, or a picture in either if it is a Parquet file. */
export interface Readable {
  store: Store;
  member?: Member;
  cell?: Cell;
}

export interface Member extends ArchiveMember {
  /** Tells a worker which of the audit's archives it is in. */
  archive: number;
}

/** Where a picture is in a Parquet file. */
export interface CellPlace {
  column: string;
  group: number;
  /** Within the group. */
  row: number;
  /** Among the files in the cell. */
  item: number;
}

export interface Cell extends CellPlace {
  /** Tells a worker which of the audit's Parquet files it is in. */
  table: number;
}

export interface Source {
  /** The folder as the user named it. */
  root: string;
  /** Under Node, the absolute path of the folder that holds `paths`. */
  directory?: string;
  /** Relative, with `/`, in the order that is quickest to read. */
  paths: string[];
  emptyFolders: string[];
  /** Sentences on what is there but could not be seen. They go into the report. */
  notes: string[];
  /** What this way of choosing files always hides, whether or not the folder has any. */
  blindSpots?: string[];
  /** The files as a script meets them, where that differs: with shards and Parquet files unopened. */
  asStored?: Source;
  /** Whether finding a small file again takes longer than decoding it. */
  isSlowToReopen?: boolean;
  locate(index: number): Location | Promise<Location>;
}

export function checkFileCount(count: number, limit: number): void {
  if (count <= limit) return;
  throw new InputError(
    `There are more than ${limit.toLocaleString("en")} files, the most that one audit takes here. ` +
      "Audit one subfolder at a time.",
  );
}

/** Takes a first folder that all paths share as their root. */
export function splitRoot(paths: string[]): { root: string; relative: (path: string) => string } {
  const prefix = paths[0]?.slice(0, paths[0].indexOf("/") + 1) ?? "";
  if (prefix === "" || !paths.every((path) => path.startsWith(prefix))) return { root: ".", relative: (path) => path };
  return { root: prefix.slice(0, -1), relative: (path) => path.slice(prefix.length) };
}

/** Files from a picker, or made by a program with paths for names. */
export function listFileObjects(input: Iterable<File>): Source {
  const files = Array.from(input ?? []);
  if (!files.every((file) => file instanceof Blob && typeof file.name === "string")) {
    throw new InputError("The source must be a path, a list of Files or a drop.");
  }
  const fullPaths = files.map((file) => file.webkitRelativePath || file.name);
  const { root, relative } = splitRoot(fullPaths);
  const picked = Boolean(files[0]?.webkitRelativePath);
  return {
    root,
    paths: fullPaths.map(relative),
    emptyFolders: [],
    notes: [],
    blindSpots: picked ? ["A browser's folder picker leaves out empty folders, and may leave out symbolic links."] : [],
    locate: (index) => ({ store: files[index]! }),
  };
}
