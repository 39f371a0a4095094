/** Tells what was dropped, before anything that is open is closed for it. */

import { parseRecord } from "../common/json.ts";
import { isCode, isForeignFolder } from "./project.ts";

const PICTURE = /\.(jpe?g|jfif|png|gif|bmp|webp|tiff?|avif|hei[cf]|jp2|p[bgp]m)$/i;
/** Checkpoints are often named `.pth.tar`. */
const PACKED_DATASET = /(?<!\.pth?)\.(zip|tar|tgz|tar\.\w+|parquet|facts)$/i;
const DOCUMENT = /\.(jsonl?|html?|csv|tsv|txt|md|ya?ml|toml)$/i;
const PIPELINE_FIELDS = ["loader", "transforms", "dataloader", "layout"];
const LARGEST_JSON = 2 ** 26;
/** A folder is told by this many of its names, the shallowest first. */
const MOST_NAMES = 1000;

export interface Contents {
  scripts: number;
  pictures: number;
  isPacked: boolean;
}

export const contentsOf = (names: string[]): Contents => ({
  scripts: names.filter(isCode).length,
  pictures: names.filter((name) => PICTURE.test(name)).length,
  isPacked: names.some((name) => PACKED_DATASET.test(name)),
});

export const isDocument = ({ name }: File): boolean => DOCUMENT.test(name);

/** A drop is emptied when its event ends. This stands in for it, with all that the library asks of one. */
export function hold(drop: DataTransfer): { held: DataTransfer; entries: FileSystemEntry[] } {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const items = entries.map((entry) => ({ kind: "file", webkitGetAsEntry: () => entry }));
  return { held: { items, files: [...drop.files] } as unknown as DataTransfer, entries };
}

export async function firstNames(entries: FileSystemEntry[]): Promise<string[]> {
  const found = [...entries];
  for (const entry of found) {
    if (!entry.isDirectory || (isForeignFolder(entry.name) && !entries.includes(entry))) continue;
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    while (found.length < MOST_NAMES) {
      const more = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])));
      if (more.length === 0) break;
      found.push(...more);
    }
  }
  return found.filter(({ isFile }) => isFile).map(({ name }) => name);
}

/** The text of a saved Pipeline, or of the one in a saved report. */
export async function pipelineIn(file: File): Promise<string | undefined> {
  if (!/\.json$/i.test(file.name) || file.size > LARGEST_JSON) return undefined;
  const text = await file.text();
  const json = parseRecord(text);
  if (json && "schema" in json && "verdict" in json) {
    return json.pipeline ? JSON.stringify(json.pipeline, null, 2) : undefined;
  }
  // One with a mistake in it is still opened, to be mended.
  const isPipeline = PIPELINE_FIELDS.some((field) => (json ? field in json : text.includes(`"${field}"`)));
  return isPipeline ? text : undefined;
}
