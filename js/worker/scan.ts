// Reads a batch of files and turns each into a record of facts.

import { thread } from "#thread";
import { withDecoders } from "./codecs.ts";
import { errorCode } from "../base/errors.ts";
import { Scanner, unreadableRecord } from "../generated/core.js";
import { cellCost } from "./parquet.ts";
import { type OpenFile, READ_AHEAD_BYTES } from "../base/platform.ts";
import type { Location } from "../base/source.ts";
import { openAny } from "./open.ts";

export interface ScanItem {
  index: number;
  path: string;
  location: Location;
  /** From when its saved facts were made. While the first two hold, it is not read. */
  stamp?: [size: number, modified: number, hash: number];
}

export interface ScanResult {
  records: Uint8Array;
  /** How many items were dealt with, from the first. */
  done: number;
  /** The indices, among those, of very large files that were put off. */
  putOff: number[];
  /** Present when the next item broke the core, which must not be used again. */
  trap?: { name: string; message: string };
}

/** How far into the files a pass goes. */
export type Depth = "structure" | "pixels" | "pixels of small files";

export interface ScanMode {
  depth: Depth;
  /** No other worker is scanning, so there is room for very large files. */
  alone: boolean;
}

type Scanned = Uint8Array | "unchanged" | "put off";

/** A batch is handed back after this long, so that progress moves and other work gets a turn. */
const SLICE_MS = 250;
/** The reads in flight hold about this much, going by the latest file. */
const BYTES_AHEAD = 64 << 20;

export class BatchScanner {
  readonly #memory: WebAssembly.Memory;
  readonly #scanner = new Scanner();
  readonly #smallFileBytes = Scanner.smallFileBytes();
  readonly #quicklyDecodedBytes = Scanner.quicklyDecodedBytes();
  readonly #veryLargeBytes = Scanner.veryLargeBytes();
  #latestBytes = READ_AHEAD_BYTES;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  async scan(items: ScanItem[], mode: ScanMode): Promise<ScanResult> {
    const deadline = performance.now() + SLICE_MS;
    const records: Uint8Array[] = [];
    const putOff: number[] = [];
    const reads: ReturnType<typeof readAhead>[] = [];
    let done = 0;
    for (const item of items) {
      const ahead = Math.min(thread.mostReadsAhead, BYTES_AHEAD / this.#latestBytes, items.length - done);
      while (reads.length < ahead) reads.push(readAhead(items[done + reads.length]!));
      const read = reads.shift();
      try {
        const opening = (read && (await read)) ?? openUnlessHeavy(item.location, mode);
        const file = opening instanceof Promise ? await opening : opening;
        const scanning = file ? this.#scanFile(item, file, mode) : "put off";
        const record = scanning instanceof Promise ? await scanning : scanning;
        if (record === "put off") putOff.push(item.index);
        else if (record !== "unchanged") records.push(record);
      } catch (error) {
        const code = errorCode(error);
        if (code === undefined) {
          const { name, message } = error as Error;
          return { records: concatenate(records), done, putOff, trap: { name, message } };
        }
        records.push(unreadableRecord(item.index, code));
      }
      done++;
      if (performance.now() > deadline) break;
    }
    return { records: concatenate(records), done, putOff };
  }

  #scanFile({ index, path, stamp }: ScanItem, file: OpenFile, mode: ScanMode): Scanned | Promise<Scanned> {
    this.#latestBytes = Math.min(file.size, READ_AHEAD_BYTES);
    try {
      if (holds(stamp, file)) return "unchanged";
      const wanted = file.size > this.#smallFileBytes ? Scanner.lengthToRead(path, file.size) : file.size;
      if (!mode.alone && wanted > this.#veryLargeBytes) return "put off";
      const length = this.#load(file, wanted);
      if (!mode.alone && this.#scanner.isVeryLarge()) return "put off";
      return withDecoders(() =>
        this.#scanner.scan(
          index,
          path,
          wanted === file.size ? length : file.size,
          file.modified,
          stamp?.[2] ?? NaN,
          mode.depth === "pixels" || (mode.depth === "pixels of small files" && file.size <= this.#quicklyDecodedBytes),
        ),
      );
    } finally {
      file.close();
    }
  }

  /** Puts the file's first bytes into the core's memory. A file that has shrunk gives fewer. */
  #load(file: OpenFile, wanted: number): number {
    if (!file.readInto) {
      const bytes = file.read(0, wanted);
      this.#reserve(bytes.length).set(bytes);
      return bytes.length;
    }
    const length = file.readInto(this.#reserve(wanted));
    if (length < wanted) this.#reserve(length);
    return length;
  }

  #reserve(length: number): Uint8Array {
    const address = this.#scanner.reserve(length) >>> 0;
    return new Uint8Array(this.#memory.buffer, address, length);
  }
}

/** Undefined for a picture in a row group so large that only one worker at a time should hold it. */
function openUnlessHeavy(location: Location, { alone }: ScanMode): OpenFile | Promise<OpenFile | undefined> {
  if (alone || "error" in location || !location.cell) return openAny(location);
  const isHeavy = cellCost(location, location.cell).then((bytes) => bytes > Scanner.veryLargeBytes());
  return isHeavy.then((heavy) => (heavy ? undefined : openAny(location)));
}

/** A failure is left for the ordinary read to meet again, in the file's own turn. */
function readAhead({ location, stamp }: ScanItem): Promise<OpenFile | undefined> | undefined {
  if ("error" in location || location.member || location.cell) return undefined;
  return thread.readAhead?.(location.store, (file) => !holds(stamp, file))?.catch(() => undefined);
}

function holds(stamp: ScanItem["stamp"], { size, modified }: Pick<OpenFile, "size" | "modified">): boolean {
  return stamp?.[0] === size && stamp[1] === modified;
}

function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
