// The workers behind one audit, and the steps that fill its Session with facts.

import { platform } from "#platform";
import { openArchives, openInPlace } from "./archives.ts";
import { InputError } from "../base/errors.ts";
import { openParquet } from "./parquet.ts";
import { Pool } from "./pool.ts";
import { Meter, type Progress } from "../base/progress.ts";
import { asSavedFacts, readSavedFacts, type SavedFacts } from "./saved-facts.ts";
import { scanPass } from "./scan-pass.ts";
import { SessionClient } from "./session.ts";
import { bounds, type Shard, shareOf } from "../base/shard.ts";
import type { Depth } from "../worker/scan.ts";
import { checkFileCount, type Input, type Location, type Source } from "../base/source.ts";

export interface EngineOptions {
  /** How many files are decoded at once. By default, one for each core, up to 8. */
  workers?: number;
  /** The seconds after which one file is given up as not checked. By default, 60. */
  timeLimit?: number;
  onProgress?(progress: Progress): void;
}

const MOST_DEFAULT_WORKERS = 8;
const DEFAULT_TIME_LIMIT = 60;
const SIDECAR_SECONDS = 600;

export class Engine {
  readonly session: SessionClient;
  readonly pool: Pool;
  readonly meter: Meter;
  /** Has no paths when saved facts stand in for files that are not here. */
  source: Source = absentSource(".");
  #restored = false;
  /** The archives among loose pictures that were opened for a layout. */
  readonly #opened = new Set<string>();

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
    await this.adopt(source);
    if (shard) await this.session.call("setShard", shard.index, shard.count, joinPaths(listing.paths));
  }

  /** Takes what a cache knows of the files that have been opened. */
  async recall(cache: AsyncIterable<Uint8Array>): Promise<void> {
    for await (const piece of cache) {
      this.#restored = true;
      await this.session.call("recall", piece);
    }
  }

  /** Reads every file that has no facts, or has changed since they were saved, and then what the layout asks for. */
  async scanAll(depth: Depth, onScanned?: () => void): Promise<void> {
    if (this.source.paths.length === 0) return;
    const stamps = this.#restored ? await this.session.call("stamps") : undefined;
    const indices = new Uint32Array(this.source.paths.length).map((_, index) => index);
    await this.#pass(indices, depth, stamps, onScanned);
    await this.readWanted(depth, onScanned);
  }

  /** Reads the large tables that the layout needs whole, and the archives that its loader would unpack. */
  async readWanted(depth: Depth, onScanned?: () => void): Promise<void> {
    const { source, session, pool } = this;
    if (source.paths.length === 0) return;
    for (const asDigest of [false, true]) {
      const read = async (index: number): Promise<void> => {
        const location = await source.locate(index);
        // What cannot be read stays a head, which the report names.
        const bytes = await pool.use((worker) => {
          const reading = worker.call("readSidecar", location, asDigest).catch(() => {});
          // A worker's memory never shrinks, and the session is about to need as much.
          return asDigest ? reading.finally(() => worker.close()) : reading;
        }, SIDECAR_SECONDS);
        pool.signal.throwIfAborted();
        if (bytes) await session.call("setSidecar", index, bytes);
      };
      const waiting = Array.from(await session.call("wantedSidecars", asDigest));
      const lane = async (): Promise<void> => {
        while (waiting.length > 0) await read(waiting.pop()!);
      };
      await Promise.all([lane(), lane()]);
    }
    const archives = Array.from(await session.call("wantedArchives")).filter(
      (index) => !this.#opened.has(source.paths[index]!),
    );
    if (archives.length === 0) return;
    for (const index of archives) this.#opened.add(source.paths[index]!);
    await this.adopt(await openInPlace(source, pool, archives));
    this.#restored = true;
    await this.scanAll(depth, onScanned);
  }

  /** Decodes every file that has had only the structure pass. */
  async decodeRest(onScanned?: () => void): Promise<void> {
    const indices = await this.session.call("undecoded");
    if (indices.length > 0) await this.#pass(indices, "pixels", undefined, onScanned);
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

  async adopt(source: Source): Promise<void> {
    checkFileCount(source.paths.length, platform.maxFiles);
    await this.session.call("list", source.root, joinPaths(source.paths), source.emptyFolders, source.notes);
    const directory = source.directory ?? source.asStored?.directory;
    if (directory) await this.session.call("setLocation", directory);
    this.source = source;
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
    const share = bounds(shard, listing.paths.length);
    const unpacked = (await openArchives(listing, this.pool, share)) ?? shareOf(listing, shard);
    return this.#withTables(unpacked, Math.max(listing.paths.length, unpacked.paths.length * shard.count));
  }

  async #pass(indices: Uint32Array, depth: Depth, stamps?: Float64Array, onScanned?: () => void): Promise<void> {
    const { source, pool, session, meter } = this;
    meter.begin(depth === "pixels" ? "pixels" : "structure", indices.length);
    const advance = (files: number): void => {
      meter.advance(files);
      onScanned?.();
    };
    await scanPass(indices, { source, pool, session, depth, stamps, onScanned: advance });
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
