import type { Severity, Verdict } from "batchlens";
import type { JSX } from "preact";

export const TONE_LABELS: Record<Verdict | Severity, string> = {
  passes: "Passes",
  crashes: "Crashes",
  "may-crash": "May crash",
  unknown: "Unknown",
  crash: "Crash",
  silent: "Silent",
  advice: "Advice",
};

export function Badge({ tone }: { tone: Verdict | Severity }): JSX.Element {
  return (
    <span class="badge" data-tone={tone}>
      {TONE_LABELS[tone]}
    </span>
  );
}
