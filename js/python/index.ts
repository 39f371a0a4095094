// The main thread's side of a dry run: it starts Python, watches the clock, and hands the events to the session.

import { platform } from "#platform";
import { errorMessage, InputError } from "../base/errors.ts";
import { PLUGIN_FILES } from "../plugins/files.ts";
import { Remote } from "../base/rpc.ts";
import type { SessionClient } from "../engine/session.ts";
import type { Location, Source } from "../base/source.ts";
import type { Code } from "./code.ts";
import type { Dataset, Job, PythonWorkerApi, WorkerEvent } from "./worker.ts";

export type { Code };

// Bundlers find these files by this exact form, so each must be spelt out.
const CORE = new URL("./python-core.wasm", import.meta.url);
const LIBRARY = new URL("./python.bin", import.meta.url);
const ASSETS = {
  "pyodide.mjs": new URL("./pyodide/pyodide.mjs", import.meta.url).href,
  "pyodide.asm.mjs": new URL("./pyodide/pyodide.asm.mjs", import.meta.url).href,
  "pyodide.asm.wasm": new URL("./pyodide/pyodide.asm.wasm", import.meta.url).href,
  "pyodide-lock.json": new URL("./pyodide/pyodide-lock.json", import.meta.url).href,
  "python_stdlib.zip": new URL("./pyodide/python_stdlib.zip", import.meta.url).href,
};

const DEFAULT_TIMEOUT_SECONDS = 30;
/** Python ends an endless loop itself where it can, which gives the line; this leaves it time to. */
const GRACE = 1.5;
/** However busy, a run gets this many timeouts, and one more for each so many files. */
const [TIMEOUTS_IN_ALL, FILES_PER_TIMEOUT] = [10, 2000];
/** Each costs a whole run. Further fixes stay unchecked. */
const MOST_FIXES_TRIED = 3;
const FILES_A_MESSAGE = 100;

class OverLimit extends Error {}

/** While this lives, Node gives each new worker the machine code that earlier ones compiled for Python. */
let interpreter: Promise<unknown> | undefined;

function keepInterpreter(): void {
  const url = new URL(ASSETS["pyodide.asm.wasm"]);
  if (url.protocol !== "file:") return;
  // The worker meets any failure for itself.
  interpreter ??= platform
    .asset(url)
    .then((bytes) => WebAssembly.compile(bytes as BufferSource))
    .catch(() => {});
}

/** One run of one script. Making it starts Python, so make it before the scan. */
export class DryRun {
  readonly #code: Code;
  readonly #worker: Remote<PythonWorkerApi, WorkerEvent>;
  readonly #started: Promise<void>;
  readonly #events: string[] = [];
  /** Runs with a fix, by their Trial's key. */
  readonly #trials = new Map<string, DryRun>();
  /** Files of the dataset that the script does not see. */
  #hidden: string[] = [];
  #lastSign = 0;
  #closed = false;
  #cutOff: string | undefined;

