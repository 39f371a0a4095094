/** Everything that the user has set, as one value. A verdict is for one such value, on one dataset. */

import { computed, signal } from "@preact/signals";
import type { Code, LayoutOptions, Pipeline, Simulation, Thresholds } from "batchlens";
import { equal, parseRecord } from "../common/json.ts";
import { Overwritten, revert, revertText } from "./revert.ts";

/** As it stands in the editor, run or not. */
export interface Script extends Pick<Code, "files" | "entry" | "paths" | "gpus"> {
  /** As on a command line. */
  argumentLine: string;
}

export type AppliedFix = { title: string } & (
  | { file: string; before: string; after: string }
  /** `given` is how the user had put `before`: as text, with defaults left out, or not at all. */
  | { given: Inputs["pipeline"]; before: Pipeline; after: Pipeline }
);

export interface Inputs {
  /** Text stays as it was typed, so that a mistake in it can be mended. */
  pipeline?: Pipeline | string;
  script: Script;
  /** The one that is not in use is kept. */
  uses: "pipeline" | "script";
  thresholds?: Thresholds;
  /** The oldest first. */
  fixes: AppliedFix[];
}

export const NO_INPUTS: Inputs = {
  script: { files: {}, entry: "train.py", argumentLine: "" },
  uses: "pipeline",
  fixes: [],
};

export const inputs = signal(NO_INPUTS);

export function setInputs(changes: Partial<Inputs>): void {
  inputs.value = { ...inputs.value, ...changes };
}

/** Undefined for none, and for text that is not a JSON object. */
export const asObject = (pipeline: Inputs["pipeline"]): Pipeline | undefined =>
  typeof pipeline === "string" ? parseRecord(pipeline) : pipeline;

/** Splits words as a shell does, so that quotes keep a path with spaces whole. */
function words(line: string): string[] {
  const found = line.replaceAll("\\\n", " ").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function layoutOf({
  layout,
  splits,
  glob,
  sorted,
  table,
  image_column,
  label_column,
}: Pipeline = {}): LayoutOptions {
  return { layout, splits, glob, sorted, table, image_column, label_column };
}

function simulationOf({ pipeline, script: { argumentLine, ...script }, uses, thresholds }: Inputs): Simulation {
  if (uses === "pipeline") return { pipeline, thresholds };
  const layout = layoutOf(asObject(pipeline));
  return {
    code: { ...script, args: words(argumentLine) },
    pipeline: equal(layout, {}) ? undefined : layout,
    thresholds,
  };
}

/** Undefined once an edit has overwritten the fix, which is then the user's own. */
function takeBack(fix: AppliedFix, from: Inputs): Inputs | undefined {
  try {
    if ("file" in fix) {
      const now = from.script.files[fix.file];
      if (typeof now !== "string") return undefined;
      const files = { ...from.script.files, [fix.file]: revertText(fix.before, fix.after, now) };
      return { ...from, script: { ...from.script, files } };
    }
    const now = asObject(from.pipeline);
    if (!now) return undefined;
    const pipeline = revert(fix.before, fix.after, now);
    if (equal(pipeline, now)) return undefined;
    return { ...from, pipeline: equal(pipeline, fix.before) ? fix.given : pipeline };
  } catch (error) {
    if (error instanceof Overwritten) return undefined;
    throw error;
  }
}

/** The fixes that are still part of what is simulated, the oldest first, each with the inputs that Undo leads to. */
export const appliedFixes = computed(() => {
  const standing: { title: string; undone: Inputs }[] = [];
  let state = inputs.value;
  for (const fix of state.fixes.toReversed()) {
    const undone = takeBack(fix, state);
    if (!undone || equal(simulationOf(undone), simulationOf(state))) continue;
    state = { ...undone, fixes: undone.fixes.filter((other) => other !== fix) };
    standing.unshift({ title: fix.title, undone: state });
  }
  return standing;
});

/** What the inputs ask of the core. */
export const simulation = computed<Simulation>(() => {
  const applied = appliedFixes.value.map(({ title }) => title);
  return { ...simulationOf(inputs.value), applied: applied.length > 0 ? applied : undefined };
});
