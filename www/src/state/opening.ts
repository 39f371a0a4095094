/** The ways in: a drop, a picker or a sample. */

import type { Preset, Simulation } from "batchlens";
import { messageOf } from "../common/text.ts";
import { closeDataset, openDataset, openingProblem, scan, simulation } from "./audit.ts";
import { pipeline } from "./edits.ts";
import { forgetProject, isCode, openProject } from "./project.ts";

let showingSample = false;

/** The user's script or steps, so that a mended folder can be dropped again. Layouts do not carry over. */
function carriedOver(): Simulation {
  const { code, thresholds, pipeline: own } = simulation.value;
  if (showingSample || !own || code) return { code, thresholds };
  const { loader, load_truncated_images, transforms, dataloader, model } = pipeline.value;
  const sample = { container: pipeline.value.sample?.container };
  return { thresholds, pipeline: { loader, load_truncated_images, transforms, sample, dataloader, model } };
}

export function openOwn(source: File[] | DataTransfer): void {
  const start = carriedOver();
  showingSample = false;
  void openDataset(source, start);
}

/** `batchlens serve DIR` prints an address that names its dataset. */
export function openServed(): void {
  const key = /^#dataset=([\w-]+)$/.exec(location.hash)?.[1];
  if (key) void openDataset(new URL(`dataset/${key}/`, location.href), {});
}

/** Scripts and notebooks are code. Anything else is a dataset. */
export function openDrop(drop: DataTransfer): void {
  const files = [...drop.files];
  if (files.length > 0 && files.every(({ name }) => isCode(name))) {
    openProject(files.map((file) => ({ path: file.name, file })));
  } else {
    openOwn(drop);
  }
}

async function fetchSampleFile(name: string): Promise<Response> {
  const response = await fetch(`./samples/${name}`);
  if (!response.ok) throw new Error(`its host answered ${response.status}`);
  return response;
}

async function sampleFiles(id: string): Promise<File[]> {
  const index: Record<string, Record<string, string>> = await (await fetchSampleFile("index.json")).json();
  return Promise.all(
    Object.entries(index[id] ?? {}).map(
      async ([path, name]) => new File([await (await fetchSampleFile(name)).blob()], `${id}/${path}`),
    ),
  );
}

export async function openSample({ id, pipeline: failing }: Preset): Promise<void> {
  startOver();
  scan.value = "running";
  try {
    const files = await sampleFiles(id);
    if (scan.peek() !== "running") return;
    showingSample = true;
    await openDataset(files, { pipeline: failing });
  } catch (error) {
    closeDataset();
    openingProblem.value = `The sample could not be fetched: ${messageOf(error)}.`;
  }
}

export function startOver(): void {
  closeDataset();
  forgetProject();
  simulation.value = {};
}
