// Lists a drop. Names come quickly and Files slowly, so each File is fetched only when it is to be read.

import { checkFileCount, listFileObjects, type Location, type Source, splitRoot } from "../source.ts";
import { systemCode } from "./errors.ts";

interface ListOptions {
  maxFiles: number;
  onCount(files: number): void;
  signal?: AbortSignal;
}

const FOLDERS_AT_ONCE = 8;
const FILES_AHEAD = 256;
const BLIND_SPOT = "A browser leaves symbolic links out of a dropped folder, and Safari leaves out hidden files too.";

export async function listDrop(drop: DataTransfer, options: ListOptions): Promise<Source> {
  const items = Array.from(drop.items).filter((item) => item.kind === "file");
  const dropped = items.map((item) => item.webkitGetAsEntry());
  if (!dropped.some((entry) => entry?.isDirectory)) return listFileObjects(Array.from(drop.files));

  const files: FileSystemFileEntry[] = [];
  const folders: FileSystemDirectoryEntry[] = [];
  const empty: string[] = [];
  const unreadable: string[] = [];
  const add = (entries: (FileSystemEntry | null)[]): void => {
    for (const entry of entries) {
      if (entry?.isDirectory) folders.push(entry as FileSystemDirectoryEntry);
      else if (entry) files.push(entry as FileSystemFileEntry);
    }
    options.signal?.throwIfAborted();
    checkFileCount(files.length, options.maxFiles);
    options.onCount(files.length);
  };
  const visit = async (folder: FileSystemDirectoryEntry): Promise<void> => {
    const reader = folder.createReader();
    const path = `${folder.fullPath.slice(1)}/`;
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

  const fullPaths = files.map((entry) => entry.fullPath.slice(1));
  const { root, relative } = splitRoot(fullPaths.concat(empty));
  const folderName = (path: string): string => relative(path).slice(0, -1);
  const locations: Promise<Location>[] = [];
  return {
    root,
    paths: fullPaths.map(relative),
    emptyFolders: empty.map(folderName).filter(Boolean),
    notes: unreadable.map((path) => `The browser could not read all of the folder ${folderName(path) || root}.`),
    blindSpots: [BLIND_SPOT],
    locate(index) {
      // Files are asked for in order, so the next batch's arrive while this one is being read.
      const ahead = files[index + FILES_AHEAD];
      const location = (locations[index] ??= locate(files[index]!));
      if (ahead) locations[index + FILES_AHEAD] ??= locate(ahead);
      return location;
    },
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
