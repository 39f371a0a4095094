// Listing an archive and reading its members, in a worker.

import { thread } from "#thread";
import { fileError } from "../errors.ts";
import { type ArchiveListing, ArchiveReader, listArchive } from "../generated/core.js";
import type { Store } from "../source.ts";
import type { Member } from "./index.ts";

/** The reader of a .tar.gz holds up to 11 MB of places to resume from. */
const MOST_READERS = 4;

/** By archive, the least recently used first. */
const readers = new Map<number, ArchiveReader>();

/** The member, or its first `length` bytes. The error's code is a phrase that says what is wrong with it. */
export function readMember(store: Store, member: Member, length = member.size): Uint8Array {
  try {
    return withRanges(store, (read) => readerOf(member.archive).read(member, length, read));
  } catch (error) {
    throw typeof error === "string" ? fileError(error) : error;
  }
}

export const archiveApi = {
  listArchive(name: string, store: Store): ArchiveListing {
    return withRanges(store, (read, size) => listArchive(name, size, read));
  },
};

function readerOf(archive: number): ArchiveReader {
  const reader = readers.get(archive) ?? new ArchiveReader();
  readers.delete(archive);
  readers.set(archive, reader);
  for (const [oldest, unused] of readers) {
    if (readers.size <= MOST_READERS) break;
    readers.delete(oldest);
    unused.free();
  }
  return reader;
}

function withRanges<Value>(
  store: Store,
  use: (read: (offset: number, length: number) => Uint8Array, size: number) => Value,
): Value {
  const file = thread.open(store);
  // A damaged header may point anywhere.
  const read = (offset: number, length: number): Uint8Array =>
    offset < file.size ? file.read(offset, Math.min(length, file.size - offset)) : new Uint8Array();
  try {
    return use(read, file.size);
  } finally {
    file.close();
  }
}
