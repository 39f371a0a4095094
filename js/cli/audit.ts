import { EXPORT_TYPES, LiveAudit, type Simulation } from "../audit.ts";
import type { Engine } from "../engine.ts";
import { InputError } from "../errors.ts";
import type { Conclusion, ExportKind, Layout, LayoutOptions, Verdict } from "../generated/core.js";
import { openFiles } from "../opening.ts";
import type { Code } from "../python/code.ts";
import { readCode } from "../python/node.ts";
import {
  type Command,
  oneOf,
  onlyPath,
  pairs,
  parse,
  SCAN_HELP,
  SCAN_OPTIONS,
  scanOptions,
  splitAtDashes,
  spread,
  type Values,
} from "./arguments.ts";
import { readText } from "./files.ts";
import { Outputs } from "./outputs.ts";
import {
  print,
  printable,
  printableJson,
  printableWithColours,
  showProgress,
  tell,
  wantsColour,
  write,
} from "./terminal.ts";

const OPTIONS = {
  ...SCAN_OPTIONS,
  pipeline: { type: "string" },
  code: { type: "string" },
  project: { type: "string" },
  map: { type: "string", multiple: true },
  gpus: { type: "string" },
  timeout: { type: "string" },
  layout: { type: "string" },
  split: { type: "string", multiple: true },
  threshold: { type: "string", multiple: true },
  facts: { type: "string", multiple: true },
  json: { type: "boolean" },
  traceback: { type: "string" },
  export: { type: "string", multiple: true },
  force: { type: "boolean" },
  "fail-on": { type: "string" },
} as const;

const EXPORT_KINDS = Object.keys(EXPORT_TYPES) as ExportKind[];
const SEVERITIES = ["crash", "silent", "advice"] as const;
const EXIT_STATUS: Record<Verdict, number> = { passes: 0, crashes: 1, "may-crash": 1, unknown: 3 };

export const audit: Command = {
  summary: "Predict whether a dataset gets through a pipeline",
  help: `Usage: batchlens audit DIR [--pipeline FILE.json | --code FILE.py [-- ARGS...]] [options]

DIR is a folder, a .zip, a .tar, a .tar.gz or a folder of tar shards. It is never changed.
With no pipeline and no code, the verdict is for the usual ImageNet recipe.

What to simulate:
  --pipeline FILE         A Pipeline, as JSON
  --code FILE             A training script or notebook to dry-run; its own arguments go after --
  --project DIR           The folder that the script may read, besides the dataset
  --map PATH=FOLDER       A path in the script and the folder of DIR that it means (. for all); repeatable
  --gpus N                How many GPUs the script sees (default 1)
  --timeout SECONDS       How long the script may run without reading anything new (default 30)
  --layout NAME           The layout, in place of the one that is detected
  --split NAME=PATH       A split's folder or table, in place of those detected; repeatable
  --threshold NAME=VALUE  A quality threshold, such as blurry=0.2; repeatable

How to read the files:
${SCAN_HELP}
  --facts FILE...         Reuse what "batchlens scan" saved; DIR may then be left out

What to give back:
  --json                  The report as JSON
  --traceback FILE        Find the files or settings behind a Python traceback (- for standard input)
  --export KIND=FILE      Write a file (- for standard output); repeatable. KIND is one of:
                          ${EXPORT_KINDS.join(", ")}
  --force                 Let an export replace a file that is not an unedited export
  --fail-on SEVERITY      Exit with 1 on a finding this severe: crash (the default), silent or advice

Exit status: 0 passes, 1 crashes or may crash, 2 bad usage or input, 3 unknown, 4 a fault in batchlens.`,

  async run(args) {
    const [own, scriptArgs] = splitAtDashes(args);
    const { values, positionals } = parse(spread(own, "--facts"), OPTIONS);
    const path = values.facts && positionals.length === 0 ? undefined : onlyPath(positionals, "audit");
    const failOn = oneOf("--fail-on", values["fail-on"] ?? "crash", SEVERITIES);
    const traceback = values.traceback === undefined ? undefined : readText(values.traceback);
    const outputs = new Outputs(
      [values.pipeline, values.code, values.traceback, ...(values.facts ?? [])],
      values.force,
    );
    if (path !== undefined) outputs.protect(path);
    if (values.json) outputs.claim("-");
    const exports = pairs("--export", "KIND=FILE", values.export).map(([kind, file]) => ({
      kind: oneOf("--export's KIND", kind, EXPORT_KINDS),
      output: outputs.claim(file),
    }));

    const options = {
      ...scanOptions(values),
      ...simulation(values),
      code: code(values, scriptArgs),
      onProgress: showProgress,
    };
    const open = (engine: Engine): Promise<void> =>
      openFiles(engine, path, values.facts, (location) => outputs.protect(location));
    const live = await LiveAudit.start(options, open, { fetchesReport: false });
    const conclusion = await live.engine.session.call("conclude");
    if (!exports.some(({ output }) => output.isStandardOutput)) {
      await (values.json ? printJson : printText)(live, traceback);
    }
    // All are made before any is written, so that a refusal leaves no half of a pair.
    const made = await Promise.all(exports.map(async ({ kind }) => (await live.export(kind)).arrayBuffer()));
    for (const [index, { output }] of exports.entries()) {
      await output.write(new Uint8Array(made[index]!));
      if (!output.isStandardOutput) tell(`Wrote ${output.name}.`);
    }
    return exitStatus(conclusion, failOn);
  },
};

