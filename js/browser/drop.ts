// Lists a drop. Names come quickly and Files slowly, so each File is fetched only when it is to be read.

import { checkFileCount, listFileObjects, type Location, type Source, splitRoot } from "../base/source.ts";
import { systemCode } from "./errors.ts";
import { nextTask } from "./next-task.ts";

interface ListOptions {
  maxFiles: number;
  onCount(files: number): void;
  signal?: AbortSignal;
}

const FOLDERS_AT_ONCE = 8;
const FILES_AHEAD = 256;
/** Chromium spends 10 kB on each File that is held. So many are, and the rest are asked for again when needed. */
const FILES_KEPT = 20_000;
/** Chromium takes in all the answers that it has in one task, so each lane asks again only in a later one. */
const REQUESTS_AT_ONCE = 6;
const BLIND_SPOT = "A browser leaves symbolic links out of a dropped folder, and Safari leaves out hidden files too.";

export async function listDrop(drop: DataTransfer, options: ListOptions): Promise<Source> {
  const items = Array.from(drop.items).filter((item) => item.kind === "file");
  const dropped = items.map((item) => item.webkitGetAsEntry());
  if (!dropped.some((entry) => entry?.isDirectory)) return listFileObjects(Array.from(drop.files));

  const { root, relative } = splitRoot(dropped.flatMap((entry) => (entry ? [pathOf(entry)] : [])));
  const files: FileSystemFileEntry[] = [];
  const paths: string[] = [];
  const folders: FileSystemDirectoryEntry[] = [];
  const empty: string[] = [];
  const unreadable: string[] = [];
  const add = (entries: (FileSystemEntry | null)[]): void => {
    for (const entry of entries) {
      if (entry?.isDirectory) folders.push(entry as FileSystemDirectoryEntry);
      else if (entry) {
        files.push(entry as FileSystemFileEntry);
        paths.push(relative(pathOf(entry)));
      }
    }
    options.signal?.throwIfAborted();
    checkFileCount(files.length, options.maxFiles);
    options.onCount(files.length);
  };
  const visit = async (folder: FileSystemDirectoryEntry): Promise<void> => {
    const reader = folder.createReader();
    const path = relative(pathOf(folder)).slice(0, -1);
    for (let isFirst = true; ; isFirst = false) {
      const entries = await new Promise<FileSystemEntry[] | undefined>((resolve) =>
        reader.readEntries(resolve, () => resolve(undefined)),
      );
      if (!entries) unreadable.push(path);
      if (!entries?.length) return void (isFirst && empty.push(path));
      add(entries);
    }
  };
  add(dropped);
  while (folders.length > 0) await Promise.all(folders.splice(-FOLDERS_AT_ONCE).map(visit));

  return {
    root,
    paths,
    emptyFolders: empty.filter(Boolean),
    notes: unreadable.map((path) => `The browser could not read all of the folder ${path || root}.`),
    blindSpots: [BLIND_SPOT],
    isSlowToReopen: files.length > FILES_KEPT,
    locate: locator(files),
  };
}

/** A folder's ends in `/`. */
function pathOf(entry: FileSystemEntry): string {
  return entry.fullPath.slice(1) + (entry.isDirectory ? "/" : "");
}

function locator(entries: FileSystemFileEntry[]): Source["locate"] {
  const [kept, recent] = [new Map<number, Promise<Location>>(), new Map<number, Promise<Location>>()];
  const lanes = Array.from({ length: REQUESTS_AT_ONCE }, (): Promise<unknown> => Promise.resolve());
  const request = (index: number): Promise<Location> => {
    const held = index < FILES_KEPT ? kept : recent;
    let location = held.get(index);
    if (location) return location;
    const lane = index % lanes.length;
    lanes[lane] = location = lanes[lane]!.then(nextTask).then(() => locate(entries[index]!));
    held.set(index, location);
    if (recent.size > 4 * FILES_AHEAD) recent.delete(recent.keys().next().value!);
    return location;
  };
  return (index) => {
    const location = request(index);
    // Files are asked for in order, so the next batch's arrive while this one is being read.
    if (index + FILES_AHEAD < entries.length) request(index + FILES_AHEAD);
    return location;
  };
}

function locate(entry: FileSystemFileEntry): Promise<Location> {
  return new Promise((resolve) =>
    entry.file(
      (store) => resolve({ store }),
      (error) => resolve({ error: systemCode(error) }),
    ),
  );
}
