// The `System` of src/cli/host.rs, which says what each method is for.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { EntryKind, Stat } from "../generated/tools.js";
import { decodeName, systemPath } from "../node/names.ts";
import { tell } from "./terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];
const MOST_REMOVALS = 20;

const nameOf = (path: Buffer): string => decodeName(path).replaceAll(sep, "/");

function kindOf(entry: Pick<fs.Dirent, "isFile" | "isDirectory" | "isSymbolicLink" | "isCharacterDevice">): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  if (entry.isSymbolicLink()) return "link";
  return entry.isCharacterDevice() ? "device" : "pipe";
}

export const system = {
  stat(path: string): Stat {
    const stats = path === "-" ? fs.fstatSync(1, { bigint: true }) : fs.statSync(systemPath(path), { bigint: true });
    return {
      kind: kindOf(stats),
      identity: `${stats.dev}:${stats.ino}`,
      size: Number(stats.size),
      changed: Number(stats.ctimeMs),
    };
  },
  // The native one takes `link/..` as the system does, and not by its spelling.
  realPath: (path: string): string => nameOf(fs.realpathSync.native(systemPath(path), "buffer")),
  readLink: (path: string): string => nameOf(fs.readlinkSync(systemPath(path), "buffer")),
  waysOn: (folder: string): [string, EntryKind][] =>
    fs
      .readdirSync(systemPath(folder), { withFileTypes: true, encoding: "buffer" })
      .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
      .map((entry) => [decodeName(entry.name), kindOf(entry)]),
  namesIn: (folder: string): string[] => fs.readdirSync(systemPath(folder)),
  checkWritable: (folder: string): void => fs.accessSync(systemPath(folder), fs.constants.W_OK),
  read: (path: string): Uint8Array => fs.readFileSync(path === "-" ? 0 : systemPath(path)),
  makeFolders: (path: string): void => void fs.mkdirSync(systemPath(path), { recursive: true }),
  write: (path: string, bytes: Uint8Array): void => fs.writeFileSync(systemPath(path), bytes),
  writeNew(path: string, bytes: Uint8Array, replacing: string | undefined): void {
    const old = replacing === undefined ? undefined : fs.statSync(systemPath(replacing), { throwIfNoEntry: false });
    const file = fs.openSync(systemPath(path), "wx", old?.mode);
    try {
      fs.writeFileSync(file, bytes);
      if (replacing !== undefined) fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  },
  appendPrivate: (path: string, bytes: Uint8Array): void => fs.appendFileSync(systemPath(path), bytes, { mode: 0o600 }),
  rename: (from: string, to: string): void => fs.renameSync(systemPath(from), systemPath(to)),
  remove(path: string): void {
    // Copies that were begun may land meanwhile, and Node's own retries do not list a folder again.
    for (let tries = 1; ; tries++) {
      try {
        return fs.rmSync(systemPath(path), { recursive: true, force: true, maxRetries: 1 });
      } catch (error) {
        if (tries === MOST_REMOVALS) throw error;
      }
    }
  },
  discardOnSignal(path: string | undefined): void {
    for (const signal of SIGNALS) {
      process.removeAllListeners(signal);
      if (path === undefined) continue;
      process.once(signal, () => {
        system.remove(path);
        process.kill(process.pid, signal);
      });
    }
  },
  variable: (name: string): string | undefined => process.env[name],
  home: homedir,
  coreFile: (): string => fileURLToPath(new URL("./core.wasm", import.meta.url)),
  hasBackslashes: (): boolean => sep === "\\",
  unique: (): string => crypto.randomUUID().slice(0, 8),
  outputIsTerminal: (): boolean => process.stdout.isTTY === true,
  tell,
};
