// The `OpenAudit` of src/cli/host.rs, which says what each method is for.

import { createReadStream } from "node:fs";
import { LiveAudit } from "../library/audit.ts";
import type { Simulation } from "../library/simulation.ts";
import type { Engine } from "../engine/engine.ts";
import { errorCode } from "../base/errors.ts";
import type { ExportKind } from "../generated/core.js";
import { printableJson, type Request, type ScriptRequest, type Whereabouts } from "../generated/tools.js";
import { systemPath } from "../node/names.ts";
import { openFiles } from "../engine/opening.ts";
import type { Code } from "../python/code.ts";
import { readCode, readSitePackages } from "../python/node.ts";
import { print, showProgress } from "./terminal.ts";

/** Scans and simulates. The report stays in the session, since it can be very large. */
export async function startAudit(request: Request, onLocated?: (location: string) => void): Promise<LiveAudit> {
  const { path, facts, asSaved, cache, scan } = request;
  if (request.script) await tuneForPython();
  const open = async (engine: Engine): Promise<void> => {
    if (asSaved) await engine.open(await engine.list(path!));
    else await openFiles(engine, path, facts.length > 0 ? facts : undefined, onLocated);
    if (cache === undefined) return;
    // Without a cache that can be read, every file is.
    await engine.recall(createReadStream(systemPath(cache), { highWaterMark: 4 << 20 })).catch((error: unknown) => {
      if (errorCode(error) === undefined) throw error;
    });
  };
  return LiveAudit.start({ ...simulationOf(request), ...scan, onProgress: showProgress }, open, {
    fetchesReport: false,
  });
}

/** Node 20 optimises thousands of CPython's functions that a dry run hardly uses. Later ones wait longer. */
async function tuneForPython(): Promise<void> {
  if (!process.versions.node.startsWith("20.")) return;
  const { setFlagsFromString } = await import("node:v8");
  for (const flag of ["--wasm-tiering-budget=30000000", "--wasm-lazy-validation"]) setFlagsFromString(flag);
}

function simulationOf({ simulation: { pipeline, ...parts }, script, applied }: Request): Simulation {
  const parsed = Object.entries(parts).map(([name, json]) => [name, json && JSON.parse(json)]);
  return { ...Object.fromEntries(parsed), pipeline, code: script && codeOf(script), applied };
}

function codeOf({ file, args, project, sitePackages, edits, ...rest }: ScriptRequest): Code {
  return { ...readCode(file, args, project), ...rest, files: edits, sitePackages: readSitePackages(sitePackages) };
}

export class CliAudit {
  readonly #engine: Engine;
  /** Undefined when the files were only scanned. */
  readonly #live: LiveAudit | undefined;
  readonly #script: ScriptRequest | undefined;

  constructor(engine: Engine, live?: LiveAudit, request?: Request) {
    this.#engine = engine;
    this.#live = live;
    this.#script = request?.script;
  }

  whereabouts(): Whereabouts {
    const { root, directory, paths, asStored } = this.#engine.source;
    const project = this.#script && codeOf(this.#script).directory;
    return { root, directory, project, files: paths.length, arePacked: asStored !== undefined };
  }

  async simulate(request: Request): Promise<void> {
    await this.#live!.simulate(simulationOf(request));
  }

  session(method: "conclude", args: []): Promise<unknown> {
    return this.#engine.session.call(method, ...args);
  }

  printJson(traceback: string | undefined): Promise<void> {
    return this.#engine.session.writeJson(traceback, (text) => print(printableJson(text)));
  }

  async export(kind: ExportKind): Promise<Uint8Array> {
    return new Uint8Array(await (await this.#live!.export(kind)).arrayBuffer());
  }

  /** The bytes, or the system's code for why not. */
  async read(path: string): Promise<Uint8Array | string> {
    const location = (await this.#engine.locate(path)) ?? { error: "ENOENT" };
    return this.#engine.pool
      .call("read", location)
      .catch((error: unknown) => errorCode(error) ?? Promise.reject(error));
  }

  close(): void {
    (this.#live ?? this.#engine).close();
  }
}
