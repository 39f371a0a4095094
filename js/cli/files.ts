// Reading the files that the CLI is told to read, and wording what the system refuses.

import { readFileSync } from "node:fs";
import { errorCode, InputError } from "../errors.ts";

const REASONS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is a file",
  ELOOP: "its links go round in a circle",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
  EXDEV: "a hard link cannot lead to another file system",
};

/** The system's refusal as the user's to mend. Any other error is given back as it is. */
export function failure(action: string, path: string, error: unknown): unknown {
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
