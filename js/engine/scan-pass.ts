// One pass over a list of files: deals them to the pool in batches, and sends their facts to the session.

import { errorMessage } from "../base/errors.ts";
import { type Pool, StallError } from "./pool.ts";
import type { SessionClient } from "./session.ts";
import type { Source } from "../base/source.ts";
import type { Depth, ScanItem, ScanResult } from "../worker/scan.ts";

export interface PassOptions {
  source: Source;
  pool: Pool;
  session: SessionClient;
  depth: Depth;
  /** From saved facts, three numbers for each index of the listing. */
  stamps?: Float64Array;
  onScanned(files: number): void;
}

/** Batches are sized to take about this long. */
const BATCH_MS = 100;
const FIRST_BATCH = 8;
const LARGEST_BATCH = 1024;
/** A batch that takes this long is taken apart, to give each file the full time limit. */
const SUSPECT_SECONDS = 10;

/** Very large pictures wait until the rest are done, and then go one at a time. */
export async function scanPass(indices: Uint32Array, options: PassOptions): Promise<void> {
  const together = new ScanPass(indices, options.pool.size, options);
  await together.run();
  if (together.putOff.length === 0) return;
  options.pool.rest();
  await new ScanPass(Uint32Array.from(together.putOff), 1, options).run();
}

class ScanPass {
  readonly putOff: number[] = [];
  readonly #indices: Uint32Array;
  readonly #lanes: number;
  readonly #options: PassOptions;
  #next = 0;
  /** What workers handed back unfinished, to be dealt before anything new. */
  readonly #returned: number[] = [];

  constructor(indices: Uint32Array, lanes: number, options: PassOptions) {
    this.#indices = indices;
    this.#lanes = lanes;
    this.#options = options;
  }

  async run(): Promise<void> {
    await Promise.all(Array.from({ length: this.#lanes }, () => this.#runLane()));
  }

  async #runLane(): Promise<void> {
    let size = FIRST_BATCH;
    // The session takes one batch in while the worker is busy with the next.
    let absorbing: Promise<unknown> | undefined;
    for (let batch = this.#deal(size); batch.length > 0; batch = this.#deal(size)) {
      const items = await this.#describe(batch);
      const started = performance.now();
      const { done, absorbed } = await this.#scan(items);
      absorbed.catch(() => {});
      const fitting = Math.ceil((done * BATCH_MS) / (performance.now() - started + 1));
      size = Math.max(1, Math.min(fitting, size * 4, LARGEST_BATCH));
      this.#returned.push(...batch.slice(done));
      await absorbing;
      absorbing = absorbed;
    }
    await absorbing;
  }

  /** Batches shrink towards the end, so that the lanes finish together. */
  #deal(size: number): number[] {
    if (this.#returned.length > 0) return this.#returned.splice(0, size);
    const start = this.#next;
    this.#next += Math.min(size, Math.ceil((this.#indices.length - start) / this.#lanes));
    return Array.from(this.#indices.subarray(start, this.#next));
  }

  async #describe(batch: number[]): Promise<ScanItem[]> {
    const { source, stamps } = this.#options;
    const locations = await Promise.all(batch.map((index) => source.locate(index)));
    return batch.map((index, position) => {
      const item: ScanItem = { index, path: source.paths[index]!, location: locations[position]! };
      const at = 3 * index;
      if (stamps && !Number.isNaN(stamps[at])) item.stamp = [stamps[at]!, stamps[at + 1]!, stamps[at + 2]!];
      return item;
    });
  }

  /** Deals with at least the first item, and blames a file only when it is known to be the cause. */
  async #scan(items: ScanItem[]): Promise<{ done: number; absorbed: Promise<unknown> }> {
    const { session, onScanned } = this.#options;
    const result = await this.#ask(items);
    if ("lost" in result) {
      if (items.length === 1) return { done: 1, absorbed: this.#giveUp(items[0]!, result.lost) };
      for (const item of items) await (await this.#scan([item])).absorbed;
      return { done: items.length, absorbed: Promise.resolve() };
    }
    this.putOff.push(...result.putOff);
    const absorbed = session.call("absorb", result.records).then(() => onScanned(result.done - result.putOff.length));
    if (!result.trap) return { done: result.done, absorbed };
    const blamed = this.#giveUp(items[result.done]!, result.trap);
    return { done: result.done + 1, absorbed: Promise.all([absorbed, blamed]) };
  }

  async #giveUp({ index }: ScanItem, fault: { name: string; message: string }): Promise<void> {
    await this.#options.session.call("giveUp", index, why(fault));
    this.#options.onScanned(1);
  }

  #ask(items: ScanItem[]): Promise<ScanResult | { lost: Error }> {
    const { pool, depth } = this.#options;
    const seconds = items.length === 1 ? pool.timeLimit : Math.min(pool.timeLimit, SUSPECT_SECONDS);
    return pool.use(async (worker) => {
      try {
        const result = await worker.call("scan", items, { depth, alone: this.#lanes === 1 });
        if (result.trap) worker.close();
        return result;
      } catch (error) {
        pool.signal.throwIfAborted();
        worker.close();
        return { lost: error instanceof Error ? error : new Error(errorMessage(error)) };
      }
    }, seconds);
  }
}

function why(fault: { name: string; message: string }): string {
  if (fault instanceof StallError) return fault.message;
  // A panic is thrown with its own text, so a bare "unreachable" is Rust's abort on a failed allocation.
  if (/^unreachable|out of memory|allocation failed/i.test(fault.message)) return "our decoder ran out of memory on it";
  return "our decoder failed on it";
}
