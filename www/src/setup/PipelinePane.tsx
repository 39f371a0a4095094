import type { Report } from "batchlens";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FilePicker } from "../common/FilePicker.tsx";
import { download } from "../common/files.ts";
import { useLatest } from "../common/useLatest.ts";
import { simulation } from "../state/audit.ts";
import { edit, pipeline } from "../state/edits.ts";
import { view } from "../state/views.ts";
import { DatasetFields } from "./DatasetFields.tsx";
import { useDraft } from "./fields.tsx";
import { PipelineFields } from "./PipelineFields.tsx";

const pipelineJson = (): string => `${JSON.stringify(pipeline.value, null, 2)}\n`;

const editAsJson = (text: string): void => edit({ pipeline: text });

export function PipelinePane({ report }: { report: Report }): JSX.Element | null {
  const choices = useLatest(() => view({ kind: "choices" }), []).value;
  const [asJson, setAsJson] = useState(false);
  if (!choices) return null;

  if (simulation.value.code) {
    return (
      <>
        <div class="pane-body">
          <p class="hint">Your script decides how the files are read. The layout still names the classes and splits.</p>
          <button type="button" class="button" onClick={() => edit({ code: undefined, pipeline: undefined })}>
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
          onClick={() => download("pipeline.json", new Blob([pipelineJson()], { type: "application/json" }))}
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
  // Text stays as it was typed, so that a mistake in it can be mended.
  const own = simulation.value.pipeline;
  const settled = typeof own === "string" ? own : pipelineJson();
  return (
    <div class="pane-body">
      <textarea aria-label="Pipeline as JSON" rows={24} spellcheck={false} value={text ?? settled} {...handlers} />
    </div>
  );
}
