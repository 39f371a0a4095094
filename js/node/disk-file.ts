// Reading files on disk in a worker: in turn while the disk is quick, and many at once while it is not.

import { closeSync, constants, fstatSync, open, openSync, read, readSync, type Stats } from "node:fs";
import { promisify } from "node:util";
import { fileError } from "../base/errors.ts";
import { inMemory, type OpenFile, READ_AHEAD_BYTES, type Thread } from "../base/platform.ts";
import { systemPath } from "./names.ts";

// Without O_NONBLOCK, a FIFO that took a file's place since the listing would hold the thread for ever.
const FLAGS = constants.O_RDONLY | constants.O_NONBLOCK;
/** From memory, a file takes far less than this. */
const SLOW_MS = 0.15;
const SLOW_MS_PER_BYTE = 0.5 / 2 ** 20;
/** So many slow files in a row show a slow disk, and not a busy processor. */
const SLOW_RUN = 4;
/** While reading ahead, one file in so many is read in turn, to see whether that is still needed. */
const PROBE_EVERY = 512;
const COARSEST_TICK_MS = 2000;

let slowRun = 0;
let readsAhead = 0;

const [openLater, readLater] = [promisify(open), promisify(read)];

function describe(stats: Stats): Pick<OpenFile, "size" | "modified"> {
  if (!stats.isFile()) throw fileError(stats.isDirectory() ? "EISDIR" : "FIFO");
  // `modified` in src/native/system.rs makes the same number, and says why.
  const isSettled = Date.now() - stats.ctimeMs > COARSEST_TICK_MS;
  return { size: stats.size, modified: isSettled ? stats.ctimeMs + (stats.ino % 2 ** 20) * 2 ** 20 : Infinity };
}

export const readAhead: Thread["readAhead"] = (store, isWanted) => {
  if (typeof store !== "string" || slowRun < SLOW_RUN || ++readsAhead % PROBE_EVERY === 0) return undefined;
  return openLater(systemPath(store), FLAGS).then(async (descriptor) => {
    try {
      // Opening it has fetched this.
      const file = describe(fstatSync(descriptor));
      if (!isWanted(file)) return { ...inMemory(new Uint8Array(), file.modified), ...file };
      if (file.size > READ_AHEAD_BYTES) return undefined;
      const { buffer, bytesRead } = await readLater(descriptor, Buffer.allocUnsafeSlow(file.size), 0, file.size, 0);
      return bytesRead === file.size ? inMemory(buffer, file.modified) : undefined;
    } finally {
      closeSync(descriptor);
    }
  });
};

export class DiskFile implements OpenFile {
  readonly size: number;
  readonly modified: number;
  readonly #descriptor: number;
  /** What its opening and reading have taken, beyond what they would from memory. */
  #lateMs: number;

  constructor(path: string) {
    const started = performance.now();
    this.#descriptor = openSync(systemPath(path), FLAGS);
    this.#lateMs = performance.now() - started - SLOW_MS;
    try {
      ({ size: this.size, modified: this.modified } = describe(fstatSync(this.#descriptor)));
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
    const started = performance.now();
    let filled = 0;
    while (filled < target.length) {
      const count = readSync(this.#descriptor, target, filled, target.length - filled, offset + filled);
      if (count === 0) break;
      filled += count;
    }
    this.#lateMs += performance.now() - started - filled * SLOW_MS_PER_BYTE;
    return filled;
  }

  close(): void {
    slowRun = this.#lateMs > 0 ? slowRun + 1 : 0;
    closeSync(this.#descriptor);
  }
}
