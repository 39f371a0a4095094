import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import { fileError } from "../errors.ts";
import type { OpenFile, Thread } from "../platform.ts";
import { systemPath } from "./names.ts";

export const thread: Thread = {
  post: (message) => parentPort!.postMessage(message),
  listen: (onMessage) => void parentPort!.on("message", onMessage),
  asset: (url) => readFile(new URL(url)),
  open(store) {
    if (typeof store === "string") return new DiskFile(store);
    const bytes = store as Uint8Array;
    return {
      size: bytes.length,
      modified: NaN,
      read: (offset, length) => bytes.slice(offset, offset + length),
      close() {},
    };
  },
};

class DiskFile implements OpenFile {
  readonly size: number;
  readonly modified: number;
  readonly #descriptor: number;

  constructor(path: string) {
    // Without O_NONBLOCK, a FIFO that took a file's place since the listing would hold the thread for ever.
    this.#descriptor = openSync(systemPath(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(this.#descriptor);
      if (!stats.isFile()) throw fileError(stats.isDirectory() ? "EISDIR" : "FIFO");
      this.size = stats.size;
      // `cp -p`, rsync and tar put an old mtime on new contents. Nothing can set the ctime back.
      this.modified = stats.ctimeMs;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  read(offset: number, length: number): Uint8Array {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - offset)));
    return bytes.subarray(0, this.readInto(bytes, offset));
  }

  readInto(target: Uint8Array, offset = 0): number {
    let filled = 0;
    while (filled < target.length) {
      const count = readSync(this.#descriptor, target, filled, target.length - filled, offset + filled);
      if (count === 0) break;
      filled += count;
    }
    return filled;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
