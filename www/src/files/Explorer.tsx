import type { Charts } from "batchlens";
import type { JSX } from "preact";
import { FILES_SECTION } from "../state/browsing.ts";
import { BarChart } from "./BarChart.tsx";
import { Grid } from "./Grid.tsx";
import { Quality } from "./Quality.tsx";
import { ScatterChart } from "./ScatterChart.tsx";
import { ActiveFilters, Toolbar } from "./Toolbar.tsx";

export function Explorer({ charted, stale }: { charted: Charts | undefined; stale: boolean }): JSX.Element {
  const { charts = [], scatter, scores = [] } = charted ?? {};
  return (
    <section id={FILES_SECTION} class="explorer" tabIndex={-1} aria-labelledby="files-title">
      <h2 id="files-title" class="section-title">
        Files <span>Pick a bar to filter the pictures. Red marks files at fault in a crash.</span>
      </h2>
      <div class="card browser">
        <Toolbar scores={scores} />
        <ActiveFilters charts={charts} />
        <Grid />
      </div>
      <div class="card charts" aria-busy={stale}>
        <div class="chart-columns">
          {charts.map((chart) => (
            <BarChart key={chart.id} chart={chart} />
          ))}
          {scatter && <ScatterChart scatter={scatter} />}
        </div>
        {charted && scores.length > 0 && <Quality scores={scores} nearDuplicate={charted.near_duplicate} />}
      </div>
    </section>
  );
}
