// The files that one command writes. None replaces an input, a part of the dataset, or the user's own work.

import { accessSync, constants, existsSync, fstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { InputError } from "../errors.ts";
import { failure } from "./files.ts";
import { realPath, Territory } from "./places.ts";
import { digest, lastWritten, noteWritten } from "./receipts.ts";
import { write } from "./terminal.ts";

export interface Output {
  /** As the user named it. */
  name: string;
  isStandardOutput: boolean;
  write(bytes: Uint8Array): Promise<void>;
}

const isSame = (one: Stats, other: Stats | undefined): boolean => one.dev === other?.dev && one.ino === other.ino;
const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

export class Outputs {
  readonly #inputs: string[];
  readonly #force: boolean;
  readonly #datasets: Territory[] = [];
  /** Their names, by their real paths. */
  readonly #claimed = new Map<string, string>();

  constructor(inputs: (string | undefined)[], force = false) {
    this.#inputs = inputs.filter((input): input is string => input !== undefined && input !== "-");
    this.#force = force;
  }

  /** Keeps every output, claimed already or later, out of a dataset. */
  protect(dataset: string): void {
    const territory = new Territory(dataset);
    this.#datasets.push(territory);
    for (const [target, name] of this.#claimed) territory.refuse(target, name);
  }

  /** Fails now, and not after a long scan. `isOurs` knows an earlier file of this kind by its contents. */
  claim(name: string, isOurs: (bytes: Uint8Array) => boolean = () => false): Output {
    return explaining(name, () => {
      const stats = name === "-" ? undefined : statOf(name);
      if (stats?.isDirectory() || name.endsWith(sep)) throw new InputError(`Cannot write ${name}: it is a folder.`);
      const isDevice = stats !== undefined && !stats.isFile();
      if (name === "-" || (stats && !stats.isCharacterDevice() && isSame(stats, fstatSync(1)))) {
        this.#reserve("-", "standard output");
        return { name, isStandardOutput: true, write };
      }
      if (isDevice) return { name, isStandardOutput: false, write: (bytes) => writeTo(name, writeFile(name, bytes)) };
      const target = this.claimPlace(name);
      const check = (): void => this.#checkReplaceable(target, name, isOurs);
      check();
      return { name, isStandardOutput: false, write: (bytes) => writeTo(name, replace(target, bytes, check)) };
    });
  }

  /** The real path of a file or folder that may be made. */
  claimPlace(name: string): string {
    return explaining(name, () => {
      const target = realPath(name);
      for (const territory of this.#datasets) territory.refuse(target, name);
      const stats = statOf(target);
      if (stats && this.#inputs.some((input) => isSame(stats, statOf(input)))) {
        throw new InputError(`${name} is an input of this run, and is never written to. Choose another name.`);
      }
      this.#reserve(target, name);
      let folder = dirname(target);
      while (!existsSync(folder)) folder = dirname(folder);
      accessSync(folder, constants.W_OK);
      return target;
    });
  }

  #reserve(target: string, name: string): void {
    for (const [other, otherName] of this.#claimed) {
      if (other === target) throw new InputError(`Two outputs would go to ${name}. Give each its own file.`);
      if (target.startsWith(other + sep) || other.startsWith(target + sep)) {
        throw new InputError(`${name} and ${otherName} would lie one inside the other. Keep them apart.`);
      }
    }
    this.#claimed.set(target, name);
  }

  #checkReplaceable(target: string, name: string, isOurs: (bytes: Uint8Array) => boolean): void {
    if (this.#force || !statOf(target)?.size) return;
    const [present, written] = [readFileSync(target), lastWritten(target)];
    if (written === digest(present) || isOurs(present)) return;
    const why = written ? "has been edited since batchlens wrote it" : "exists, and is not known to be batchlens's own";
    throw new InputError(`${name} ${why}. Choose another name, or replace it with --force.`);
  }
}

function explaining<Value>(name: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw failure("write", name, error);
  }
}

function writeTo(name: string, writing: Promise<void>): Promise<void> {
  return writing.catch((error: unknown) => Promise.reject(failure("write", name, error)));
}

/** Leaves either the old file or the whole new one. `check` runs again last, since a scan may have taken hours. */
async function replace(target: string, bytes: Uint8Array, check: () => void): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const partial = `${dirname(target)}${sep}.batchlens-${crypto.randomUUID()}.partial`;
  try {
    const file = await open(partial, "wx", statOf(target)?.mode);
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    check();
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
  noteWritten(target, bytes);
}
