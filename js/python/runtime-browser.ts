import { importPyodide, type Runtime } from "./runtime.ts";

export const runtime: Runtime = {
  async start(assets, options) {
    const { loadPyodide, createPyodideModule } = await importPyodide(assets);
    // Pyodide asks for its files by their own names. Once it has them, this worker needs no network.
    const download = globalThis.fetch;
    globalThis.fetch = async (url) => {
      const asset = assets[String(url).split("/").pop()!];
      if (asset === undefined) throw new Error(`A dry run does not fetch ${String(url)}.`);
      const response = await download(asset);
      if (!response.ok) throw new Error(`${asset} could not be loaded (${response.status}).`);
      // Not every static host names the type that streaming compilation insists on.
      return new Response(response.body, { headers: { "content-type": "application/wasm" } });
    };
    const indexURL = new URL(".", assets["pyodide.mjs"]).href;
    return loadPyodide({ ...options, indexURL, createPyodideModule });
  },
};
