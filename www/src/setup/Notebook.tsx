import type { JSX } from "preact";
import { Icon } from "../common/Icon.tsx";
import { isRecord, parseRecord } from "../common/json.ts";

interface Place {
  /** Among the code cells, from 1. */
  cell: number;
  lines: string[];
  index: number;
}

/** A report's line numbers count through the code cells, each without its closing blank lines. */
function locate(notebook: string, line: number): Place | undefined {
  const cells = parseRecord(notebook)?.cells;
  const code = Array.isArray(cells) ? cells.filter(isRecord).filter((cell) => cell.cell_type === "code") : [];
  let index = line - 1;
  for (const [before, { source }] of code.entries()) {
    const lines = [source].flat().join("").replace(/\n+$/, "").split("\n");
    if (index < lines.length) return { cell: before + 1, lines, index };
    index -= lines.length;
  }
  return undefined;
}

interface Props {
  path: string;
  text: string;
  failingLine: number | undefined;
}

export function Notebook({ path, text, failingLine }: Props): JSX.Element {
  const place = failingLine ? locate(text, failingLine) : undefined;
  return (
    <div class="notebook">
      <Icon name="file" /> {path}
      <span class="hint">
        {place ? `Code cell ${place.cell}, line ${place.index + 1}` : "Its code cells are run in order."}
      </span>
      {place && (
        <pre>
          {place.lines.map((line, index) => (
            <span key={index} class={index === place.index ? "failing-line" : undefined}>
              {line}
              {"\n"}
            </span>
          ))}
        </pre>
      )}
    </div>
  );
}