  constructor(code: Code) {
    check(code);
    this.#code = code;
    this.#worker = new Remote(platform.startWorker("python"), (event) => {
      this.#lastSign = performance.now();
      if (event !== null) this.#events.push(event);
    });
    keepInterpreter();
    this.#started = Promise.all([platform.asset(CORE), platform.asset(LIBRARY)]).then(([core, library]) =>
      this.#worker.call("start", core, ASSETS, library),
    );
    // A failure to start reaches whoever runs it.
    this.#started.catch(() => {});
  }

  /** Runs the script on the facts so far, as the session's simulation, and again with each fix, `lanes` at a time. */
  async run(session: SessionClient, source: Source, lanes: number, signal?: AbortSignal): Promise<void> {
    await this.#execute(session, source, signal);
    await this.applyTo(session);
    if (this.#code.checkFixes === false) return;
    const waiting = (await session.call("scriptTrials")).slice(0, MOST_FIXES_TRIED).values();
    const lane = async (): Promise<void> => {
      for (const { key, edit, hidden } of waiting) {
        if (this.#closed) return;
        const files = { ...this.#code.files, ...(edit && { [edit[0]]: edit[1] }) };
        const trial = new DryRun({ ...this.#code, files });
        trial.#hidden = hidden;
        this.#trials.set(key, trial);
        await trial.#execute(session, source, signal).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          trial.#cutOff = error.message;
        });
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));
    await this.#addTrials(session);
  }

  async #addTrials(session: SessionClient): Promise<void> {
    for (const [key, trial] of this.#trials) await session.call("addScriptTrial", key, trial.#events, trial.#cutOff);
  }

  /** Makes what has been seen so far the session's simulation. Before the run, that gives an unknown verdict. */
  async applyTo(session: SessionClient): Promise<void> {
    await session.call("setScriptRun", this.#events, this.#cutOff);
    await this.#addTrials(session);
  }

  close(reason?: unknown): void {
    this.#closed = true;
    this.#worker.close(reason);
    for (const trial of this.#trials.values()) trial.close(reason);
  }

  async #execute(session: SessionClient, source: Source, signal?: AbortSignal): Promise<void> {
    const abort = (): void => this.close(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      const [facts, dataset, files] = await Promise.all([
        session.call("snapshot"),
        this.#handOver(source),
        postable(this.#code),
        this.#started,
      ]);
      const code = { ...this.#code, files, timeout: this.#code.timeout ?? DEFAULT_TIMEOUT_SECONDS };
      this.#cutOff = await this.#watch({ code, dataset, facts, hidden: this.#hidden }, source.paths.length);
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#worker.close();
    }
  }

  /** A few files to a message, since posting a File takes the main thread's time. */
  async #handOver(source: Source): Promise<Dataset> {
    const { root, directory, paths, emptyFolders } = source;
    if (directory !== undefined) return { root, directory };
    await this.#worker.call("expectArchives", await platform.core(), PLUGIN_FILES);
    for (let start = 0; start < paths.length; start += FILES_A_MESSAGE) {
      const located = paths
        .slice(start, start + FILES_A_MESSAGE)
        .map(async (path, offset): Promise<[string, Location]> => [path, await source.locate(start + offset)]);
      await this.#worker.call("addFiles", await Promise.all(located));
    }
    return { root, emptyFolders };
  }

  /** Resolves with what was left undone, if the run did not reach its end. */
  async #watch(job: Job, fileCount: number): Promise<string | undefined> {
    const { timeout } = job.code;
    const inAll = Math.ceil(timeout * (TIMEOUTS_IN_ALL + fileCount / FILES_PER_TIMEOUT));
    const began = (this.#lastSign = performance.now());
    const clock = setInterval(() => {
      const now = performance.now();
      if (now - this.#lastSign > timeout * GRACE * 1000) {
        this.#worker.close(new OverLimit(`it ran for more than ${timeout} s without reading anything new`));
      } else if (now - began > inAll * 1000) {
        this.#worker.close(new OverLimit(`it ran for more than ${inAll} s in all`));
      }
    }, 200);
    try {
      await this.#worker.call("run", job);
      return undefined;
    } catch (error) {
      if (error instanceof InputError || this.#closed) throw error;
      const lastLine = errorMessage(error).trim().split("\n").at(-1);
      return `the rest of the script: ${error instanceof OverLimit ? error.message : `the dry run broke down (${lastLine})`}`;
    } finally {
      clearInterval(clock);
    }
  }
}

function check({ files, entry, directory, gpus = 1, timeout = 1 }: Code): void {
  if (directory === undefined && !Object.hasOwn(files, entry))
    throw new InputError(`The code has no file named ${entry}.`);
  if (!Number.isInteger(gpus) || gpus < 0)
    throw new InputError("The number of GPUs must be a whole number, 0 or more.");
  if (!(timeout > 0)) throw new InputError("The script's timeout must be more than 0 seconds.");
}

/** A worker can read a Blob as it needs it in a browser, but not under Node. */
async function postable({ files }: Code): Promise<Job["code"]["files"]> {
  const store = async (file: Blob | string): Promise<Blob | Uint8Array> => {
    if (typeof file === "string") return new TextEncoder().encode(file);
    return "FileReader" in globalThis ? file : new Uint8Array(await file.arrayBuffer());
  };
  return Object.fromEntries(
    await Promise.all(Object.entries(files).map(async ([path, file]) => [path, await store(file)])),
  );
}
