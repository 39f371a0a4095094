/** A batch of three pictures, drawn with what goes wrong in it. */

import type { JSX } from "preact";

function Photo({ x, y = 14, width = 40, height = 32, odd = false }: PhotoProps): JSX.Element {
  const floor = y + height - 5;
  return (
    <g class={odd ? "odd" : undefined}>
      <rect x={x} y={y} width={width} height={height} rx="4" />
      <path
        d={`M${x + 5} ${floor}l${width * 0.22} -11 ${width * 0.17} 7 ${width * 0.12} -4L${x + width - 5} ${floor}`}
      />
      <circle cx={x + width - 10} cy={y + 9} r="2.5" />
    </g>
  );
}

interface PhotoProps {
  x: number;
  y?: number;
  width?: number;
  height?: number;
  odd?: boolean;
}

const between = (odd: JSX.Element): JSX.Element => (
  <>
    <Photo x={1} />
    {odd}
    <Photo x={101} />
  </>
);

const SKETCHES: Record<string, () => JSX.Element> = {
  folder: () => between(<Photo x={51} y={2} height={44} odd />),
  "alpha-channel": () =>
    between(
      <>
        <rect class="odd gap" x="55" y="8" width="40" height="32" rx="4" />
        <Photo x={48} odd />
      </>,
    ),
  "aspect-ratio": () => between(<Photo x={55} y={2} width={32} height={44} odd />),
  "not-an-image": () =>
    between(
      <g class="odd">
        <rect x="55" y="6" width="32" height="40" rx="4" />
        <path d="M62 17h18M62 24h18M62 31h11" />
      </g>,
    ),
  "last-batch": () => (
    <>
      <Photo x={1} odd />
      <rect class="gap" x="51" y="14" width="40" height="32" rx="4" />
      <rect class="gap" x="101" y="14" width="40" height="32" rx="4" />
    </>
  ),
  "blank-caption": () => (
    <>
      <Photo x={1} y={6} />
      <Photo x={51} y={6} odd />
      <Photo x={101} y={6} />
      <path d="M4 45h30M104 45h24" />
      <path class="odd gap" d="M54 45h34" />
    </>
  ),
};

export function Sketch({ id }: { id: string }): JSX.Element {
  return (
    <svg class="sketch" viewBox="0 0 142 48" aria-hidden="true">
      {SKETCHES[id]?.()}
    </svg>
  );
}
