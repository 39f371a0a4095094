import type { Bar, Chart } from "batchlens";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { number, percent } from "../common/text.ts";
import { isPicked, togglePick } from "../state/browsing.ts";

interface Props {
  chart: Chart;
  /** A long chart is folded in the middle, since its rarest bars matter as much as its commonest. */
  shown?: { first: number; last: number };
  onPick?(): void;
}

const MANY_BARS = { first: 5, last: 3 };

export function BarChart({ chart: { id, title, bars }, shown = MANY_BARS, onPick }: Props): JSX.Element {
  const [unfolded, setUnfolded] = useState(false);
  const largest = Math.max(...bars.map(({ count }) => count));
  const foldable = bars.length - shown.first - shown.last;
  const row = (bar: Bar): JSX.Element => (
    <BarRow key={bar.label} chart={id} bar={bar} largest={largest} onPick={onPick} />
  );
  return (
    <div class="chart" role="group" aria-label={title} data-chart={id}>
      <h3>{title}</h3>
      {foldable < 2 ? (
        bars.map(row)
      ) : (
        <>
          {bars.slice(0, shown.first).map(row)}
          <button type="button" class="fold" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Show fewer" : `Show ${number(foldable)} more`}
          </button>
          {bars.slice(unfolded ? shown.first : -shown.last).map(row)}
        </>
      )}
    </div>
  );
}

function BarRow({
  chart,
  bar,
  largest,
  onPick,
}: { chart: string; bar: Bar; largest: number } & Pick<Props, "onPick">): JSX.Element {
  const { label, count, matching, crashing } = bar;
  const length = (part: string, value: number): JSX.Element | false =>
    value > 0 && <span class={part} style={{ width: percent(value / largest) }} />;
  return (
    <button
      type="button"
      class="bar"
      aria-pressed={isPicked(chart, label)}
      data-empty={matching === 0}
      title={crashing > 0 ? `${label}: ${number(crashing)} at fault in a crash` : label}
      onClick={() => {
        togglePick(chart, label);
        if (isPicked(chart, label)) onPick?.();
      }}
    >
      <span class="bar-label">{label}</span>{" "}
      <span class="bar-count">
        {number(matching)}
        {matching !== count && <span> of {number(count)}</span>}
      </span>
      <span class="bar-track">
        {length("all", count)}
        {length("matching", matching)}
        {length("crashing", crashing)}
      </span>
    </button>
  );
}
