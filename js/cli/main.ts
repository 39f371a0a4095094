#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { errorCode, InputError } from "../errors.ts";
import { type Command, splitAtDashes } from "./arguments.ts";
import { audit } from "./audit.ts";
import { clean } from "./clean.ts";
import { diff } from "./diff.ts";
import { explain } from "./explain.ts";
import { probe } from "./probe.ts";
import { scan } from "./scan.ts";
import { serve } from "./serve.ts";
import { print, tell } from "./terminal.ts";

const COMMANDS = new Map<string, Command>(Object.entries({ audit, clean, diff, explain, probe, scan, serve }));
const BAD_INPUT = 2;
const OUR_FAULT = 4;

const HELP = `batchlens predicts whether a folder of images will get through a PyTorch data pipeline.

Usage: batchlens COMMAND [options]

${Array.from(COMMANDS, ([name, { summary }]) => `  ${name.padEnd(9)}${summary}`).join("\n")}

Try:
  batchlens audit data/
  batchlens audit data/ --code train.py -- --batch-size 32
  batchlens clean data/ --out data-clean/
  batchlens audit --help

Exit status: 0 passes, 1 crashes or may crash, 2 bad usage or input, 3 unknown, 4 a fault in batchlens.`;

function version(): string {
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

function isHelp(arg: string): boolean {
  return arg === "--help" || arg === "-h";
}

async function show(text: string): Promise<number> {
  await print(text);
  return 0;
}

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined) throw new InputError(`Name a command.\n\n${HELP}`);
  if (name === "--version" || name === "-v") return show(version());
  if (name === "help" || isHelp(name)) return show(COMMANDS.get(args[0] ?? "")?.help ?? HELP);
  const command = COMMANDS.get(name);
  if (!command) throw new InputError(`${name} is not a command. They are ${[...COMMANDS.keys()].join(", ")}.`);
  return splitAtDashes(args)[0].some(isHelp) ? show(command.help) : command.run(args);
}

function fail(error: unknown): never {
  // The tools run in this thread, and so throw errors of that name and not of that class.
  const isInput = error instanceof Error && error.name === "InputError";
  if (isInput) tell(`batchlens: ${error.message}`);
  else tell(`batchlens: an internal error, which is worth reporting.\n${error instanceof Error ? error.stack : error}`);
  process.exit(isInput ? BAD_INPUT : OUR_FAULT);
}

// A reader that has seen enough, as `head` has, does not change the exit status.
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") fail(new InputError(`Cannot write the output (${errorCode(error)}).`));
});
process.on("uncaughtException", fail);
main(process.argv.slice(2)).then((status) => process.exit(status), fail);
