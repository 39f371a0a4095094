import { relative, sep } from "node:path";
import { EXPORT_TYPES, type LiveAudit } from "../audit.ts";
import { InputError } from "../errors.ts";
import type { ExportKind, Invocation, Verdict } from "../generated/core.js";
import type { Gate, GateFormat, Rules } from "../generated/tools.js";
import { systemPath } from "../node/names.ts";
import { type Command, oneOf, pairs, parse, SCAN_HELP, splitAtDashes, spread, type Values } from "./arguments.ts";
import { readText } from "./files.ts";
import { Fixer } from "./fixing.ts";
import { type Output, Outputs } from "./outputs.ts";
import { asWords, Settings, SIMULATION_HELP, SIMULATION_OPTIONS } from "./simulation.ts";
import { printableJson, printText, tell, wantsColour, write } from "./terminal.ts";
import { loadTools } from "./tools.ts";

const OPTIONS = {
  ...SIMULATION_OPTIONS,
  fix: { type: "string", multiple: true },
  json: { type: "boolean" },
  traceback: { type: "string" },
  export: { type: "string", multiple: true },
  force: { type: "boolean" },
  "fail-on": { type: "string", multiple: true },
  baseline: { type: "string" },
  "no-baseline": { type: "boolean" },
  "update-baseline": { type: "boolean" },
} as const;

const REPORT_KINDS = Object.keys(EXPORT_TYPES) as ExportKind[];
const GATE_KINDS: GateFormat[] = ["github", "summary.md", "junit.xml"];
const OTHER_KINDS = ["patch", "paths", "paths0"] as const;
const KINDS = [...REPORT_KINDS, ...OTHER_KINDS, ...GATE_KINDS];
type Kind = (typeof KINDS)[number];

export const EXIT_STATUS: Record<Verdict, number> = { passes: 0, crashes: 1, "may-crash": 1, unknown: 3 };

export const audit: Command = {
  summary: "Predict whether a dataset gets through a pipeline",
  help: `Usage: batchlens audit DIR [--pipeline FILE.json | --code FILE.py [-- ARGS...]] [options]

DIR is a folder, a .zip, a .tar, a .tar.gz or a folder of tar shards. It is never changed.
With no pipeline and no code, the verdict is for the usual ImageNet recipe.

${SIMULATION_HELP}
  --fix NAME              Simulate with a fix that the report offers, such as crop-centre; repeatable

How to read the files:
${SCAN_HELP}
  --facts FILE...         Reuse what "batchlens scan" saved; DIR may then be left out

What to give back:
  --json                  The report as JSON
  --traceback FILE        Find the files or settings behind a Python traceback (- for standard input)
  --export KIND=FILE      Write a file (- for standard output); repeatable. KIND is one of:
                          ${REPORT_KINDS.join(", ")},
                          ${[...OTHER_KINDS, ...GATE_KINDS].join(", ")}
  --force                 Let an export replace a file that is not an unedited export

What fails:
  --fail-on WHAT,...      Besides a crash: a severity (silent, advice), or the names of checks
  --baseline FILE         An earlier report.json; only findings that it lacks fail, and only those are shown
  --no-baseline           Leave the config's baseline aside
  --update-baseline       Write the report as the baseline

Exit status: 0 passes, 1 crashes or may crash, 2 bad usage or input, 3 unknown, 4 a fault in batchlens.`,

  async run(args) {
    const [own, scriptArgs] = splitAtDashes(args);
    const { values, positionals } = parse(spread(own, "--facts"), OPTIONS);
    const settings = new Settings(values, scriptArgs);
    const path = settings.dataset(positionals, "audit");
    const traceback = values.traceback === undefined ? undefined : readText(values.traceback);
    const named = values["no-baseline"] ? undefined : (values.baseline ?? settings.config.baseline);
    const baseline = values["update-baseline"] ? undefined : named;

    const outputs = new Outputs([...settings.inputs, values.traceback, baseline], values.force);
    if (path !== undefined) outputs.protect(path);
    const exports = claimExports(values, outputs, named);
    const failOn = values["fail-on"]?.flatMap((words) => words.split(",")) ?? settings.config["fail-on"] ?? [];
    const needsGate = exports.some(({ kind }) => !REPORT_KINDS.includes(kind as ExportKind) && kind !== "patch");
    const rules = needsGate || failOn.length > 0 || baseline !== undefined ? rulesOf(failOn, baseline) : undefined;

    const live = await settings.audit(path, outputs);
    const fixer = new Fixer(live, settings.options);
    for (const name of values.fix ?? []) await fixer.apply(name);
    const verdict = await live.engine.session.call("conclude");
    const gate = rules?.judge(await (await live.export("report.json")).text(), fromHere(live));

    const showsNews = baseline !== undefined && !values.json && traceback === undefined;
    const isQuiet = exports.some(({ output }) => output.isStandardOutput);
    if (values.json) await printJson(live, traceback);
    else if (showsNews && !isQuiet) await printText(gate!.text(wantsColour()));
    else if (!isQuiet) {
      const invocation = {
        dataset: positionals[0],
        options: asWords(values),
        fixes: values.fix ?? [],
        script_args: scriptArgs,
      };
      await printReport(live, traceback, invocation);
    }
    await writeExports(exports, { live, gate, fixer });
    if (values["update-baseline"]) return 0;
    if (gate && (isQuiet || !showsNews)) tell(gate.headline());
    return gate ? gate.exitStatus() : EXIT_STATUS[verdict];
  },
};

