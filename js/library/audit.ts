import type { Audit, AuditOptions, EmbedOptions } from "./api.ts";
import { asJson, type CleanCopy, planCleanCopy } from "./clean.ts";
import type { ModelSource } from "../embedding/model.ts";
import { embeddingPass } from "../embedding/pass.ts";
import { Engine } from "../engine/engine.ts";
import { InputError } from "../base/errors.ts";
import type { Excerpt, ExportKind, FileRow, Report, TextQuery, Trace, View, ViewQuery } from "../generated/core.js";
import type { CleanOptions } from "../generated/tools.js";
import { openFiles } from "../engine/opening.ts";
import type { Simulation } from "./simulation.ts";
import { checkAuditOptions, checkNames, checkSimulation } from "./options.ts";
import {
  type ColouredMask,
  excerpt,
  illustratedReport,
  mask,
  type Picture,
  type Preview,
  preview,
  thumbnail,
} from "./pictures.ts";
import { Meter } from "../base/progress.ts";
import { DryRun } from "../python/index.ts";
import { openServed } from "../engine/served.ts";
import type { Input } from "../base/source.ts";

/** Scans a folder, an archive or saved facts, and predicts what the pipeline will do with it. */
export async function audit(source: Input | URL, options: AuditOptions = {}): Promise<Audit> {
  checkAuditOptions(options);
  if (source instanceof URL) return LiveAudit.start(options, (engine) => openServed(engine, source), { scans: false });
  return LiveAudit.start(options, (engine) => openFiles(engine, source, options.facts));
}

const EXPORT_TYPES: Record<ExportKind, string> = {
  "manifest.csv": "text/csv",
  "manifest.jsonl": "application/jsonl",
  "files.jsonl": "application/jsonl",
  "pipeline.json": "application/json",
  "dataset.py": "text/x-python",
  "report.json": "application/json",
  "report.html": "text/html",
};

/** Interim reports come no closer than this, and take at most a tenth of the session's time. */
const REPORT_INTERVAL_MS = 400;

export class LiveAudit implements Audit {
  readonly engine: Engine;
  readonly #options: AuditOptions;
  #simulation: Simulation;
  #report: Report | undefined;
  /** Simulations and reports take turns, since each is several calls to one Session. */
  #turn: Promise<unknown> = Promise.resolve();
  #nextInterim = 0;
  /** The simulation's script. It runs once the scan is over, and its Python starts meanwhile. */
  #dryRun: DryRun | undefined;
  #scanned = false;
  /** Passes with a model take turns of their own, so that simulations need not wait for them. */
  #embedding: Promise<unknown> = Promise.resolve();

