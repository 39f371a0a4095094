import type { ExportKind } from "batchlens";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { download } from "../common/files.ts";
import { Icon } from "../common/Icon.tsx";
import { messageOf } from "../common/text.ts";
import { audit } from "../state/audit.ts";

const EXPORTS: Record<ExportKind, string> = {
  "manifest.csv": "Every file, with keep or the reason not to",
  "manifest.jsonl": "The same, as JSON Lines",
  "dataset.py": "A PyTorch Dataset that reads the manifest",
  "pipeline.json": "The pipeline, for the command line",
  "report.html": "The report as one page, to share",
  "report.json": "The report, for programs",
};

export function ExportMenu(): JSX.Element {
  const menu = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<string | undefined>(undefined);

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
        {Object.entries(EXPORTS).map(([kind, purpose]) => (
          <button key={kind} type="button" onClick={() => void save(kind as ExportKind)}>
            <strong>{kind}</strong> <span class="hint">{purpose}</span>
          </button>
        ))}
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
      </div>
    </>
  );
}
