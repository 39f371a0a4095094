/** What the user is looking at: the filter, the order and the open file. */

import { batch, computed, signal } from "@preact/signals";
import type { Filter, Pick, ReportedFinding, Sort } from "batchlens";
import { audit, report } from "./audit.ts";

/** A set of files that came from elsewhere on the page. */
type Selection = { title: string } & ({ check: string } | { paths: string[] });

export const search = signal("");
export const picks = signal<Pick[]>([]);
export const selection = signal<Selection | undefined>(undefined);
export const sort = signal<Sort>({ by: "severity" });
/** `position` is the file's place in the grid, when it was opened from there. */
export const openFile = signal<{ path: string; position?: number } | undefined>(undefined);

export const SETUP_TABS = ["Pipeline", "Script", "Traceback"] as const;
export const setupTab = signal<(typeof SETUP_TABS)[number]>("Pipeline");

export const FILES_SECTION = "files";
export const VERDICT_SECTION = "verdict";

/** A finding's place and title change as results fill in, so it is followed by its check. */
const selectedFinding = computed(() => {
  const selected = selection.value;
  if (!selected || !("check" in selected)) return undefined;
  const findings = report.value?.findings ?? [];
  const same = findings.findIndex(({ check, title }) => check === selected.check && title === selected.title);
  const index = same >= 0 ? same : findings.findIndex(({ check }) => check === selected.check);
  return index >= 0 ? index : undefined;
});

/** Names the selection while it still selects something. */
export const selectionTitle = computed(() => {
  if (selectedFinding.value !== undefined) return report.value?.findings[selectedFinding.value]?.title;
  return selection.value && "paths" in selection.value ? selection.value.title : undefined;
});

export const filter = computed<Filter>(() => ({
  search: search.value,
  picks: picks.value,
  finding: selectedFinding.value,
  paths: selection.value && "paths" in selection.value ? selection.value.paths : undefined,
}));

export const isPicked = (chart: string, bar: string): boolean =>
  picks.value.some((pick) => pick.chart === chart && pick.bar === bar);

export function togglePick(chart: string, bar: string): void {
  const others = picks.value.filter((pick) => pick.chart !== chart || pick.bar !== bar);
  picks.value = isPicked(chart, bar) ? others : [...others, { chart, bar }];
}

export function clearFilter(): void {
  batch(() => {
    search.value = "";
    picks.value = [];
    selection.value = undefined;
  });
}

export function goToFiles(): void {
  const section = document.getElementById(FILES_SECTION);
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

/** On a narrow screen the controls lie far below the verdict that they change. */
export function revealVerdict(): void {
  const section = document.getElementById(VERDICT_SECTION);
  if (section && section.getBoundingClientRect().top < 0) section.scrollIntoView();
}

function show(selected: Selection): void {
  batch(() => {
    clearFilter();
    selection.value = selected;
  });
  goToFiles();
}

export const showFinding = ({ check, title }: ReportedFinding): void => show({ check, title });
export const showPaths = (title: string, paths: string[]): void => show({ title, paths });

audit.subscribe(() => {
  clearFilter();
  sort.value = { by: "severity" };
  openFile.value = undefined;
});
