/** The file view has an entry in the browser's history, so that Back closes it. */

import { effect } from "@preact/signals";
import { openFile } from "./browsing.ts";

const FILE_VIEW = "file-view";

export function closeFileOnBack(): void {
  /** Whether the page's own step back is under way. */
  let leaving = false;

  function keepInStep(): void {
    const isOpen = openFile.value !== undefined;
    if (leaving || isOpen === (history.state === FILE_VIEW)) return;
    leaving = !isOpen;
    if (isOpen) history.pushState(FILE_VIEW, "");
    else history.back();
  }

  addEventListener("popstate", () => {
    if (!leaving) openFile.value = undefined;
    leaving = false;
    keepInStep();
  });
  effect(keepInStep);
}
