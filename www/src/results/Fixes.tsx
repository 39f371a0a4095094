import type { Fix, ReportedFinding } from "batchlens";
import type { JSX } from "preact";
import { Diff, Snippet } from "../common/Code.tsx";
import { download } from "../common/files.ts";
import { Icon } from "../common/Icon.tsx";
import { baseName } from "../common/text.ts";
import { outOfDate } from "../state/audit.ts";
import { VERDICT_SECTION } from "../state/browsing.ts";
import { applyFix, canApply } from "../state/edits.ts";

const saveList = (paths: string[]): void => download("leave-out.txt", new Blob(paths.map((path) => `${path}\n`)));

function Patch({ file, diff, text }: { file: string; diff: string; text: string }): JSX.Element {
  return (
    <div class="patch">
      <p>
        <code>{file}</code>
        <button
          type="button"
          class="link"
          disabled={outOfDate.value}
          onClick={() => download(baseName(file), new Blob([text]))}
        >
          Save the patched file
        </button>
      </p>
      <Diff text={diff} />
    </div>
  );
}

export function Fixes({ finding }: { finding: ReportedFinding }): JSX.Element | null {
  if (finding.fixes.length === 0) return null;
  const recommended = finding.severity === "advice" ? undefined : finding.fixes.find(canApply);

  function apply(fix: Fix): void {
    void applyFix(fix, finding);
    // The button is about to go with its finding, and the verdict is what changes.
    document.getElementById(VERDICT_SECTION)?.focus();
  }

  return (
    <ol class="fixes" aria-label="Fixes, least invasive first">
      {finding.fixes.map((fix) => (
        <li key={fix.title} class="fix">
          <div>
            <h4>{fix.title}</h4>
            {fix.checked && (
              <span class="checked" title="The simulation was run again with this fix, and the finding was gone.">
                <Icon name="check" />
                Checked
              </span>
            )}
            {fix.cost && <p>Cost: {fix.cost}</p>}
          </div>
          {canApply(fix) && (
            <button
              type="button"
              class={fix === recommended ? "button primary" : "button"}
              aria-label={`Apply: ${fix.title}`}
              disabled={outOfDate.value}
              onClick={() => apply(fix)}
            >
              Apply
            </button>
          )}
          {fix.name === "leave-out" && !canApply(fix) && (
            <button type="button" class="button" onClick={() => saveList(fix.files ?? finding.files)}>
              Save the list
            </button>
          )}
          {fix.change.kind === "script" ? <Patch {...fix.change} /> : fix.code && <Snippet text={fix.code} />}
        </li>
      ))}
    </ol>
  );
}
