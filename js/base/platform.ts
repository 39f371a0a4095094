// What differs between Node and a browser. The build picks an implementation of each
// through the `#platform` and `#thread` entries of package.json.

import type { Input, Source, Store } from "./source.ts";

export interface WorkerHandle {
  post(message: unknown): void;
  listen(onMessage: (message: unknown) => void, onDeath: (error: Error) => void): void;
  /** Whether the worker should keep a Node process running. */
  keepAlive(alive: boolean): void;
  terminate(): void;
}

/** For the main thread. */
export interface Platform {
  readonly cores: number;
  /** The most files in one audit. */
  readonly maxFiles: number;
  startWorker(kind: "core" | "python" | "plugin-tools" | "plugin-onnx"): WorkerHandle;
  /** The core, compiled once for every worker. */
  core(): Promise<WebAssembly.Module>;
  /** One of the package's own files. */
  asset(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  /** The URL of the optional decoder of HEIC, if there may be one. */
  libheif(): string | undefined;
  /** Takes hold of a drop before it first awaits, since the browser then empties it. */
  list(input: Input, onCount: (files: number) => void, signal?: AbortSignal): Promise<Source>;
  /** A whole file or its first `length` bytes. */
  read(store: Store, length?: number): Promise<Uint8Array>;
  /** These pieces as one store, which can be posted to workers without a copy. */
  hold(pieces: Uint8Array<ArrayBuffer>[]): Store;
}

export interface OpenFile {
  readonly size: number;
  /** A number that changes when the file does. */
  readonly modified: number;
  /** Gives fewer bytes at the end of the file. */
  read(offset: number, length: number): Uint8Array;
  /** Reads from the start without a copy. Returns the number of bytes read. */
  readInto?(target: Uint8Array): number;
  close(): void;
}

/** Larger files are read in their turn, so that the reads in flight hold little memory. */
export const READ_AHEAD_BYTES = 4 << 20;

export function inMemory(bytes: Uint8Array, modified: number): OpenFile {
  return {
    size: bytes.length,
    modified,
    read: (offset, length) => bytes.subarray(offset, offset + length),
    close() {},
  };
}

/** For a worker. Errors about a file carry the system's `code`. */
export interface Thread {
  post(message: unknown): void;
  listen(onMessage: (message: unknown) => void): void;
  open(store: Store): OpenFile;
  /** One of the package's own files. */
  asset(url: string): Promise<Uint8Array<ArrayBuffer>>;
  /** A browser charges per read, and so does a slow disk, so they need many in flight. */
  mostReadsAhead: number;
  /** Starts to read a file, where that is quicker than reading it when it is needed. One that is not wanted gives no bytes. */
  readAhead?(
    store: Store,
    isWanted: (file: Pick<OpenFile, "size" | "modified">) => boolean,
  ): Promise<OpenFile | undefined> | undefined;
}
