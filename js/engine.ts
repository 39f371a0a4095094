// The workers behind one audit, and the steps that fill its Session with facts.

import { platform } from "#platform";
import { openArchives } from "./archives/index.ts";
import { InputError } from "./errors.ts";
import { openParquet } from "./parquet/index.ts";
import { Pool } from "./pool.ts";
import { Meter, type Progress } from "./progress.ts";
import { asSavedFacts, readSavedFacts, type SavedFacts } from "./saved-facts.ts";
import { scanPass } from "./scan-pass.ts";
import { SessionClient } from "./session.ts";
import { type Shard, shareOf } from "./shard.ts";
import { checkFileCount, type Input, type Location, type Source } from "./source.ts";

export interface EngineOptions {
  /** How many files are decoded at once. By default, one for each core, up to 8. */
  workers?: number;
  /** The seconds after which one file is given up as not checked. By default, 60. */
  timeLimit?: number;
  onProgress?(progress: Progress): void;
}

const MOST_DEFAULT_WORKERS = 8;
const DEFAULT_TIME_LIMIT = 60;

export class Engine {
  readonly session: SessionClient;
  readonly pool: Pool;
  readonly meter: Meter;
  /** Has no paths when saved facts stand in for files that are not here. */
  source: Source = absentSource(".");
  #restored = false;

  constructor({ workers, timeLimit = DEFAULT_TIME_LIMIT, onProgress }: EngineOptions) {
    workers ??= Math.min(platform.cores, MOST_DEFAULT_WORKERS);
    if (!Number.isInteger(workers) || workers < 1) throw new InputError("workers must be a whole number, 1 or more.");
    if (!(timeLimit > 0 && timeLimit <= 86_400)) throw new InputError("timeLimit must be from 0 to 86400 seconds.");
    this.session = new SessionClient();
    this.pool = new Pool(workers, timeLimit);
    this.pool.warm(2);
    this.meter = new Meter(onProgress);
  }

  /** The files as they lie, with archives unopened. Takes hold of a drop at once. */
  list(input: Input): Promise<Source> {
    this.meter.begin("listing");
    return platform.list(input, (files) => this.meter.reach(files), this.pool.signal);
  }

  /** Starts from saved facts. Gives the absolute path of what they describe, and the name that it had. */
  async restore(saved: SavedFacts[]): Promise<{ root: string; location: string }> {
    const names = saved.map((file) => file.name);
    const files = await Promise.all(saved.map(readSavedFacts));
    const [root = ".", location = ""] = await this.session.call("restore", names, files);
    this.source = absentSource(root);
    this.#restored = true;
    return { root, location };
  }

  /** Makes a listing the audit's files: as they are, or the archives' members, or the facts that they hold. */
  async open(listing: Source, shard?: Shard): Promise<void> {
    if (listing.paths.length === 0) throw new InputError(`${nameOf(listing)} is empty: it holds no files.`);
    const saved = await asSavedFacts(listing);
    if (saved && !this.#restored && !shard) return void (await this.restore(saved));

    const source = shard ? await this.#openShare(listing, shard) : await this.#withMembers(listing);
    checkFileCount(source.paths.length, platform.maxFiles);
    await this.session.call("list", source.root, joinPaths(source.paths), source.emptyFolders, source.notes);
    if (shard) await this.session.call("setShard", shard.index, shard.count, joinPaths(listing.paths));
    this.source = source;
  }

  /** Reads every file that has no facts, or has changed since they were saved. */
  async scanAll(pixels: boolean, onScanned?: () => void): Promise<void> {
    if (this.source.paths.length === 0) return;
    const stamps = this.#restored ? await this.session.call("stamps") : undefined;
    const indices = new Uint32Array(this.source.paths.length).map((_, index) => index);
    await this.#pass(indices, pixels, stamps, onScanned);
  }

  /** Decodes every file that has had only the structure pass. */
  async decodeRest(onScanned?: () => void): Promise<void> {
    const indices = await this.session.call("undecoded");
    if (indices.length > 0) await this.#pass(indices, true, undefined, onScanned);
  }

  /** Undefined when the audit has no such file, or has only its facts. */
  async locate(path: string): Promise<Location | undefined> {
    const index = await this.session.call("indexOf", path);
    return index === undefined ? undefined : this.source.locate(index);
  }

  close(reason?: unknown): void {
    this.pool.close(reason);
    this.session.close(reason);
  }

  async #withMembers(listing: Source): Promise<Source> {
    const unpacked = (await openArchives(listing, this.pool)) ?? listing;
    return this.#withTables(unpacked, unpacked.paths.length);
  }

  #withTables(source: Source, files: number): Promise<Source> {
    return openParquet(source, this.pool, { files, mostRows: platform.maxFiles });
  }

  /** A folder of archives or Parquet files is split by file, so that no machine opens another's. */
  async #openShare(listing: Source, shard: Shard): Promise<Source> {
    if (listing.paths.length === 1) return shareOf(await this.#withMembers(listing), shard);
    const share = shareOf(listing, shard);
    const ours = new Set(share.paths);
    const unpacked = (await openArchives(listing, this.pool, (path) => ours.has(path))) ?? share;
    return this.#withTables(unpacked, Math.max(listing.paths.length, unpacked.paths.length * shard.count));
  }

  async #pass(indices: Uint32Array, pixels: boolean, stamps?: Float64Array, onScanned?: () => void): Promise<void> {
    const { source, pool, session, meter } = this;
    meter.begin(pixels ? "pixels" : "structure", indices.length);
    const advance = (files: number): void => {
      meter.advance(files);
      onScanned?.();
    };
    await scanPass(indices, { source, pool, session, pixels, stamps, onScanned: advance });
  }
}

function absentSource(root: string): Source {
  return { root, paths: [], emptyFolders: [], notes: [], locate: () => ({ error: "ENOENT" }) };
}

function nameOf(listing: Source): string {
  return listing.root === "." ? "The folder" : listing.root;
}

/** One string crosses to a worker and into the core far faster than a million. */
function joinPaths(paths: string[]): string {
  const joined = paths.map((path) => (path.includes("\0") ? path.replaceAll("\0", "\ufffd") : path)).join("\0");
  return paths.length > 0 ? `${joined}\0` : "";
}
