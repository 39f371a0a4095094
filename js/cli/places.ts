// Where a path really leads, and the places on disk that a dataset takes up.

import { readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { errorCode, InputError } from "../errors.ts";
import { decodeName, systemPath } from "../node/names.ts";

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Where a write to `path` would land: every link is followed, even one that leads to nothing yet. */
export function realPath(path: string): string {
  try {
    // The native one takes `link/..` as the system does, and not by its spelling.
    return decodeName(realpathSync.native(systemPath(path), "buffer"));
  } catch (error) {
    if (errorCode(error) !== "ENOENT" || dirname(path) === path) throw error;
  }
  const folder = realPath(dirname(path));
  const target = attempt(() => decodeName(readlinkSync(systemPath(join(folder, basename(path))), "buffer")));
  if (target === undefined) return join(folder, basename(path));
  return realPath(isAbsolute(target) ? target : `${folder}${sep}${target}`);
}

/** A folder or archive, with whatever the links in it lead to. */
export class Territory {
  readonly name: string;
  #places: Set<string> | undefined;

  constructor(name: string) {
    this.name = name;
  }

  /** Throws if the real path `target` is part of the dataset, or would become so. */
  refuse(target: string, asNamed: string): void {
    const places = (this.#places ??= this.#survey());
    for (let above = target; ; above = dirname(above)) {
      if (places.has(above)) {
        throw new InputError(
          `${asNamed} is inside ${this.name}, or a link makes it so, and batchlens never changes a dataset. ` +
            "Write it elsewhere.",
        );
      }
      if (dirname(above) === above) return;
    }
  }

  #survey(): Set<string> {
    const places = new Set<string>();
    const pending: string[] = [];
    const visited = new Set<string>();
    const follow = (link: string): void => {
      const place = attempt(() => realPath(link));
      if (place === undefined) return;
      places.add(place);
      if (attempt(() => statSync(systemPath(place)).isDirectory())) pending.push(place);
    };
    follow(this.name);
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      if (visited.has(folder)) continue;
      visited.add(folder);
      const onDisk = systemPath(folder);
      for (const entry of attempt(() => readdirSync(onDisk, { withFileTypes: true, encoding: "buffer" })) ?? []) {
        if (entry.isSymbolicLink()) follow(join(folder, decodeName(entry.name)));
        else if (entry.isDirectory()) pending.push(join(folder, decodeName(entry.name)));
      }
    }
    return places;
  }
}
