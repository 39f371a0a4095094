/** The user's changes to the Pipeline and the thresholds, and applying and undoing fixes. */

import { batch, computed } from "@preact/signals";
import { type Fix, type Pipeline, type ReportedFinding, withFix } from "batchlens";
import { equal } from "../common/json.ts";
import { judged, outOfDate, report, simulate } from "./audit.ts";
import { type AppliedFix, appliedFixes, asObject, type Inputs, inputs, setInputs } from "./inputs.ts";

/** What the form shows: its own Pipeline, or else the last that the core read from text or assumed. */
export const pipeline = computed<Pipeline>(() => {
  const own = inputs.value.pipeline;
  if (typeof own === "object") return own;
  const read = report.value?.pipeline;
  if (read) return withFloatsOf(asObject(judged.value?.pipeline), read);
  return asObject(judged.value?.pipeline) ?? {};
});

/** A report has no way to tell `8.0` from `8`, so a step that is otherwise the user's own is taken as they gave it. */
function withFloatsOf(own: Pipeline | undefined, reported: Pipeline): Pipeline {
  const given = own?.transforms ?? [];
  const transforms = reported.transforms?.map((step, index) => {
    const isSame = (other: unknown): boolean => equal(JSON.parse(JSON.stringify(other ?? null)), step);
    return [given[index], ...given].find(isSame) ?? step;
  });
  return { ...reported, transforms };
}

export function edit(changes: Partial<Inputs>): void {
  batch(() => {
    setInputs(changes);
    void simulate();
  });
}

export function editPipeline(changes: Partial<Pipeline>): void {
  const { uses, pipeline: own } = inputs.value;
  // Under a script the report holds no Pipeline, and text that is set aside must not lose its steps.
  const current = (uses === "script" && asObject(own)) || pipeline.value;
  edit({ pipeline: { ...current, ...changes } });
}

/** A script lists its own files, so only a Pipeline can be told to leave some out. */
export const canApply = ({ change: { kind } }: Fix): boolean =>
  kind !== "manual" && (kind !== "leave-out" || !judged.value?.code);

/** A fix is worked out for what was simulated, so it is not applied over anything typed since. */
export async function applyFix(fix: Fix, finding: ReportedFinding): Promise<void> {
  if (outOfDate.value) return;
  const { title, change } = fix;
  const current = inputs.value;
  const record = (applied: AppliedFix): AppliedFix[] => [...current.fixes, applied];

  if (change.kind === "script") {
    const { script } = current;
    const { file, text: after } = change;
    const before = await new Blob([script.files[file] ?? ""]).text();
    if (inputs.value !== current) return;
    const files = { ...script.files, [file]: after };
    return edit({ script: { ...script, files }, fixes: record({ title, file, before, after }) });
  }

  const fixed = withFix({}, report.value!, finding, fix)?.pipeline;
  if (typeof fixed !== "object") return;
  const given = current.pipeline;
  const before = withFloatsOf(asObject(given), report.value!.pipeline ?? {});
  const after = withFloatsOf(asObject(given), fixed);
  edit({ pipeline: after, fixes: record({ title, given, before, after }) });
}

/** Takes back the last fix and nothing else. */
export function undoFix(): void {
  const last = appliedFixes.value.at(-1);
  if (last) edit(last.undone);
}
