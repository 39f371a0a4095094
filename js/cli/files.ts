// The files that the CLI is told to read and write.

import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { errorCode, InputError } from "../errors.ts";

const REASONS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EISDIR: "it is a folder",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
};

function failure(action: string, path: string, error: unknown): unknown {
  const code = errorCode(error);
  return code ? new InputError(`Cannot ${action} ${path}: ${REASONS[code] ?? code}.`) : error;
}

/** `-` is standard input. Takes UTF-16 too, which is what PowerShell's `>` writes. */
export function readText(path: string): string {
  try {
    const bytes = readFileSync(path === "-" ? 0 : path);
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  } catch (error) {
    throw failure("read", path, error);
  }
}

/** With links resolved, as far as the path exists. */
function realPath(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync(absolute);
  return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
}

/** Fails now, and not after a long scan. Nothing is ever written into the dataset. */
export function checkWritable(path: string, dataset: string | undefined): void {
  if (dataset !== undefined && `${realPath(path)}${sep}`.startsWith(join(realPath(dataset), sep))) {
    throw new InputError(`${path} is inside ${dataset}, and batchlens never changes a dataset. Write it elsewhere.`);
  }
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder.`);
    accessSync(stats && !stats.isFile() ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw failure("write", path, error);
  }
}

/** Leaves either the old file or the whole new one, whatever happens meanwhile. */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  // A device, a pipe or a link such as /dev/stdout must be written to, not replaced.
  const inPlace = lstatSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const target = inPlace ? path : `${path}.${crypto.randomUUID()}.partial`;
  try {
    const file = await open(target, "w");
    try {
      await file.writeFile(bytes);
      if (!inPlace) await file.sync();
    } finally {
      await file.close();
    }
    if (!inPlace) await rename(target, path);
  } catch (error) {
    if (!inPlace) await rm(target, { force: true });
    throw failure("write", path, error);
  }
}
