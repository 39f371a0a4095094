import type { JSX } from "preact";
import { FILES_SECTION, filter } from "../state/browsing.ts";
import { useView } from "../state/views.ts";
import { BarChart } from "./BarChart.tsx";
import { Grid } from "./Grid.tsx";
import { Quality } from "./Quality.tsx";
import { ScatterChart } from "./ScatterChart.tsx";
import { ActiveFilters, Toolbar } from "./Toolbar.tsx";

export function Explorer(): JSX.Element {
  const { value, stale } = useView({ kind: "charts", filter: filter.value });
  const { charts = [], scatter, scores = [] } = value ?? {};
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
        {value && scores.length > 0 && <Quality scores={scores} nearDuplicate={value.near_duplicate} />}
      </div>
    </section>
  );
}
