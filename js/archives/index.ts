// Turns a listing of archives into a listing of their members.

import { errorCode, InputError } from "../errors.ts";
import type { ArchiveListing, ArchiveMember } from "../generated/core.js";
import type { Pool } from "../pool.ts";
import type { Location, Source } from "../source.ts";

export interface Member extends ArchiveMember {
  /** Tells a worker which of the audit's archives it is in. */
  archive: number;
}

/** Spares a large folder of loose files the trip to a worker. The core has the last word. */
const MAY_BE_ARCHIVE = /\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$/i;

/** The members of the source, if it is an archive or a folder of shards. Only paths in `share` are taken. */
export async function openArchives(
  source: Source,
  pool: Pool,
  share: (path: string) => boolean = () => true,
): Promise<Source | undefined> {
  if (!source.paths.some((path) => MAY_BE_ARCHIVE.test(path))) return undefined;
  const archives = new Set((await pool.call("callCore", "findArchives", [source.paths])) as Uint32Array);
  if (archives.size === 0) return undefined;
  return source.paths.length === 1 ? openLone(source, pool) : openShards(source, pool, archives, share);
}

async function openLone(source: Source, pool: Pool): Promise<Source> {
  const { paths, emptyFolders, wrapper, problems, locations } = await list(source, pool, 0);
  const name = source.root === "." ? source.paths[0]! : `${source.root.replace(/\/$/, "")}/${source.paths[0]}`;
  if (paths.length === 0) throw new InputError(`${name} is empty: it holds no files.`);
  const unwrap = (path: string): string => path.slice(wrapper.length);
  return {
    root: `${name}/${wrapper}`.slice(0, -1),
    paths: paths.map(unwrap),
    emptyFolders: emptyFolders.filter((path) => path.startsWith(wrapper)).map(unwrap),
    notes: problems,
    locate: (index) => locations[index]!,
  };
}

/** A shard's members are listed under its own path. One that cannot be read does not stop the rest. */
async function openShards(
  source: Source,
  pool: Pool,
  shards: Set<number>,
  share: (path: string) => boolean,
): Promise<Source> {
  const open = async (path: string, index: number): Promise<Part> => {
    if (!share(path)) return { paths: [], locations: [], problems: [] };
    if (!shards.has(index)) return { paths: [path], locations: [await source.locate(index)], problems: [] };
    try {
      const listed = await list(source, pool, index);
      return { ...listed, paths: listed.paths.map((member) => `${path}/${member}`) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { paths: [], locations: [], problems: [error.message] };
    }
  };
  const parts = await Promise.all(source.paths.map(open));
  const locations = parts.flatMap((part) => part.locations);
  return {
    root: source.root,
    paths: parts.flatMap((part) => part.paths),
    emptyFolders: source.emptyFolders,
    notes: [...source.notes, ...parts.flatMap((part) => part.problems)],
    locate: (index) => locations[index]!,
  };
}

interface Part {
  paths: string[];
  locations: Location[];
  problems: string[];
}

async function list(source: Source, pool: Pool, archive: number): Promise<ArchiveListing & Part> {
  const name = source.paths[archive]!;
  const unreadable = (code: string): Error =>
    new InputError(`${name} cannot be read: the system gave the error ${code}.`);
  const location = await source.locate(archive);
  if ("error" in location) throw unreadable(location.error);
  const { store } = location;
  const listing = await pool.call("listArchive", name, store).catch((error: unknown) => {
    const code = errorCode(error);
    throw code === undefined ? error : unreadable(code);
  });
  const locate = ({ size, place }: ArchiveMember): Location =>
    place.kind === "nowhere" ? { error: "ENOENT" } : { store, member: { size, place, archive } };
  return { ...listing, locations: listing.members.map(locate) };
}
