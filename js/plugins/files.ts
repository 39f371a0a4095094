// Plugins are the readers of rarer formats. A worker fetches one when it first meets such a file.

export interface PluginFiles {
  script: string;
  wasm?: string;
}

// Bundlers find these files by this exact form, so each must be spelt out.
export const PLUGIN_FILES = {
  parquet: { script: new URL("./plugin-parquet.js", import.meta.url).href },
  unpack: {
    script: new URL("./plugin-unpack.js", import.meta.url).href,
    wasm: new URL("./plugin-unpack.wasm", import.meta.url).href,
  },
};
