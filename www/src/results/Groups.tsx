import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FileTile } from "../common/FileTile.tsx";
import { IconButton } from "../common/Icon.tsx";
import { count, number } from "../common/text.ts";
import { showPaths } from "../state/browsing.ts";

const GROUPS_A_PAGE = 6;
const MOST_SIDE_BY_SIDE = 4;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Files that belong side by side, such as duplicates. */
export function Groups({ groups, onShowAll }: { groups: string[][]; onShowAll(): void }): JSX.Element {
  const [chosenPage, setPage] = useState(0);
  const lastPage = Math.ceil(groups.length / GROUPS_A_PAGE) - 1;
  const page = Math.min(chosenPage, lastPage);
  const first = page * GROUPS_A_PAGE;
  const shown = groups.slice(first, first + GROUPS_A_PAGE);
  return (
    <div>
      <ul class="groups">
        {shown.map((paths) => (
          <li key={paths[0]} class="tile-row">
            {paths.slice(0, MOST_SIDE_BY_SIDE).map((path) => (
              <FileTile key={path} path={path} caption={folderOf(path)} />
            ))}
            {paths.length > MOST_SIDE_BY_SIDE && (
              <button type="button" class="tile-more" onClick={() => showPaths(`Like ${paths[0]}`, paths)}>
                Show all {number(paths.length)}
              </button>
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <button type="button" class="link" onClick={onShowAll}>
          Show in grid
        </button>
        {lastPage > 0 && (
          <div class="pager">
            <IconButton icon="left" label="Earlier groups" disabled={page === 0} onClick={() => setPage(page - 1)} />
            <span class="figures">
              {number(first + 1)}–{number(first + shown.length)} of {count(groups.length, "group")}
            </span>
            <IconButton
              icon="right"
              label="Later groups"
              disabled={page === lastPage}
              onClick={() => setPage(page + 1)}
            />
          </div>
        )}
      </div>
    </div>
  );
}
