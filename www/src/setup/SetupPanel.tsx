import type { Report } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { simulationProblem } from "../state/audit.ts";
import { project } from "../state/project.ts";
import { PipelinePane } from "./PipelinePane.tsx";
import { ScriptPane } from "./ScriptPane.tsx";
import { TracebackPane } from "./TracebackPane.tsx";

const TABS = ["Pipeline", "Script", "Traceback"] as const;
type Tab = (typeof TABS)[number];

export function SetupPanel({ report }: { report: Report }): JSX.Element {
  const [tab, setTab] = useState<Tab>("Pipeline");
  const entry = project.value?.entry;
  useEffect(() => setTab(entry ? "Script" : tab), [entry]);

  function onKeyDown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = TABS.at((TABS.indexOf(tab) + step) % TABS.length)!;
    setTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <section class="card setup" aria-label="How the files are read">
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === tab}
            aria-controls="setup-pane"
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {simulationProblem.value && (
        <p class="problem" role="alert">
          {simulationProblem.value}
        </p>
      )}
      <div id="setup-pane" class="pane" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "Pipeline" && <PipelinePane report={report} />}
        {tab === "Script" && <ScriptPane />}
        {tab === "Traceback" && <TracebackPane />}
      </div>
    </section>
  );
}