function simulation(values: Values<typeof OPTIONS>): Simulation {
  const layout: LayoutOptions = {
    layout: values.layout as Layout | undefined,
    splits: values.split && Object.fromEntries(pairs("--split", "NAME=PATH", values.split)),
  };
  const thresholds = pairs("--threshold", "NAME=VALUE", values.threshold).map(([name, text]) => {
    if (!Number.isFinite(Number(text || NaN)))
      throw new InputError(`--threshold ${name} must be a number, not "${text}".`);
    return [name.replaceAll("-", "_"), Number(text)];
  });
  return {
    pipeline: values.pipeline === undefined ? undefined : readText(values.pipeline),
    layout: (layout.layout ?? layout.splits) === undefined ? undefined : layout,
    thresholds: Object.fromEntries(thresholds),
  };
}

function code(values: Values<typeof OPTIONS>, args: string[]): Code | undefined {
  if (values.code === undefined) {
    const stray = (["project", "map", "gpus", "timeout"] as const).find((name) => values[name] !== undefined);
    if (stray ?? args.length > 0) throw new InputError(`${stray ? `--${stray}` : "What follows --"} needs --code.`);
    return undefined;
  }
  if (values.pipeline !== undefined) throw new InputError("Give --pipeline or --code, not both.");
  return {
    ...readCode(values.code, args, values.project),
    paths: Object.fromEntries(pairs("--map", "PATH=FOLDER", values.map)),
    gpus: values.gpus === undefined ? undefined : Number(values.gpus),
    timeout: values.timeout === undefined ? undefined : Number(values.timeout),
  };
}

async function printJson(live: LiveAudit, traceback: string | undefined): Promise<void> {
  const trace = traceback === undefined ? undefined : await live.trace(traceback);
  await live.engine.session.writeJson(trace, (text) => write(printableJson(text)));
}

async function printText({ engine: { session } }: LiveAudit, traceback: string | undefined): Promise<void> {
  const colour = wantsColour();
  const parts = [await session.call("text", colour)];
  if (traceback !== undefined) parts.push(await session.call("traceText", traceback, colour));
  await print((colour ? printableWithColours : printable)(parts.join("\n")));
}

function exitStatus({ verdict, severities }: Conclusion, failOn: (typeof SEVERITIES)[number]): number {
  const failing: string[] = SEVERITIES.slice(1, SEVERITIES.indexOf(failOn) + 1);
  return severities.some((severity) => failing.includes(severity)) ? 1 : EXIT_STATUS[verdict];
}
