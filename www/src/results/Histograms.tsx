import type { Chart } from "batchlens";
import type { JSX } from "preact";
import { BarChart } from "../files/BarChart.tsx";
import { goToFiles } from "../state/browsing.ts";

const HEADLINE_CHARTS = ["channels", "size", "format"];
const FEW_BARS = { first: 2, last: 1 };

/** The three charts that explain most verdicts. The rest stand beside the grid. */
export function Histograms({ charts }: { charts: Chart[] }): JSX.Element | null {
  const shown = HEADLINE_CHARTS.flatMap((wanted) => charts.filter(({ id }) => id === wanted));
  if (shown.length === 0) return null;
  return (
    <section class="card histograms" aria-labelledby="histograms-title">
      <h2 id="histograms-title">Histograms</h2>
      {shown.map((chart) => (
        <BarChart key={chart.id} chart={chart} shown={FEW_BARS} onPick={goToFiles} />
      ))}
    </section>
  );
}
