import type { JSX } from "preact";
import { Explorer } from "../files/Explorer.tsx";
import { FileDialog } from "../files/FileDialog.tsx";
import { SetupPanel } from "../setup/SetupPanel.tsx";
import { report, scan } from "../state/audit.ts";
import { Batches } from "./Batches.tsx";
import { Coverage } from "./Coverage.tsx";
import { Findings } from "./Findings.tsx";
import { ScanProgress } from "./ScanProgress.tsx";
import { Verdict } from "./Verdict.tsx";

export function Results(): JSX.Element {
  const latest = report.value;
  return (
    <main class="results">
      {scan.value === "running" && <ScanProgress />}
      {latest && (
        <>
          <div class="outcome">
            <Verdict report={latest} />
            <Findings findings={latest.findings} />
            <Batches />
            <Coverage report={latest} />
          </div>
          <div class="setup-track">
            <SetupPanel report={latest} />
          </div>
          <Explorer />
          <FileDialog />
        </>
      )}
    </main>
  );
}
