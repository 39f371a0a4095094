import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** Puts the optional decoder of HEIC beside the page, if it is installed: unchanged and with its licence, the LGPL. */
export function libheif(folder: string): Plugin {
  const files = { "libheif.mjs": "libheif-wasm/libheif-bundle.mjs", "libheif-LICENSE.txt": "libheif-wasm/LICENSE" };
  return {
    name: "libheif",
    generateBundle() {
      if (!existsSync(folder)) return;
      for (const [name, path] of Object.entries(files)) {
        this.emitFile({ type: "asset", fileName: `assets/${name}`, source: readFileSync(join(folder, path)) });
      }
    },
  };
}
