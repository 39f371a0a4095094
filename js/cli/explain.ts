import { InputError } from "../errors.ts";
import { type Command, parse } from "./arguments.ts";
import { printText, wantsColour } from "./terminal.ts";
import { loadTools } from "./tools.ts";

export const explain: Command = {
  summary: "Say what a check finds, why that matters, and what to do",
  help: `Usage: batchlens explain [CHECK]

With no name, lists every check.`,

  async run(args) {
    const [check, extra] = parse(args, {}).positionals;
    if (extra !== undefined) throw new InputError(`explain takes one check, but ${extra} is a second.`);
    await printText(loadTools().explain(check, wantsColour()));
    return 0;
  },
};
