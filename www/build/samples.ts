import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { SAMPLE_DATASETS } from "../samples/datasets.ts";

export const digest = (contents: Buffer | string): string =>
  createHash("sha256").update(contents).digest("hex").slice(0, 12);

/**
 * Gives a folder that holds `samples/index.json`, which maps each dataset's paths to files beside it.
 * Files are named by their contents, so a picture that several datasets share is fetched once.
 */
export function paintedSamples(sources: string, cache: string): string {
  const painter = Buffer.concat(readdirSync(sources).map((name) => readFileSync(join(sources, name))));
  const root = join(cache, digest(painter));
  const folder = join(root, "samples");
  if (existsSync(join(folder, "index.json"))) return root;

  mkdirSync(folder, { recursive: true });
  const index: Record<string, Record<string, string>> = {};
  for (const [id, paint] of Object.entries(SAMPLE_DATASETS)) {
    index[id] = {};
    for (const [path, contents] of paint()) {
      const name = digest(contents) + extname(path);
      writeFileSync(join(folder, name), contents);
      index[id][path] = name;
    }
  }
  writeFileSync(join(folder, "index.json"), JSON.stringify(index));
  return root;
}
