import { resolve } from "node:path";
import { Engine } from "../engine.ts";
import { InputError } from "../errors.ts";
import { isSavedFacts, nameSavedFacts } from "../saved-facts.ts";
import type { Shard } from "../shard.ts";
import { type Command, onlyPath, parse, SCAN_HELP, SCAN_OPTIONS, scanOptions, spread } from "./arguments.ts";
import { Outputs } from "./outputs.ts";
import { CONFIG_OPTIONS, configuredDataset } from "./simulation.ts";
import { showProgress, tell } from "./terminal.ts";

const OPTIONS = {
  ...SCAN_OPTIONS,
  ...CONFIG_OPTIONS,
  out: { type: "string" },
  force: { type: "boolean" },
  shard: { type: "string" },
  facts: { type: "string", multiple: true },
} as const;

const MOST_SHARDS = 1_000_000;

export const scan: Command = {
  summary: "Read a dataset once, and save its facts for later audits",
  help: `Usage: batchlens scan DIR --out FILE [options]

Saves the facts about every file, with the tables and label files beside them.
Use FILE with "batchlens audit --facts FILE", or drop it on the page.

  --out FILE              Where to save them; .facts is the usual suffix
  --force                 Replace FILE even if it is no facts file
  --shard I/N             Scan only part I of N, counting from 0
  --facts FILE...         Start from an earlier scan, and read only what has changed
${SCAN_HELP}`,

  async run(args) {
    const { values, positionals } = parse(spread(args, "--facts"), OPTIONS);
    const path = (positionals.length === 0 && configuredDataset(values)) || onlyPath(positionals, "scan");
    const { out, facts, quick } = values;
    if (!out) throw new InputError("Say where to save the facts: --out FILE");
    const outputs = new Outputs([], values.force);
    outputs.protect(path);
    const output = outputs.claim(out, isSavedFacts);
    const shard = values.shard === undefined ? undefined : parseShard(values.shard);

    const engine = new Engine({ ...scanOptions(values), onProgress: showProgress });
    if (facts) await engine.restore(nameSavedFacts(facts));
    await engine.open(await engine.list(path), shard);
    await engine.scanAll(!quick);
    if (!quick) await engine.decodeRest();
    await engine.session.call("setLocation", resolve(path));
    await output.write(await engine.session.call("snapshot"));
    const count = engine.source.paths.length;
    tell(`Saved the facts of ${count.toLocaleString("en")} ${count === 1 ? "file" : "files"} in ${out}.`);
    return 0;
  },
};

function parseShard(text: string): Shard {
  const [index = NaN, count = NaN] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(`--shard must be I/N, with I from 0 to N-1, such as 0/4; not "${text}".`);
}
