/** Takes one change back out of a value that has been edited since: a three-way merge. */

import { diffArrays } from "diff";
import { equal, isRecord } from "../common/json.ts";

/** A later edit has overwritten the change. */
export class Overwritten extends Error {}

/** Where each item of `base` is in `other`, if anywhere, and what `other` adds before it. */
function align<T>(
  base: T[],
  other: T[],
  name: (item: T) => unknown,
): { kept: Map<number, T>; added: Map<number, T[]> } {
  const [kept, added] = [new Map<number, T>(), new Map<number, T[]>()];
  let [inBase, inOther, gap] = [0, 0, 0];
  for (const part of diffArrays(base.map(name), other.map(name))) {
    if (part.removed) {
      inBase += part.count;
    } else if (part.added) {
      added.set(gap, [...(added.get(gap) ?? []), ...other.slice(inOther, (inOther += part.count))]);
    } else {
      for (let left = part.count; left > 0; left--) kept.set(inBase++, other[inOther++]!);
      gap = inBase;
    }
  }
  return { kept, added };
}

function revertList<T>(before: T[], after: T[], now: T[], name: (item: T) => unknown): T[] {
  const [old, edited] = [align(after, before, name), align(after, now, name)];
  const merged: T[] = [];
  let replacing = false;
  for (let index = 0; index <= after.length; index++) {
    replacing ||= edited.added.has(index);
    const [typed, restored] = [edited.added.get(index) ?? [], old.added.get(index) ?? []];
    // What the change removed may have been put back by hand.
    merged.push(...typed, ...(equal(typed.map(name), restored.map(name)) ? [] : restored));
    if (index === after.length) break;
    const [was, is] = [old.kept.get(index), edited.kept.get(index)];
    if (is !== undefined) replacing = false;
    // What the change brought in has been replaced, or put elsewhere.
    if (was === undefined && is === undefined && (replacing || old.added.has(index))) throw new Overwritten();
    if (was !== undefined && is !== undefined) merged.push(revert(was, after[index]!, is));
  }
  return merged;
}

const isSteps = (value: unknown): value is Record<string, unknown>[] => Array.isArray(value) && value.every(isRecord);

/** `now`, without the change from `before` to `after`. Objects merge by key, and transforms by their `op`. */
export function revert<T>(before: T, after: T, now: T): T {
  if (equal(before, after) || equal(before, now)) return now;
  if (equal(after, now)) return before;
  if (isSteps(after) && isSteps(now)) return revertList(isSteps(before) ? before : [], after, now, ({ op }) => op) as T;
  if (!isRecord(before) || !isRecord(after) || !isRecord(now)) throw new Overwritten();
  const keys = Object.keys({ ...now, ...before });
  const entries = keys.map((key) => [key, revert(before[key], after[key], now[key])] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
}

export function revertText(before: string, after: string, now: string): string {
  if (after === now) return before;
  const lines = (text: string): string[] => text.split(/\r?\n/);
  return revertList(lines(before), lines(after), lines(now), (line) => line).join("\n");
}
