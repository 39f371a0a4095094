import { existsSync } from "node:fs";
import { LiveAudit } from "../audit.ts";
import type { Engine } from "../engine.ts";
import type { Report, Verdict } from "../generated/core.js";
import { nameSavedFacts } from "../saved-facts.ts";
import { type Command, oneOf, onlyPath, parse, SCAN_HELP, SCAN_OPTIONS, scanOptions, spread } from "./arguments.ts";
import { readText } from "./files.ts";
import { print, printable, printableJson, showProgress, tell } from "./terminal.ts";

const OPTIONS = {
  ...SCAN_OPTIONS,
  pipeline: { type: "string" },
  facts: { type: "string", multiple: true },
  "fail-on": { type: "string" },
  json: { type: "boolean" },
} as const;

const SEVERITIES = ["crash", "silent", "advice"] as const;
const EXIT_STATUS: Record<Verdict, number> = { passes: 0, crashes: 1, "may-crash": 1, unknown: 3 };

export const audit: Command = {
  summary: "Predict whether a dataset gets through a pipeline",
  help: `Usage: batchlens audit DIR [options]

${SCAN_HELP}`,

  async run(args) {
    const { values, positionals } = parse(spread(args, "--facts"), OPTIONS);
    const path = values.facts && positionals.length === 0 ? undefined : onlyPath(positionals, "audit");
    const failOn = oneOf("--fail-on", values["fail-on"] ?? "crash", SEVERITIES);
    const pipeline = values.pipeline === undefined ? undefined : readText(values.pipeline);
    const options = { ...scanOptions(values), pipeline, onProgress: showProgress };
    const { report } = await LiveAudit.start(options, (engine) => open(engine, path, values.facts));
    await print(values.json ? printableJson(JSON.stringify(report, null, 2)) : printable(report.summary));
    return exitStatus(report, failOn);
  },
};

/** With saved facts and no path, the files are looked for where they were scanned. */
async function open(engine: Engine, path: string | undefined, facts: string[] | undefined): Promise<void> {
  const saved = facts && (await engine.restore(nameSavedFacts(facts)));
  if (path !== undefined) return engine.open(await engine.list(path));
  const { root, location } = saved!;
  if (existsSync(location)) return engine.open({ ...(await engine.list(location)), root });
  tell(`${location} is not on this machine, so the saved facts are used as they are.`);
}

function exitStatus(report: Report, failOn: (typeof SEVERITIES)[number]): number {
  const failing: string[] = SEVERITIES.slice(1, SEVERITIES.indexOf(failOn) + 1);
  return report.findings.some((finding) => failing.includes(finding.severity)) ? 1 : EXIT_STATUS[report.verdict];
}
