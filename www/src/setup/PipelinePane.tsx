import type { Report } from "batchlens";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { FilePicker } from "../common/FilePicker.tsx";
import { download } from "../common/files.ts";
import { useLatest } from "../common/useLatest.ts";
import { outOfDate, simulating, simulationProblem } from "../state/audit.ts";
import { edit, pipeline } from "../state/edits.ts";
import { asObject, inputs } from "../state/inputs.ts";
import { when } from "../state/signals.ts";
import { view } from "../state/views.ts";
import { DatasetFields } from "./DatasetFields.tsx";
import { useDraft } from "./fields.tsx";
import { PipelineFields } from "./PipelineFields.tsx";

const pipelineJson = (): string => `${JSON.stringify(pipeline.value, null, 2)}\n`;

const editAsJson = (text: string): void => edit({ pipeline: text });

/** Leaving a field to press Save may have started a simulation, which says whether the Pipeline is sound. */
async function save(): Promise<void> {
  await when(() => !simulating.value);
  if (!outOfDate.value) download("pipeline.json", new Blob([pipelineJson()], { type: "application/json" }));
}

/** A Pipeline that only ever named the script's layout gives way to the usual recipe. */
function leaveScript(): void {
  const own = inputs.value.pipeline;
  const steps = asObject(own);
  edit({ uses: "pipeline", pipeline: steps && !steps.transforms && !steps.dataloader ? undefined : own });
}

export function PipelinePane({ report }: { report: Report }): JSX.Element | null {
  const choices = useLatest(() => view({ kind: "choices" }), []).value;
  const [asJson, setAsJson] = useState(false);
  // The form cannot show text that the core refuses.
  const isRefusedText = typeof inputs.value.pipeline === "string" && simulationProblem.value !== undefined;
  useLayoutEffect(() => {
    if (isRefusedText && inputs.value.uses === "pipeline") setAsJson(true);
  }, [isRefusedText]);
  if (!choices) return null;

  if (inputs.value.uses === "script") {
    return (
      <>
        <div class="pane-body">
          <p class="hint">Your script decides how the files are read. The layout still names the classes and splits.</p>
          <button type="button" class="button" onClick={leaveScript}>
            Use a pipeline instead
          </button>
        </div>
        <DatasetFields dataset={report.dataset} layouts={choices.layouts} />
      </>
    );
  }

  return (
    <>
      {asJson ? (
        <JsonField />
      ) : (
        <>
          <DatasetFields dataset={report.dataset} layouts={choices.layouts} />
          <PipelineFields
            choices={choices}
            hasColumns={report.dataset.splits.some(({ columns }) => columns.length > 0)}
          />
        </>
      )}
      <div class="pane-footer">
        <button type="button" class="button quiet" onClick={() => setAsJson(!asJson)}>
          {asJson ? "Edit as a form" : "Edit as JSON"}
        </button>
        <FilePicker
          pick="file"
          accept=".json"
          class="button quiet"
          onPick={([file]) => void file?.text().then(editAsJson)}
        >
          Load
        </FilePicker>
        <button
          type="button"
          class="button quiet"
          disabled={simulationProblem.value !== undefined}
          onClick={() => void save()}
        >
          Save
        </button>
        <button type="button" class="button quiet" onClick={() => edit({ pipeline: undefined })}>
          Reset
        </button>
      </div>
    </>
  );
}

function JsonField(): JSX.Element {
  const { text, ...handlers } = useDraft(editAsJson);
  const own = inputs.value.pipeline;
  const settled = typeof own === "string" ? own : pipelineJson();
  return (
    <div class="pane-body">
      <textarea aria-label="Pipeline as JSON" rows={24} spellcheck={false} value={text ?? settled} {...handlers} />
    </div>
  );
}
