// What the CLI has written, and where. A CSV has no room for a seal, so this is kept in the user's state folder.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const digest = (contents: string | Uint8Array): string => createHash("sha256").update(contents).digest("hex");

function receiptOf(target: string): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  return join(state, "batchlens", "written", digest(target));
}

/** The digest of what was last written at this real path. */
export function lastWritten(target: string): string | undefined {
  try {
    return readFileSync(receiptOf(target), "utf8");
  } catch {
    return undefined;
  }
}

export function noteWritten(target: string, bytes: Uint8Array): void {
  try {
    mkdirSync(dirname(receiptOf(target)), { recursive: true });
    writeFileSync(receiptOf(target), digest(bytes));
  } catch {
    // Without a receipt the file counts as the user's, which is the safe side.
  }
}
