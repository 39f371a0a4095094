import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import type { Thread } from "../base/platform.ts";
import { DiskFile, readAhead } from "./disk-file.ts";

export const thread: Thread = {
  post: (message) => parentPort!.postMessage(message),
  listen: (onMessage) => void parentPort!.on("message", onMessage),
  asset: (url) => readFile(new URL(url)),
  mostReadsAhead: 64,
  readAhead,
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
