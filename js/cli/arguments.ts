import { parseArgs, type ParseArgsConfig } from "node:util";
import { InputError } from "../errors.ts";

export interface Command {
  summary: string;
  help: string;
  /** Resolves to the exit status. */
  run(args: string[]): Promise<number>;
}

export type Values<Options> = {
  [Name in keyof Options]?: Options[Name] extends { type: "boolean" }
    ? boolean
    : Options[Name] extends { multiple: true }
      ? string[]
      : string;
};

export const SCAN_OPTIONS = {
  quick: { type: "boolean" },
  workers: { type: "string" },
  "time-limit": { type: "string" },
} as const;

export const SCAN_HELP = `  --quick                 Check each file's structure, and assume that sound files decode
  --workers N             Files to decode at once (default: one for each core, up to 8)
  --time-limit SECONDS    Give a file up as not checked after this long (default: 60)`;

/** `parseArgs`, with messages that name the option and say what to do. */
export function parse<const Options extends NonNullable<ParseArgsConfig["options"]>>(
  args: string[],
  options: Options,
): { values: Values<Options>; positionals: string[] } {
  const { values, positionals, tokens } = parseArgs<ParseArgsConfig>({ args, options, strict: false, tokens: true });
  for (const token of tokens ?? []) {
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    if (!option) throw new InputError(`${token.rawName} is not an option here. See --help.`);
    const lacksValue = token.value === undefined || (!token.inlineValue && token.value.startsWith("--"));
    if (option.type === "string" && lacksValue) throw new InputError(`${token.rawName} needs a value.`);
    if (option.type === "boolean" && token.inlineValue) throw new InputError(`${token.rawName} takes no value.`);
  }
  return { values: values as Values<Options>, positionals };
}

/** Repeats a flag before each of the values that follow it, as a shell's glob leaves them. */
export function spread(args: string[], flag: string): string[] {
  let count = -1;
  return args.flatMap((arg) => {
    if (arg.startsWith("-")) count = arg === flag ? 0 : -1;
    else if (count >= 0 && count++ > 0) return [flag, arg];
    return [arg];
  });
}

/** Our own arguments, and those after `--`, which are the script's. */
export function splitAtDashes(args: string[]): [own: string[], script: string[]] {
  const dashes = args.indexOf("--");
  return dashes < 0 ? [args, []] : [args.slice(0, dashes), args.slice(dashes + 1)];
}

export function onlyPath(positionals: string[], command: string): string {
  const [path, extra] = positionals;
  if (!path) throw new InputError(`Name the folder or archive: batchlens ${command} DIR`);
  if (extra !== undefined) throw new InputError(`${command} takes one folder or archive, but ${extra} is a second.`);
  return path;
}

export function wholeNumber(flag: string, text: string, least: number, most: number): number {
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  throw new InputError(`${flag} must be a whole number from ${least} to ${most}, not "${text}".`);
}

export function oneOf<const Choice extends string>(flag: string, text: string, choices: readonly Choice[]): Choice {
  if (choices.includes(text as Choice)) return text as Choice;
  throw new InputError(`${flag} must be one of ${choices.join(", ")}; not "${text}".`);
}

/** The two sides of each value of a flag such as `--map FROM=TO`. */
export function pairs(flag: string, form: string, texts: string[] = []): [string, string][] {
  return texts.map((text) => {
    const equals = text.indexOf("=");
    if (equals < 1) throw new InputError(`${flag} must be ${form}, not "${text}".`);
    return [text.slice(0, equals), text.slice(equals + 1)];
  });
}

export function scanOptions(values: Values<typeof SCAN_OPTIONS>): {
  quick?: boolean;
  workers?: number;
  timeLimit?: number;
} {
  const { quick, workers, "time-limit": timeLimit } = values;
  return {
    quick,
    workers: workers === undefined ? undefined : wholeNumber("--workers", workers, 1, 256),
    timeLimit: timeLimit === undefined ? undefined : wholeNumber("--time-limit", timeLimit, 1, 86_400),
  };
}
