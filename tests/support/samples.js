// The page's sample datasets as folders on disk.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const scratch = mkdtempSync(join(tmpdir(), "batchlens-samples-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// Node 20 cannot import TypeScript.
const bundle = join(scratch, "datasets.cjs");
const source = fileURLToPath(new URL("../../www/samples/datasets.ts", import.meta.url));
buildSync({ entryPoints: [source], bundle: true, platform: "node", outfile: bundle });
const { SAMPLE_DATASETS } = createRequire(import.meta.url)(bundle);

export const sampleIds = Object.keys(SAMPLE_DATASETS);

/** A preset's sample dataset, as a Map from path to bytes. */
export const sampleFiles = (id) => SAMPLE_DATASETS[id]();

/** Writes `[path, contents]` pairs into a new folder of this name, which is removed on exit. */
export function writeFolder(name, files) {
  const folder = join(mkdtempSync(join(scratch, "dataset-")), name);
  for (const [path, contents] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

export const sampleFolder = (id) => writeFolder(id, sampleFiles(id));
