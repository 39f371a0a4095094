/** The open dataset: its scan, what is simulated on it, and the latest report. */

import { batch, signal } from "@preact/signals";
import { audit as startAudit, type Audit, type Progress, type Report, type Simulation } from "batchlens";
import { messageOf } from "../common/text.ts";

export const scan = signal<"none" | "running" | "finished">("none");
export const progress = signal<Progress | undefined>(undefined);
export const audit = signal<Audit | undefined>(undefined);
export const report = signal<Report | undefined>(undefined);
/** Why the last dataset could not be opened. */
export const openingProblem = signal<string | undefined>(undefined);

export const simulation = signal<Simulation>({});
export const simulating = signal(false);
/** Why `simulation` has no report. The report on show is then for an earlier one. */
export const simulationProblem = signal<string | undefined>(undefined);

let scanning = new AbortController();
let latestSimulation = new AbortController();

/** Also cancels a scan. */
export function closeDataset(): void {
  scanning.abort();
  latestSimulation.abort();
  audit.value?.close();
  batch(() => {
    scan.value = "none";
    simulating.value = false;
    for (const state of [progress, audit, report, openingProblem, simulationProblem]) state.value = undefined;
  });
}

/** A drop's entries are gone after the event, so this starts the audit before its first `await`. */
export async function openDataset(source: File[] | DataTransfer | URL, start: Simulation): Promise<void> {
  closeDataset();
  scanning = new AbortController();
  const { signal: cancelled } = scanning;
  const show = (opened: Audit, latest: Report): void => {
    if (cancelled.aborted) return;
    batch(() => {
      audit.value = opened;
      report.value = latest;
    });
  };
  batch(() => {
    simulation.value = start;
    scan.value = "running";
  });

  try {
    // The script is run afterwards, so that an error in it does not cost the scan.
    const { code, ...withoutCode } = start;
    const opened = await startAudit(source, {
      ...withoutCode,
      signal: cancelled,
      onProgress: (latest) => (progress.value = latest),
      onReport: (latest, partial) => (code && simulation.value === start ? undefined : show(partial, latest)),
    });
    if (cancelled.aborted) return opened.close();
    show(opened, opened.report);
    scan.value = "finished";
    if (code && simulation.value === start) await simulate(start);
  } catch (error) {
    if (cancelled.aborted) return;
    closeDataset();
    openingProblem.value = messageOf(error);
  }
}

/** Replaces what is simulated. A later call supersedes this one. */
export async function simulate(next: Simulation): Promise<void> {
  simulation.value = next;
  const opened = audit.value;
  if (!opened) return;
  latestSimulation.abort();
  latestSimulation = new AbortController();
  const { signal: superseded } = latestSimulation;
  simulating.value = true;

  const outcome = await opened.simulate({ ...next, signal: superseded }).then(
    (latest) => ({ latest, problem: undefined }),
    (error: unknown) => ({ latest: report.value, problem: messageOf(error) }),
  );
  if (superseded.aborted) return;
  batch(() => {
    report.value = outcome.latest;
    simulationProblem.value = outcome.problem;
    simulating.value = false;
  });
}

export function cancelSimulation(): void {
  latestSimulation.abort();
  batch(() => {
    simulating.value = false;
    simulationProblem.value = "The dry run was cancelled.";
  });
}
