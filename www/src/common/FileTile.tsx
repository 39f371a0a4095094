import type { ComponentChildren, JSX } from "preact";
import { openFile } from "../state/browsing.ts";
import { Thumbnail } from "./Picture.tsx";
import { baseName, number } from "./text.ts";

interface TileProps {
  path: string;
  caption?: ComponentChildren;
  /** Colours the tile, and says why. */
  mark?: { tone: string; label: string };
  /** Its place in the grid. */
  position?: number;
  tabIndex?: number;
  style?: Record<string, string>;
}

/** A thumbnail that opens the file view. */
export function FileTile({ path, caption, mark, position, tabIndex, style }: TileProps): JSX.Element {
  return (
    <button
      type="button"
      class="tile"
      data-tone={mark?.tone}
      data-position={position}
      title={path}
      tabIndex={tabIndex}
      style={style}
      onClick={() => (openFile.value = { path, position })}
    >
      <Thumbnail path={path} />
      <span class="tile-name">{baseName(path)}</span>
      {caption && <span class="tile-caption">{caption}</span>}
      {mark && <span class="tile-mark">{mark.label}</span>}
    </button>
  );
}

const MOST_IN_A_ROW = 6;

interface RowProps {
  paths: string[];
  caption?(path: string): string | undefined;
  onShowAll(): void;
}

/** The first few of some files, and a way to see them all in the grid. */
export function FileRow({ paths, caption, onShowAll }: RowProps): JSX.Element | null {
  if (paths.length === 0) return null;
  return (
    <div class="tile-row">
      {paths.slice(0, MOST_IN_A_ROW).map((path) => (
        <FileTile key={path} path={path} caption={caption?.(path)} />
      ))}
      <button type="button" class="tile-more" onClick={onShowAll}>
        {paths.length > MOST_IN_A_ROW ? `Show all ${number(paths.length)}` : "Show in grid"}
      </button>
    </div>
  );
}
