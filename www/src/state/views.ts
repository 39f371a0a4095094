import type { View, ViewQuery } from "batchlens";
import { useLatest, type Answer } from "../common/useLatest.ts";
import { audit, report } from "./audit.ts";

type ViewOf<Kind> = Extract<View, { kind: Kind }>;

export const view = <Query extends ViewQuery>(query: Query): Promise<ViewOf<Query["kind"]>> =>
  audit.value!.view(query) as Promise<ViewOf<Query["kind"]>>;

/** The answer to a query, asked again when one of its fields or the report changes. */
export function useView<Query extends ViewQuery>(query: Query): Answer<ViewOf<Query["kind"]>> {
  return useLatest(() => view(query), [report.value, ...Object.values(query)]);
}
