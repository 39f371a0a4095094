// A module of `codecs/`, whose every instance serves one file.

import type { Decoded } from "./pixels.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  decode(lenient: boolean): number;
  /** Whether a trap was the decoder's way of refusing the file. */
  hasRefused?(): number;
}

export interface Codec {
  decode(file: Uint8Array, lenient: boolean): Decoded;
}

/** This one script serves every module, and so keeps nothing of any. */
export async function start(wasm: Uint8Array<ArrayBuffer>): Promise<Codec> {
  const module = await WebAssembly.compile(wasm);
  return { decode: (file, lenient) => decode(module, file, lenient) };
}

function decode(module: WebAssembly.Module, file: Uint8Array, lenient: boolean): Decoded {
  const decoder = new WebAssembly.Instance(module).exports as unknown as Exports;
  const address = decoder.reserve(file.length) >>> 0;
  new Uint8Array(decoder.memory.buffer).set(file, address);
  try {
    const answer = decoder.decode(lenient) >>> 0;
    const { buffer } = decoder.memory;
    const [failure, width = 0, height = 0, channels = 0, length, data] = new Uint32Array(buffer, answer, 6);
    if (failure) return failure === 1 ? "refused" : "irregular";
    return { width, height, channels, data: new Uint8Array(buffer, data, length) };
  } catch (error) {
    if (decoder.hasRefused?.()) return "refused";
    throw error;
  }
}
