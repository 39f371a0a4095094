/** The user's changes to what is simulated, and the fixes that can be undone. */

import { computed, signal } from "@preact/signals";
import { type Fix, type Pipeline, type ReportedFinding, type Simulation, withFix } from "batchlens";
import { audit, report, simulate, simulation } from "./audit.ts";

interface AppliedFix {
  title: string;
  before: Simulation;
}

export const appliedFixes = signal<AppliedFix[]>([]);
audit.subscribe(() => (appliedFixes.value = []));

/** The form's Pipeline, or else the last that the core read from JSON or assumed. */
export const pipeline = computed<Pipeline>(() => {
  const own = simulation.value.pipeline;
  return typeof own === "object" ? own : (report.value?.pipeline ?? {});
});

/** Undoing a fix after this would also undo the edit, so the fixes become part of it. */
export function edit(changes: Partial<Simulation>): void {
  appliedFixes.value = [];
  void simulate({ ...simulation.value, applied: [], ...changes });
}

export function editPipeline(changes: Partial<Pipeline>): void {
  edit({ pipeline: { ...pipeline.value, ...changes } });
}

/** A script lists its own files, so only a Pipeline can be told to leave some out. */
export const canApply = ({ change: { kind } }: Fix): boolean =>
  kind !== "manual" && (kind !== "leave-out" || !simulation.value.code);

export function applyFix(fix: Fix, finding: ReportedFinding): void {
  const before = simulation.value;
  const after = withFix(before, report.value!, finding, fix);
  if (!after) return;
  appliedFixes.value = [...appliedFixes.value, { title: fix.title, before }];
  void simulate(after);
}

export function undoFix(): void {
  const last = appliedFixes.value.at(-1);
  if (!last) return;
  appliedFixes.value = appliedFixes.value.slice(0, -1);
  void simulate(last.before);
}
