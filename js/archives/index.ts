// Turns a listing of archives into a listing of their members.

import { platform } from "#platform";
import { errorCode, InputError } from "../errors.ts";
import type { ArchiveListing, ArchiveMember, Packing } from "../generated/core.js";
import type { Pool } from "../pool.ts";
import type { Location, Source, Store } from "../source.ts";

export interface Member extends ArchiveMember {
  /** Tells a worker which of the audit's archives it is in. */
  archive: number;
}

interface Listed extends ArchiveListing {
  locations: Location[];
}

/** Spares a large folder of loose files the trip to a worker. The core has the last word. */
const MAY_BE_ARCHIVE = /\.(zip|tar|t?gz|t?bz2?|t?xz|zst|7z|rar)$/i;

/** The members of the source, if it is an archive or a folder of them. Only paths in `share` are taken. */
export async function openArchives(
  source: Source,
  pool: Pool,
  share: (path: string) => boolean = () => true,
): Promise<Source | undefined> {
  if (!source.paths.some((path) => MAY_BE_ARCHIVE.test(path))) return undefined;
  const archives = (await pool.call("callCore", "findArchives", [source.paths])) as Uint32Array;
  if (archives.length === 0) return undefined;
  const own = Array.from(archives).filter((index) => share(source.paths[index]!));
  const listings = await new Lister(source, pool).listAll(own);
  const lone = source.paths.length === 1 ? listings.get(0) : undefined;
  if (lone?.paths.length === 0) {
    throw new InputError(lone.problems[0] ?? `${pathOfLone(source)} is empty: it holds no files.`);
  }
  return lone && !lone.isShard ? standIn(source, lone) : join(source, listings, share);
}

/** The source with these archives opened, each under its own path, for a loader that looks inside them. */
export async function openInPlace(source: Source, pool: Pool, archives: number[]): Promise<Source> {
  const listings = await new Lister(source, pool).listAll(archives);
  for (const [index, listed] of listings) {
    listed.homes = [];
    // The loader finds an archive by its own name, so that stays in the listing.
    listed.paths.push("");
    listed.locations.push(await source.locate(index));
  }
  return { ...join(source, listings, () => true), asStored: source.asStored ?? source };
}

function pathOfLone({ root, paths }: Source): string {
  return root === "." ? paths[0]! : `${root.replace(/\/$/, "")}/${paths[0]}`;
}

/** A lone archive takes the place of its folder. */
function standIn(source: Source, { paths, emptyFolders, wrapper, problems, locations }: Listed): Source {
  const unwrap = (path: string): string => path.slice(wrapper.length);
  return {
    root: `${pathOfLone(source)}/${wrapper}`.slice(0, -1),
    paths: paths.map(unwrap),
    emptyFolders: emptyFolders.map(unwrap).filter(Boolean),
    notes: problems,
    locate: (index) => locations[index]!,
  };
}

/** Each archive's members go where it lies. One that cannot be read stays, and does not stop the rest. */
function join(source: Source, listings: Map<number, Listed>, share: (path: string) => boolean): Source {
  const taken = new Set(source.paths);
  const paths: string[] = [];
  const locators: (number | Location)[] = [];
  const emptyFolders = [...source.emptyFolders];
  const add = (path: string, locator: number | Location): void => {
    paths.push(path);
    locators.push(locator);
    taken.add(path);
  };
  for (const [index, path] of source.paths.entries()) {
    const listed = listings.get(index);
    if (!listed) {
      if (share(path)) add(path, index);
      continue;
    }
    if (listed.fault && (listed.isShard || listed.paths.length === 0)) add(path, { error: listed.fault });
    const isFree = (home: string): boolean => !listed.paths.some((member) => taken.has(within(home, member)));
    const home = listed.homes.find(isFree) ?? path;
    listed.paths.forEach((member, position) => add(within(home, member), listed.locations[position]!));
    for (const folder of listed.emptyFolders) emptyFolders.push(within(home, folder));
  }
  const all = [...listings.values()];
  return {
    root: source.root,
    paths,
    emptyFolders,
    notes: [...source.notes, ...all.flatMap((listed) => listed.problems)],
    blindSpots: source.blindSpots,
    asStored: all.every((listed) => listed.isShard || listed.paths.length === 0) ? source : undefined,
    locate(index) {
      const locator = locators[index]!;
      return typeof locator === "number" ? source.locate(locator) : locator;
    },
  };
}

function within(folder: string, path: string): string {
  return folder === "" || path === "" ? folder + path : `${folder}/${path}`;
}

class Lister {
  readonly #source: Source;
  readonly #pool: Pool;
  /** For the tars that cannot be read by range, which are held unpacked. They take turns, to share it. */
  #room = 512 << 20;
  #unpacking: Promise<unknown> = Promise.resolve();

  constructor(source: Source, pool: Pool) {
    this.#source = source;
    this.#pool = pool;
  }

  async listAll(archives: number[]): Promise<Map<number, Listed>> {
    return new Map(await Promise.all(archives.map(async (index) => [index, await this.#list(index)] as const)));
  }

  async #list(archive: number): Promise<Listed> {
    const name = this.#source.paths[archive]!;
    const isAlone = this.#source.paths.length === 1;
    const location = await this.#source.locate(archive);
    if ("error" in location) return unread(name, location.error);
    try {
      let { store } = location;
      let listing = await this.#pool.call("listArchive", name, store, isAlone);
      if (listing.packedWith) {
        const unpacked = await this.#unpack(store, listing.packedWith);
        if (typeof unpacked === "string") return unread(name, listing.fault!, unpacked);
        store = platform.hold([unpacked]);
        listing = await this.#pool.call("listArchive", name, store, isAlone);
      }
      const locate = ({ size, place }: ArchiveMember): Location =>
        place.kind === "nowhere" ? { error: "ENOENT" } : { store, member: { size, place, archive } };
      return { ...listing, locations: listing.members.map(locate) };
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      return unread(name, code);
    }
  }

  #unpack(store: Store, method: Packing): Promise<Uint8Array<ArrayBuffer> | string> {
    const turn = this.#unpacking.then(async () => {
      const unpacked = await this.#pool.call("unpackWhole", store, method, this.#room);
      if (typeof unpacked !== "string") this.#room -= unpacked.length;
      return unpacked;
    });
    this.#unpacking = turn.catch(() => {});
    return turn;
  }
}

function unread(name: string, fault: string, why = `the system gave the error ${fault}`): Listed {
  const nothing = { paths: [], members: [], locations: [], emptyFolders: [], homes: [], wrapper: "", isShard: false };
  return { ...nothing, fault, packedWith: null, problems: [`${name} cannot be read: ${why}.`] };
}