interface Export {
  kind: Kind;
  output: Output;
}

function claimExports(values: Values<typeof OPTIONS>, outputs: Outputs, baseline: string | undefined): Export[] {
  if (values.json) outputs.claim("-");
  const exports = pairs("--export", "KIND=FILE", values.export).map(([kind, file]) => ({
    kind: oneOf("--export's KIND", kind, KINDS),
    output: outputs.claim(file),
  }));
  if (!values["update-baseline"]) return exports;
  if (baseline === undefined) throw new InputError("--update-baseline needs --baseline FILE, or one in the config.");
  return [...exports, { kind: "report.json", output: outputs.claim(baseline, isReport) }];
}

function isReport(bytes: Uint8Array): boolean {
  try {
    rulesOf([], undefined).setBaseline("", new TextDecoder().decode(bytes));
    return true;
  } catch {
    return false;
  }
}

function rulesOf(failOn: string[], baseline: string | undefined): Rules {
  const rules = new (loadTools().Rules)(failOn);
  if (baseline !== undefined) rules.setBaseline(baseline, readText(baseline));
  return rules;
}

/** The folder that the report's paths start from, as seen from the working directory. */
function fromHere({ engine: { source } }: LiveAudit): string {
  return relative(".", source.directory ?? source.root).replaceAll(sep, "/");
}

interface Results {
  live: LiveAudit;
  gate: Gate | undefined;
  fixer: Fixer;
}

/** All are made before any is written, so that a refusal leaves no half of a set. */
async function writeExports(exports: Export[], results: Results): Promise<void> {
  // A patch may simulate again, and so goes last.
  const ordered = exports.toSorted((one, other) => Number(one.kind === "patch") - Number(other.kind === "patch"));
  const made: Uint8Array[] = [];
  for (const { kind } of ordered) made.push(await make(kind, results));
  for (const [index, { output }] of ordered.entries()) {
    await output.write(made[index]!);
    if (!output.isStandardOutput) tell(`Wrote ${output.name}.`);
  }
}

async function make(kind: Kind, { live, gate, fixer }: Results): Promise<Uint8Array> {
  if (kind === "patch") return Buffer.from(await fixer.patch());
  if (kind === "paths" || kind === "paths0")
    return pathList(gate!.pathsAtFault(), kind === "paths" ? "\n" : "\0", live);
  if (GATE_KINDS.includes(kind as GateFormat)) return Buffer.from(gate!.format(kind as GateFormat));
  return new Uint8Array(await (await live.export(kind as ExportKind)).arrayBuffer());
}

function pathList(paths: string[], end: string, live: LiveAudit): Uint8Array {
  if (live.engine.source.directory === undefined) {
    throw new InputError("These files have no paths on disk, so there is no list for xargs. Export report.json.");
  }
  if (paths.some((path) => path.includes(end))) {
    throw new InputError("A name holds a line break, so a list of lines would name other files. Export paths0.");
  }
  return Buffer.concat(paths.map((path) => Buffer.from(systemPath(path + end))));
}

async function printJson(live: LiveAudit, traceback: string | undefined): Promise<void> {
  const trace = traceback === undefined ? undefined : await live.trace(traceback);
  await live.engine.session.writeJson(trace, (text) => write(printableJson(text)));
}

async function printReport(
  { engine: { session } }: LiveAudit,
  traceback: string | undefined,
  invocation: Invocation,
): Promise<void> {
  const colour = wantsColour();
  const parts = [await session.call("text", colour)];
  if (traceback !== undefined) parts.push(await session.call("traceText", traceback, colour));
  await printText(parts.join("\n") + (await session.call("nextStep", invocation, colour)));
}