  /**
   * `open` gives the engine its files. It is called before anything is awaited.
   * Without `fetchesReport`, making the last report is left to the caller. Without `scans`, `open` brings all the facts.
   */
  static async start(
    options: AuditOptions,
    open: (engine: Engine) => Promise<void>,
    { fetchesReport = true, scans = true } = {},
  ): Promise<LiveAudit> {
    const { signal } = options;
    signal?.throwIfAborted();
    const live = new LiveAudit(options);
    const abort = (): void => live.close(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      live.#dryRun = options.code && new DryRun(options.code);
      await Promise.all([live.#configure(options), open(live.engine)]);
      await live.#tellCircumstances(options.applied);
      if (scans) await live.#scan();
      await live.#endScan();
      if (fetchesReport) await live.#publish();
      signal?.throwIfAborted();
      return live;
    } catch (error) {
      live.close(error);
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  private constructor(options: AuditOptions) {
    this.#options = options;
    this.#simulation = options;
    this.engine = new Engine(options);
  }

  get name(): string {
    return this.engine.source.root;
  }

  get report(): Report {
    return this.#report!;
  }

  get unseen(): string[] {
    return this.engine.source.blindSpots ?? [];
  }

  simulate(simulation: Simulation & { signal?: AbortSignal }): Promise<Report> {
    return this.#inTurn(async () => {
      checkSimulation(simulation);
      simulation.signal?.throwIfAborted();
      const previous = this.#dryRun;
      try {
        this.#dryRun = simulation.code && new DryRun(simulation.code);
        await this.#configure(simulation);
        if (this.#scanned) await this.engine.readWanted(this.#options.quick ? "structure" : "pixels");
        if (this.#scanned) await this.#runScript(simulation.signal);
        const report = await this.#refresh();
        this.#simulation = simulation;
        previous?.close();
        return report;
      } catch (error) {
        // Or a slip in an edit would fail the report at the end of the scan.
        if (this.#dryRun !== previous) this.#dryRun?.close();
        this.#dryRun = previous;
        await this.#configure(this.#simulation);
        throw error;
      }
    });
  }

  embed(model: ModelSource, options: EmbedOptions = {}): Promise<Report> {
    const result = this.#embedding.then(async () => {
      checkNames("embed", options, { signal: true, onProgress: true });
      if (!this.#scanned) throw new InputError("Embeddings need every file read. Wait for the scan to end.");
      const { signal, onProgress = this.#options.onProgress } = options;
      await embeddingPass(this.engine, model, new Meter(onProgress), signal);
      return this.#inTurn(async () => {
        signal?.throwIfAborted();
        await this.engine.session.call("finishEmbeddings");
        return this.#refresh();
      });
    });
    this.#embedding = result.catch(() => {});
    return result;
  }

  view(query: ViewQuery): Promise<View> {
    return this.engine.session.call("view", query);
  }

  thumbnail(path: string, size: number, signal?: AbortSignal): Promise<Picture | null> {
    return thumbnail(this.engine, path, size, signal);
  }

  mask(path: string, size: number): Promise<ColouredMask | null> {
    return mask(this.engine, path, size);
  }

  excerpt(query: TextQuery): Promise<Excerpt | null> {
    return excerpt(this.engine, query);
  }

  preview(path: string): Promise<Preview> {
    return preview(this.engine, path);
  }

  trace(traceback: string): Promise<Trace> {
    return this.#inTurn(() => this.engine.session.call("trace", traceback));
  }

  async export(kind: ExportKind): Promise<Blob> {
    const { engine } = this;
    const blob = await this.#inTurn(() =>
      kind === "report.html" ? illustratedReport(engine) : engine.session.export(kind),
    );
    return blob.slice(0, blob.size, EXPORT_TYPES[kind]);
  }

  async files(): Promise<FileRow[]> {
    const lines = (await (await this.export("files.jsonl")).text()).split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  clean(options: CleanOptions = {}): Promise<CleanCopy> {
    return this.#inTurn(async () => {
      if (!this.#scanned) throw new InputError("A clean copy needs every file read. Wait for the scan to end.");
      return planCleanCopy(this.engine, this.#simulation, options);
    });
  }

  close(reason?: unknown): void {
    this.#dryRun?.close(reason);
    this.engine.close(reason);
  }

  async #scan(): Promise<void> {
    const { quick = false, onReport } = this.#options;
    const onScanned = onReport && ((): void => this.#offerInterim());
    this.#nextInterim = performance.now() + REPORT_INTERVAL_MS;
    // The structure pass is there to give an early answer. With nobody to give it to, one pass does both jobs.
    const early = this.engine.source.isSlowToReopen ? "pixels of small files" : "structure";
    await this.engine.scanAll(quick ? "structure" : onReport ? early : "pixels", onScanned);
    if (!quick) {
      if (onReport) await this.#publish();
      await this.engine.decodeRest(onScanned);
    }
  }

  async #endScan(): Promise<void> {
    this.engine.pool.rest();
    await this.#inTurn(() => {
      this.#scanned = true;
      return this.#runScript();
    });
  }

  async #runScript(signal?: AbortSignal): Promise<void> {
    if (!this.#dryRun) return;
    this.engine.meter.begin("script");
    const { session, source, pool } = this.engine;
    await this.#dryRun.run(session, source.asStored ?? source, pool.size, signal);
  }

  #offerInterim(): void {
    if (performance.now() < this.#nextInterim) return;
    // Half a scan may lack the table that the Pipeline names. Any lasting error reaches the last report.
    this.#publish().catch(() => {});
  }

  async #publish(): Promise<void> {
    const started = performance.now();
    this.#nextInterim = Infinity;
    try {
      const report = await this.#inTurn(() => this.#refresh());
      this.#options.onReport?.(report, this);
    } finally {
      const now = performance.now();
      this.#nextInterim = now + Math.max(REPORT_INTERVAL_MS, 10 * (now - started));
    }
  }

  async #configure({ pipeline, layout, thresholds, ignore, applied }: Simulation): Promise<void> {
    await this.engine.session.call("configure", asJson(pipeline), asJson(layout), asJson(thresholds), asJson(ignore));
    await this.#dryRun?.applyTo(this.engine.session);
    await this.#tellCircumstances(applied);
  }

  #tellCircumstances(applied: string[] = []): Promise<void> {
    return this.engine.session.call("setCircumstances", applied, this.engine.source.paths.length === 0);
  }

  async #refresh(): Promise<Report> {
    return (this.#report = await this.engine.session.report());
  }

  #inTurn<Value>(task: () => Promise<Value>): Promise<Value> {
    const result = this.#turn.then(task);
    this.#turn = result.catch(() => {});
    return result;
  }
}
