/** Interleaved samples of one byte each, or of two, little-endian. */
export interface Pixels {
  width: number;
  height: number;
  channels: number;
  data: Uint8Array;
}

/** What a decoder makes of a file: see `Decoded` in src/scan/codecs.rs. */
export type Decoded = Pixels | "unopened" | "refused" | "irregular" | "unsupported";
