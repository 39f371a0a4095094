import type { Scatter } from "batchlens";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../common/text.ts";
import { isPicked, togglePick } from "../state/browsing.ts";

const PLOT = { left: 36, top: 8, side: 160 };
/** One picture alone still has a dot that can be seen and hit. */
const RADIUS = { least: 3, most: 8 };

const across = (share: number): number => PLOT.left + share * PLOT.side;
const upward = (share: number): number => PLOT.top + (1 - share) * PLOT.side;

export function ScatterChart({ scatter: { id, title, ticks, dots } }: { scatter: Scatter }): JSX.Element {
  const [chosen, setFocused] = useState(0);
  const focused = Math.min(chosen, dots.length - 1);
  const largest = Math.max(...dots.map(({ bar }) => bar.count));
  const radius = (files: number): number =>
    RADIUS.least + (RADIUS.most - RADIUS.least) * Math.sqrt((files - 1) / largest);

  function onKeyDown(event: KeyboardEvent & { currentTarget: SVGElement }): void {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (step) event.currentTarget.querySelectorAll("circle")[focused + step]?.focus();
    else if (event.key === "Enter" || event.key === " ") togglePick(id, dots[focused]!.bar.label);
    else return;
    event.preventDefault();
  }

  return (
    <div class="chart" data-chart={id}>
      <h3>{title}</h3>
      <svg class="scatter" viewBox="0 0 212 188" role="group" aria-label={title} onKeyDown={onKeyDown}>
        <g aria-hidden="true">
          <path class="diagonal" d={`M${across(0)} ${upward(0)}L${across(1)} ${upward(1)}`} />
          {ticks.map(({ at, label }) => (
            <g key={label}>
              <path d={`M${across(at)} ${upward(0)}V${upward(1)}M${across(0)} ${upward(at)}H${across(1)}`} />
              <text x={across(at)} y={upward(0) + 15} text-anchor="middle">
                {label}
              </text>
              <text x={across(0) - 6} y={upward(at) + 3} text-anchor="end">
                {label}
              </text>
            </g>
          ))}
        </g>
        {/* Keyed by place, since labels change all through a scan and new elements are slow. */}
        {dots.map(({ x, y, bar }, index) => (
          <circle
            key={index}
            cx={across(x)}
            cy={upward(y)}
            r={radius(bar.count)}
            role="button"
            tabindex={index === focused ? 0 : -1}
            aria-pressed={isPicked(id, bar.label)}
            data-empty={bar.matching === 0}
            data-crashing={bar.crashing > 0 && bar.crashing === bar.matching}
            onFocus={() => setFocused(index)}
            onClick={() => togglePick(id, bar.label)}
          >
            <title>{`${bar.label}: ${count(bar.count, "picture")}`}</title>
          </circle>
        ))}
      </svg>
    </div>
  );
}
