// Plugins are the readers of rarer formats. A worker fetches one when it first meets such a file.

import { platform } from "#platform";

export interface PluginFiles {
  script: string;
  wasm?: string;
  /** A module that is not part of this package. */
  library?: string;
}

// Bundlers find these files by this exact form, so each must be spelt out.
export const PLUGIN_FILES = {
  avif: {
    script: new URL("./plugin-codec.js", import.meta.url).href,
    wasm: new URL("./plugin-avif.wasm", import.meta.url).href,
  },
  heic: {
    script: new URL("./plugin-heic.js", import.meta.url).href,
    library: platform.libheif(),
  },
  hevc: {
    script: new URL("./plugin-codec.js", import.meta.url).href,
    wasm: new URL("./plugin-hevc.wasm", import.meta.url).href,
  },
  jpeg2000: {
    script: new URL("./plugin-codec.js", import.meta.url).href,
    wasm: new URL("./plugin-jpeg2000.wasm", import.meta.url).href,
  },
  parquet: { script: new URL("./plugin-parquet.js", import.meta.url).href },
  unpack: {
    script: new URL("./plugin-unpack.js", import.meta.url).href,
    wasm: new URL("./plugin-unpack.wasm", import.meta.url).href,
  },
};

export type PluginPlaces = Record<keyof typeof PLUGIN_FILES, PluginFiles>;

/** The core's part for `clean` and for models. */
export const TOOLS = new URL("./plugin-tools.wasm", import.meta.url);
