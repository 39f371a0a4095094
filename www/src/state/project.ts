/** The user's script, notebook or project folder, as it is being edited. */

import { effect, signal } from "@preact/signals";
import type { Code } from "batchlens";
import { baseName } from "../common/text.ts";
import { scan, simulation } from "./audit.ts";
import { edit } from "./edits.ts";

export const PASTED_SCRIPT = "train.py";

export const project = signal<Pick<Code, "files" | "entry"> | undefined>(undefined);
/** As on a command line. */
export const scriptArguments = signal("");
/** Where the script's paths lie in the dataset, and how many GPUs it sees. */
export const machine = signal<Pick<Code, "paths" | "gpus">>({});
export const projectProblem = signal<string | undefined>(undefined);

let lastSimulated: Code | undefined;
// A fix, or undoing it, rewrites a file.
effect(() => {
  const { code } = simulation.value;
  if (code && code !== lastSimulated) project.value = { files: code.files, entry: code.entry };
  lastSimulated = code;
});

export const isCode = (path: string): boolean => /\.(py|ipynb)$/i.test(path);

/** The likeliest first: a training script, near the top of the project. */
export function entryCandidates(files: Code["files"]): string[] {
  const namedRank = (path: string): number =>
    [/^train/i, /^main/i, /train/i, /^[^_]/, /./].findIndex((name) => name.test(baseName(path)));
  const rank = (path: string): number => namedRank(path) + path.split("/").length;
  return Object.keys(files)
    .filter(isCode)
    .toSorted((a, b) => rank(a) - rank(b) || a.length - b.length);
}

/** A single script is run at once. In a project, the user first confirms the entry file. */
export function openProject(listing: { path: string; file: Blob }[]): void {
  const files = Object.fromEntries(listing.map(({ path, file }) => [path, file]));
  const [entry, ...others] = entryCandidates(files);
  projectProblem.value = entry ? undefined : "There is no .py or .ipynb file here.";
  if (!entry) return;
  project.value = { files, entry };
  if (others.length === 0 || scan.value === "none") runProject();
}

export function editEntry(text: string): void {
  const { files, entry } = project.value ?? { files: {}, entry: PASTED_SCRIPT };
  project.value = { files: { ...files, [entry]: text }, entry };
}

/** Splits words as a shell does, so that quotes keep a path with spaces whole. */
function words(line: string): string[] {
  const found = line.replaceAll("\\\n", " ").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function runProject(): void {
  if (project.value) edit({ code: { ...project.value, ...machine.value, args: words(scriptArguments.value) } });
}

export function forgetProject(): void {
  project.value = projectProblem.value = undefined;
  scriptArguments.value = "";
  machine.value = {};
}
