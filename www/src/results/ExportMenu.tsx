import type { ExportKind } from "batchlens";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { download } from "../common/files.ts";
import { Icon } from "../common/Icon.tsx";
import { messageOf } from "../common/text.ts";
import { audit, outOfDate } from "../state/audit.ts";
import { CleanCopy } from "./CleanCopy.tsx";

const EXPORTS: Record<ExportKind, string> = {
  "manifest.csv": "Every sample, with keep or the reason not to",
  "manifest.jsonl": "The same, as JSON Lines",
  "files.jsonl": "Every file, with its findings and scores",
  "dataset.py": "A PyTorch Dataset of the kept samples",
  "pipeline.json": "The pipeline, for the command line",
  "report.html": "The report with its pictures, to share",
  "report.json": "The report, for programs",
};

export function ExportMenu(): JSX.Element {
  const menu = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [cleaning, setCleaning] = useState(false);

  async function save(kind: ExportKind): Promise<void> {
    setProblem(undefined);
    try {
      download(kind, await audit.value!.export(kind));
      menu.current?.hidePopover();
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <>
      <button type="button" class="button" popovertarget="exports">
        <Icon name="download" />
        Export
      </button>
      <div ref={menu} id="exports" class="menu" popover="auto">
        <button type="button" disabled={outOfDate.value} onClick={() => setCleaning(true)}>
          <strong>A clean copy</strong> <span class="hint">The dataset without its faults, as a zip</span>
        </button>
        {Object.entries(EXPORTS).map(([kind, purpose]) => (
          <button key={kind} type="button" disabled={outOfDate.value} onClick={() => void save(kind as ExportKind)}>
            <strong>{kind}</strong> <span class="hint">{purpose}</span>
          </button>
        ))}
        {outOfDate.value && <p class="problem">The verdict is out of date. Run or mend your last change first.</p>}
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
      </div>
      {cleaning && <CleanCopy onClose={() => setCleaning(false)} />}
    </>
  );
}
