import { fileError } from "../base/errors.ts";
import { type OpenFile, READ_AHEAD_BYTES, type Thread } from "../base/platform.ts";
import { systemCode } from "./errors.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export const thread: Thread = {
  post: (message) => self.postMessage(message),
  listen: (onMessage) => self.addEventListener("message", (event) => onMessage(event.data)),

  asset: async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer()),

  open(store) {
    const file = store as File;
    return opened(file, (offset, length) => {
      try {
        const range = offset === 0 && length >= file.size ? file : file.slice(offset, offset + length);
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(range));
      } catch (error) {
        throw error instanceof DOMException ? fileError(systemCode(error)) : error;
      }
    });
  },

  mostReadsAhead: 32,

  readAhead(store, isWanted) {
    const file = store as File;
    if (file.size > READ_AHEAD_BYTES || !isWanted({ size: file.size, modified: file.lastModified })) return undefined;
    return file
      .arrayBuffer()
      .then((buffer) => opened(file, (offset, length) => new Uint8Array(buffer).subarray(offset, offset + length)));
  },
};

function opened(file: File, read: OpenFile["read"]): OpenFile {
  return { size: file.size, modified: file.lastModified ?? NaN, read, close() {} };
}
