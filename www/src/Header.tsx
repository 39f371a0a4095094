import type { JSX } from "preact";
import { Badge } from "./common/Badge.tsx";
import { IconButton } from "./common/Icon.tsx";
import { ExportMenu } from "./results/ExportMenu.tsx";
import { audit, report, scan, staleness } from "./state/audit.ts";
import { FILES_SECTION, VERDICT_SECTION } from "./state/browsing.ts";
import { startOver } from "./state/opening.ts";
import { dark, toggleTheme } from "./state/theme.ts";

export function Header(): JSX.Element {
  return (
    <header class="masthead">
      <span class="wordmark">
        <svg viewBox="0 0 18 18" aria-hidden="true">
          <path d="M0 0h8v8H0zM0 10h8v8H0zM10 10h8v8h-8z" />
          <circle class="odd" cx="14" cy="4" r="4.3" />
        </svg>
        <span>batchlens</span>
      </span>
      {audit.value && <span class="dataset-name">{audit.value.name}</span>}
      {report.value &&
        scan.value === "finished" &&
        (staleness.value ? (
          <span class="badge" data-tone="unknown">
            Out of date
          </span>
        ) : (
          <Badge tone={report.value.verdict} />
        ))}
      {report.value && (
        <nav class="sections" aria-label="Sections">
          <a href={`#${VERDICT_SECTION}`}>Verdict</a>
          <a href={`#${FILES_SECTION}`}>Files and charts</a>
        </nav>
      )}
      <div class="masthead-actions">
        {scan.value === "finished" && (
          <>
            <button type="button" class="button quiet" onClick={startOver}>
              New audit
            </button>
            <ExportMenu />
          </>
        )}
        <IconButton
          icon={dark.value ? "sun" : "moon"}
          label={dark.value ? "Use the light theme" : "Use the dark theme"}
          onClick={toggleTheme}
        />
      </div>
    </header>
  );
}
