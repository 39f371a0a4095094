import type { Alternative, Failure, Report } from "batchlens";
import type { JSX } from "preact";
import { Badge } from "../common/Badge.tsx";
import { SourceLine } from "../common/Code.tsx";
import { Icon } from "../common/Icon.tsx";
import { number } from "../common/text.ts";
import { judged, scan, simulating, staleness } from "../state/audit.ts";
import { openFile, VERDICT_SECTION } from "../state/browsing.ts";
import { edit, undoFix } from "../state/edits.ts";
import { appliedFixes, inputs } from "../state/inputs.ts";
import { runProject, script, showFile } from "../state/project.ts";

const STALE_BECAUSE = {
  running: "Before your last change, which is being simulated",
  failed: "Before your last change, which could not be simulated",
  "not-run": "Before your last change, which has not been run",
};
const MOST_NAMED_FILES = 3;

export function Verdict({ report }: { report: Report }): JSX.Element {
  const { verdict, summary, failure, alternatives } = report;
  const [headline, ...cause] = summary.split(/(?<=\.) /);
  const { pipeline, code } = judged.value ?? {};
  const qualifier =
    scan.value === "running"
      ? "From the files read so far"
      : !pipeline && !code && "Assuming the usual ImageNet recipe";
  return (
    <section
      id={VERDICT_SECTION}
      class="verdict"
      tabIndex={-1}
      aria-label="Verdict"
      data-verdict={verdict}
      data-checked={report.checked}
      data-pending={report.files.pending}
      aria-busy={simulating.value}
      data-tone={staleness.value ? "unknown" : verdict}
    >
      <div aria-live="polite">
        <OutOfDate />
        {qualifier && <p class="qualifier">{qualifier}</p>}
        <h1>{headline}</h1>
        {cause.length > 0 && <p class="cause">{cause.join(" ")}</p>}
      </div>
      <ul class="subject" aria-label="What was judged">
        {report.subject.lines.map((line) => (
          <li key={line} class="hint">
            {line}
          </li>
        ))}
      </ul>
      {failure && <Exception failure={failure} />}
      <AppliedFixes />
      {alternatives.length > 0 && <Alternatives alternatives={alternatives} />}
    </section>
  );
}

function OutOfDate(): JSX.Element | null {
  const why = staleness.value;
  if (!why) return null;
  return (
    <div class="out-of-date">
      <p>
        <strong>Out of date.</strong> {STALE_BECAUSE[why]}:
      </p>
      {why !== "running" && inputs.value.uses === "script" && (
        <button type="button" class="button" onClick={() => void runProject()}>
          <Icon name="play" />
          Run the script
        </button>
      )}
    </div>
  );
}

function openInEditor(path: string): void {
  showFile(path);
  document.getElementById("tab-Script")?.focus();
}

function Exception({ failure: { type, message, line, files } }: { failure: Failure }): JSX.Element {
  return (
    <div class="exception">
      {line && <SourceLine line={line} />}
      {line && Object.hasOwn(script.value.files, line.file) && (
        <p class="at-fault">
          <button type="button" class="link" onClick={() => openInEditor(line.file)}>
            Show the line in {line.file}
          </button>
        </p>
      )}
      <pre>
        <strong>{type}:</strong> {message}
      </pre>
      {files.length > 0 && (
        <p class="at-fault">
          <span>Raised by</span>
          {files.slice(0, MOST_NAMED_FILES).map((path) => (
            <button key={path} type="button" class="link" onClick={() => (openFile.value = { path })}>
              {path}
            </button>
          ))}
          {files.length > MOST_NAMED_FILES && <span>and {number(files.length - MOST_NAMED_FILES)} more</span>}
        </p>
      )}
    </div>
  );
}

function AppliedFixes(): JSX.Element | null {
  if (appliedFixes.value.length === 0) return null;
  return (
    <div class="applied">
      <p>
        <strong>Applied: {appliedFixes.value.map(({ title }) => title).join("; ")}</strong>
        <span>Only the simulation has changed. Your own files and code are as they were.</span>
      </p>
      <button type="button" class="button" onClick={undoFix}>
        <Icon name="undo" />
        Undo
      </button>
    </div>
  );
}

function Alternatives({ alternatives }: { alternatives: Alternative[] }): JSX.Element {
  return (
    <div class="alternatives">
      <h2>With other common pipelines</h2>
      <ul>
        {alternatives.map(({ title, verdict, summary, pipeline }) => (
          <li key={title}>
            <Badge tone={verdict} />
            <p>
              <strong>{title}</strong> <span>{summary}</span>
            </p>
            <button
              type="button"
              class="button"
              aria-label={`Try: ${title}`}
              onClick={() => edit({ pipeline, uses: "pipeline" })}
            >
              Try
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
