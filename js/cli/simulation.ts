// The options that say what is simulated, from the command line and from batchlens.toml.

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { type AuditOptions, LiveAudit } from "../audit.ts";
import { InputError } from "../errors.ts";
import type { Layout, LayoutOptions } from "../generated/core.js";
import type { Config } from "../generated/tools.js";
import { openFiles } from "../opening.ts";
import type { Code } from "../python/code.ts";
import { readCode, readSitePackages } from "../python/node.ts";
import { onlyPath, pairs, SCAN_OPTIONS, scanOptions, type Values } from "./arguments.ts";
import { readText } from "./files.ts";
import type { Outputs } from "./outputs.ts";
import { showProgress } from "./terminal.ts";
import { loadTools } from "./tools.ts";

const CONFIG_FILE = "batchlens.toml";

export const CONFIG_OPTIONS = { config: { type: "string" }, "no-config": { type: "boolean" } } as const;

export const SIMULATION_OPTIONS = {
  ...SCAN_OPTIONS,
  pipeline: { type: "string" },
  code: { type: "string" },
  project: { type: "string" },
  map: { type: "string", multiple: true },
  "site-packages": { type: "string", multiple: true },
  gpus: { type: "string" },
  timeout: { type: "string" },
  layout: { type: "string" },
  split: { type: "string", multiple: true },
  threshold: { type: "string", multiple: true },
  facts: { type: "string", multiple: true },
  ...CONFIG_OPTIONS,
} as const;

export const SIMULATION_HELP = `What to simulate:
  --pipeline FILE         A Pipeline, as JSON
  --code FILE             A training script or notebook to dry-run; its own arguments go after --
  --project DIR           The folder that the script may read, besides the dataset
  --map PATH=FOLDER       A path in the script and the folder of DIR that it means (. for all); repeatable
  --site-packages DIR     Installed packages, or a virtual environment, to import from; repeatable
  --gpus N                How many GPUs the script sees (default 1)
  --timeout SECONDS       How long the script may run without reading anything new (default 30)
  --layout NAME           The layout, in place of the one that is detected
  --split NAME=PATH       A split's folder or table, in place of those detected; repeatable
  --threshold NAME=VALUE  A quality threshold, such as blurry=0.2; repeatable
  --config FILE           Take defaults from this file, and not from ./${CONFIG_FILE}
  --no-config             Take them from none`;

type Flags = Values<typeof SIMULATION_OPTIONS>;

/** The command line over the config. */
export class Settings {
  /** With its paths starting from the working directory. */
  readonly config: Config;
  readonly options: AuditOptions;
  /** Every file that was named to be read. */
  readonly inputs: (string | undefined)[];
  readonly #facts: string[] | undefined;

  /** Without `runsCode`, a script in the config is passed over. */
  constructor(flags: Flags, scriptArgs: string[], runsCode = true) {
    const file = configFile(flags);
    const config = (this.config = readConfig(file));
    if (flags.pipeline !== undefined && flags.code !== undefined) {
      throw new InputError("Give --pipeline or --code, not both.");
    }
    const { pipeline, code } = (flags.pipeline ?? flags.code) === undefined ? config : flags;
    this.#facts = flags.facts;
    this.inputs = [file, pipeline, code, ...(flags.facts ?? [])];
    this.options = {
      ...scanOptions(flags),
      pipeline: pipeline === undefined ? undefined : readText(pipeline),
      layout: layoutOf(flags, config),
      thresholds: thresholdsOf(flags, config),
      ignore: { checks: config.ignore, files: config["ignore-files"] },
      code: runsCode ? codeOf(code, flags, config, scriptArgs) : undefined,
      onProgress: showProgress,
    };
  }

  /** Undefined when saved facts say where the dataset is. */
  dataset(positionals: string[], command: string): string | undefined {
    if (positionals.length === 0 && (this.#facts ?? this.config.dataset)) return this.config.dataset;
    return onlyPath(positionals, command);
  }

  /** Scans and simulates. The report stays in the session, since it can be very large. */
  async audit(path: string | undefined, outputs?: Outputs): Promise<LiveAudit> {
    return LiveAudit.start(
      this.options,
      (engine) => openFiles(engine, path, this.#facts, (location) => outputs?.protect(location)),
      { fetchesReport: false },
    );
  }

  /** Likewise, but a facts file stands for the folder as it was then. */
  async auditAsSaved(path: string): Promise<LiveAudit> {
    return LiveAudit.start(this.options, async (engine) => engine.open(await engine.list(path)), {
      fetchesReport: false,
    });
  }
}

/** The flags that say what to simulate, as they could be typed again. */
export function asWords(flags: Flags): string[] {
  const names = Object.keys(SIMULATION_OPTIONS) as (keyof Flags)[];
  return names.flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => (value === true ? `--${name}` : [`--${name}`, `${value}`])),
  );
}

function configFile(flags: Values<typeof CONFIG_OPTIONS>): string | undefined {
  return flags.config ?? (!flags["no-config"] && existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
}

export function configuredDataset(flags: Values<typeof CONFIG_OPTIONS>): string | undefined {
  return readConfig(configFile(flags)).dataset;
}

function readConfig(file: string | undefined): Config {
  if (file === undefined) return {};
  const config = loadTools().parseConfig(file, readText(file));
  const given = Object.entries(config).filter(([, value]) => value !== null);
  const fromHere = ([key, value]: [string, unknown]): [string, unknown] => {
    const isPath = ["dataset", "pipeline", "code", "project", "baseline"].includes(key);
    return [key, isPath && !isAbsolute(value as string) ? join(dirname(file), value as string) : value];
  };
  return Object.fromEntries(given.map(fromHere));
}

function layoutOf(flags: Flags, config: Config): LayoutOptions | undefined {
  const splits = flags.split?.length ? pairs("--split", "NAME=PATH", flags.split) : Object.entries(config.splits ?? {});
  const layout = (flags.layout ?? config.layout) as Layout | undefined;
  if (layout === undefined && splits.length === 0) return undefined;
  return { layout, splits: splits.length > 0 ? Object.fromEntries(splits) : undefined };
}

function thresholdsOf(flags: Flags, config: Config): Record<string, number> {
  const given = pairs("--threshold", "NAME=VALUE", flags.threshold).map(([name, text]): [string, number] => {
    if (Number.isFinite(Number(text || NaN))) return [name, Number(text)];
    throw new InputError(`--threshold ${name} must be a number, not "${text}".`);
  });
  const all = [...Object.entries(config.thresholds ?? {}), ...given];
  return Object.fromEntries(all.map(([name, value]) => [name.replaceAll("-", "_"), value]));
}

function codeOf(file: string | undefined, flags: Flags, config: Config, args: string[]): Code | undefined {
  if (file === undefined) {
    const stray = (["project", "map", "site-packages", "gpus", "timeout"] as const).find(
      (name) => flags[name] !== undefined,
    );
    if (stray ?? args.length > 0) throw new InputError(`${stray ? `--${stray}` : "What follows --"} needs --code.`);
    return undefined;
  }
  // The config's arguments are for the config's script.
  const ownArgs = args.length > 0 || flags.code !== undefined ? args : (config.args ?? []);
  return {
    ...readCode(file, ownArgs, flags.project ?? config.project),
    paths: { ...config.map, ...Object.fromEntries(pairs("--map", "PATH=FOLDER", flags.map)) },
    sitePackages: readSitePackages(flags["site-packages"] ?? []),
    gpus: flags.gpus === undefined ? config.gpus : Number(flags.gpus),
    timeout: flags.timeout === undefined ? config.timeout : Number(flags.timeout),
  };
}
