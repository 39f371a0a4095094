import type { ScoreChart, Thresholds } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { number, percent } from "../common/text.ts";
import { sort } from "../state/browsing.ts";
import { edit } from "../state/edits.ts";
import { inputs } from "../state/inputs.ts";

/** Less alike than this, unrelated pictures match. */
const LEAST_LIKENESS = 0.9;

export function Quality({ scores, nearDuplicate }: { scores: ScoreChart[]; nearDuplicate: number }): JSX.Element {
  return (
    <div class="quality" role="group" aria-labelledby="quality-title">
      <h3 id="quality-title">Quality</h3>
      <p class="hint">A picture is flagged when it scores under the threshold. Pick a name to see the worst first.</p>
      <div class="quality-measures">
        {scores.map((chart) => (
          <Measure key={chart.measure} chart={chart} />
        ))}
        <Likeness settled={nearDuplicate} />
      </div>
    </div>
  );
}

/** A slider's props. Its value follows the hand, and is simulated when the hand lets go. */
function useThreshold(name: keyof Thresholds, settled: number) {
  const [value, setValue] = useState(settled);
  useEffect(() => setValue(settled), [settled]);
  type Slid = { currentTarget: HTMLInputElement };
  return {
    value,
    onInput: ({ currentTarget }: Slid): void => setValue(currentTarget.valueAsNumber),
    onChange({ currentTarget }: Slid): void {
      edit({ thresholds: { ...inputs.value.thresholds, [name]: currentTarget.valueAsNumber } });
    },
  };
}

function Measure({ chart }: { chart: ScoreChart }): JSX.Element {
  const { measure, title, flagged, counts } = chart;
  const slider = useThreshold(measure, chart.threshold);
  const { by } = sort.value;
  const isSorted = typeof by === "object" && by.score === measure;
  const tallest = Math.log1p(Math.max(...counts));
  return (
    <div class="measure" data-measure={measure}>
      <button
        type="button"
        class="link"
        aria-pressed={isSorted}
        onClick={() => (sort.value = { by: isSorted ? "severity" : { score: measure } })}
      >
        {title}
      </button>
      <span class="figures">
        {number(flagged)} under {slider.value.toFixed(2)}
      </span>
      <div class="score-bins" aria-hidden="true">
        {counts.map((count, bin) => (
          <span
            key={bin}
            data-flagged={(bin + 0.5) / counts.length < slider.value}
            style={{ height: percent(Math.log1p(count) / tallest), minHeight: count > 0 ? "3px" : "0" }}
          />
        ))}
      </div>
      <input type="range" min={0} max={1} step={0.01} aria-label={`Threshold for ${title}`} {...slider} />
    </div>
  );
}

function Likeness({ settled }: { settled: number }): JSX.Element {
  const slider = useThreshold("near_duplicate", settled);
  return (
    <div class="measure">
      <span>Near duplicates</span>
      <span class="figures">{slider.value.toFixed(3)} alike</span>
      <div class="score-bins" />
      <input
        type="range"
        min={LEAST_LIKENESS}
        max={1}
        step={0.005}
        aria-label="Likeness of near duplicates"
        {...slider}
      />
    </div>
  );
}
