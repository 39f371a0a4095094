import type { JSX } from "preact";
import { Badge } from "./common/Badge.tsx";
import { IconButton } from "./common/Icon.tsx";
import { ExportMenu } from "./results/ExportMenu.tsx";
import { audit, report, scan, simulationProblem } from "./state/audit.ts";
import { startOver } from "./state/opening.ts";
import { dark, toggleTheme } from "./state/theme.ts";

export function Header(): JSX.Element {
  return (
    <header class="masthead">
      <span class="wordmark">
        <svg viewBox="0 0 22 16" aria-hidden="true">
          <path d="M0 6h6v10H0zM16 6h6v10h-6z" />
          <path class="odd" d="M8 0h6v16H8z" />
        </svg>
        <span>batchlens</span>
      </span>
      {audit.value && <span class="dataset-name">{audit.value.name}</span>}
      {report.value && scan.value === "finished" && !simulationProblem.value && <Badge tone={report.value.verdict} />}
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
