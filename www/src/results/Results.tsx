import type { Report } from "batchlens";
import type { JSX } from "preact";
import { Explorer } from "../files/Explorer.tsx";
import { FileDialog } from "../files/FileDialog.tsx";
import { SetupPanel } from "../setup/SetupPanel.tsx";
import { report, scan } from "../state/audit.ts";
import { filter } from "../state/browsing.ts";
import { useView } from "../state/views.ts";
import { Batches } from "./Batches.tsx";
import { ChannelStats } from "./ChannelStats.tsx";
import { Coverage } from "./Coverage.tsx";
import { Findings } from "./Findings.tsx";
import { Histograms } from "./Histograms.tsx";
import { ScanProgress } from "./ScanProgress.tsx";
import { Verdict } from "./Verdict.tsx";

export function Results(): JSX.Element {
  return (
    <main class="results">
      {scan.value === "running" && <ScanProgress />}
      {report.value && <Sections latest={report.value} />}
    </main>
  );
}

function Sections({ latest }: { latest: Report }): JSX.Element {
  const { value: charted, stale } = useView({ kind: "charts", filter: filter.value });
  return (
    <>
      <div class="outcome">
        <Verdict report={latest} />
        <Histograms charts={charted?.charts ?? []} />
        <Findings findings={latest.findings} />
        <Batches />
        <ChannelStats stats={latest.channel_stats} />
        <Coverage report={latest} />
      </div>
      <div class="setup-track">
        <SetupPanel report={latest} />
      </div>
      <Explorer charted={charted} stale={stale} />
      <FileDialog />
    </>
  );
}
