import { statSync } from "node:fs";
import { InputError } from "../errors.ts";
import type { DatasetVersion } from "../generated/tools.js";
import { type Command, parse, SCAN_HELP, splitAtDashes } from "./arguments.ts";
import { readText } from "./files.ts";
import { Settings, SIMULATION_HELP, SIMULATION_OPTIONS } from "./simulation.ts";
import { print, printableJson, printText, wantsColour } from "./terminal.ts";
import { loadTools } from "./tools.ts";

const { facts: _facts, ...OPTIONS } = { ...SIMULATION_OPTIONS, json: { type: "boolean" } } as const;

export const diff: Command = {
  summary: "Compare two versions of a dataset",
  help: `Usage: batchlens diff A B [options]

Lists the files, classes, histograms and findings that differ. Each of A and B is a folder, an archive,
a facts file (taken as it was saved) or a report.json.

  --json                  The differences as JSON

${SIMULATION_HELP}

How to read the files:
${SCAN_HELP}`,

  async run(args) {
    const [own, scriptArgs] = splitAtDashes(args);
    const { values, positionals } = parse(own, OPTIONS);
    if (positionals.length !== 2) throw new InputError("Name the two versions: batchlens diff A B");
    const settings = new Settings(values, scriptArgs);
    const before = await versionOf(positionals[0]!, settings);
    const text = before.diff(await versionOf(positionals[1]!, settings), values.json ?? false, wantsColour());
    await (values.json ? print(printableJson(text)) : printText(text));
    return 0;
  },
};

async function versionOf(path: string, settings: Settings): Promise<DatasetVersion> {
  const tools = loadTools();
  if (path.endsWith(".json") && statSync(path, { throwIfNoEntry: false })?.isFile()) {
    return new tools.DatasetVersion(path, readText(path));
  }
  const live = await settings.auditAsSaved(path);
  await live.engine.session.call("conclude");
  const report = await (await live.export("report.json")).text();
  const facts = await live.engine.session.call("snapshot");
  live.close();
  return new tools.DatasetVersion(path, report, facts);
}
