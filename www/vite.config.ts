import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { libheif } from "./build/libheif.ts";
import { offline } from "./build/offline.ts";
import { paintedSamples } from "./build/samples.ts";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here("."),
  base: "./",
  publicDir: paintedSamples(here("samples"), here("../node_modules/.cache/batchlens")),
  resolve: { alias: { batchlens: here("../dist/browser.js") } },
  plugins: [libheif(here("../node_modules/libheif-js")), offline(here("offline/service-worker.ts"))],
  build: {
    outDir: here("../dist/www"),
    emptyOutDir: true,
    target: "es2022",
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        // Under Node, Pyodide shares this file with the page, and finds it only by its own name.
        assetFileNames: ({ names }) =>
          names.includes("pyodide.asm.wasm") ? "assets/[hash]/[name][extname]" : "assets/[name]-[hash][extname]",
      },
    },
  },
});
