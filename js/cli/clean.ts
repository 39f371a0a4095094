import { constants, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { copyFile, link, mkdir, realpath, rename, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { LiveAudit } from "../audit.ts";
import type { CleanFile } from "../clean.ts";
import { InputError } from "../errors.ts";
import type { CleanOptions } from "../generated/tools.js";
import { systemPath } from "../node/names.ts";
import { openFiles } from "../opening.ts";
import { type Command, oneOf, parse, SCAN_HELP, spread, type Values, wholeNumber } from "./arguments.ts";
import { EXIT_STATUS } from "./audit.ts";
import { failure } from "./files.ts";
import { Outputs } from "./outputs.ts";
import { Settings, SIMULATION_OPTIONS } from "./simulation.ts";
import { print, printableJson, printText, tell, wantsColour } from "./terminal.ts";
import { loadTools } from "./tools.ts";

const { code: _code, project: _project, map: _map, gpus: _gpus, timeout: _timeout, ...SHARED } = SIMULATION_OPTIONS;
const OPTIONS = {
  ...SHARED,
  out: { type: "string" },
  "dry-run": { type: "boolean" },
  checks: { type: "string", multiple: true },
  skip: { type: "string", multiple: true },
  rgb: { type: "boolean" },
  upright: { type: "boolean" },
  seed: { type: "string" },
  link: { type: "string" },
  record: { type: "string" },
  json: { type: "boolean" },
  force: { type: "boolean" },
} as const;

const FILES_AT_ONCE = 8;
const LINKS = ["hard", "symbolic"] as const;
type Link = (typeof LINKS)[number];

export const clean: Command = {
  summary: "Make a copy without the faults, and audit it",
  help: `Usage: batchlens clean DIR --out NEW [options]

Makes a copy in the same layout: broken, leaked, repeated and conflicting pictures are left out, turned ones are
saved upright, and tables and annotations are rewritten to match. DIR is never changed.

  --out NEW               A folder that does not exist yet, or is empty
  --dry-run               Say what would be done, and write nothing
  --checks CHECK,...      Act on these; "default" stands for the usual ones, as in default,near-duplicates,dark
  --skip CHECK,...        Leave these alone
  --rgb                   Convert every picture to RGB, not only those that a finding blames
  --upright               Likewise, turn every picture upright
  --split 80/10/10        Make new splits, class by class, with look-alikes kept together
  --seed N                Draw other splits (default 0)
  --link KIND             Make hard or symbolic links to unchanged files, not copies
  --record FILE           Where to say what was left out and why (default: NEW.clean.json)
  --force                 Let the record replace a file that is not an unedited record
  --json                  Print the record as JSON

The findings are those of an audit with --pipeline, --layout, --split NAME=PATH, --threshold, --facts and --config.
${SCAN_HELP}

The exit status is that of the copy's audit.`,

  async run(args) {
    const { values, positionals } = parse(spread(args, "--facts"), OPTIONS);
    const settings = new Settings({ ...values, split: values.split?.filter((text) => text.includes("=")) }, [], false);
    const path = settings.dataset(positionals, "clean");
    const linkKind = values.link === undefined ? undefined : oneOf("--link", values.link, LINKS);
    if (values.out === undefined && !values["dry-run"]) throw new InputError("Say where the copy goes: --out NEW");
    const outputs = new Outputs(settings.inputs, values.force);
    if (path !== undefined) outputs.protect(path);
    const out = values.out?.replace(/(?<=.)\/+$/, "");
    const target = out === undefined ? undefined : claimFolder(outputs, out);
    const options = cleanOptions(values, target);
    loadTools().checkCleanOptions(JSON.stringify(options));
    if (values.json) outputs.claim("-");
    const recordFile = values["dry-run"] ? undefined : outputs.claim(values.record ?? `${target}.clean.json`);

    const live = await settings.audit(path, outputs);
    const copy = await live.clean(options);
    const record = `${JSON.stringify(copy.record, undefined, 2)}\n`;
    const isQuiet = values.json || recordFile?.isStandardOutput;
    if (values.json) await print(printableJson(record));
    if (!isQuiet) await printText(await copy.text(recordFile ? 8 : 2 ** 31, wantsColour()));
    if (!recordFile) return 0;

    await writeCopy(copy.files, target!, linkKind, () => recordFile.write(Buffer.from(printableJson(record))));
    live.close();
    tell(`Wrote ${out} and ${recordFile.name}. The copy's audit:`);
    const result = await LiveAudit.start(
      { ...settings.options, ...copy.simulation },
      (engine) => openFiles(engine, out, undefined),
      { fetchesReport: false },
    );
    const verdict = await result.engine.session.call("conclude");
    const text = await result.engine.session.call("text", !isQuiet && wantsColour());
    await (isQuiet ? tell(text) : printText(text));
    return EXIT_STATUS[verdict];
  },
};

function cleanOptions(values: Values<typeof OPTIONS>, destination: string | undefined): CleanOptions {
  const names = (lists: string[] = []): string[] => lists.flatMap((list) => list.split(","));
  const shares = values.split?.findLast((text) => !text.includes("="));
  if (shares !== undefined && !/^[\d.]+(\/[\d.]+)+$/.test(shares)) {
    throw new InputError(`--split must be shares, such as 80/10/10, or NAME=PATH; not "${shares}".`);
  }
  if (values.seed !== undefined && shares === undefined) throw new InputError("--seed needs --split with shares.");
  return {
    checks: names(values.checks),
    skip: names(values.skip),
    rgb: values.rgb,
    upright: values.upright,
    split: shares?.split("/").map((share) => Number(share) || 0),
    seed: values.seed === undefined ? undefined : wholeNumber("--seed", values.seed, 0, 2 ** 32 - 1),
    destination,
  };
}

function claimFolder(outputs: Outputs, name: string): string {
  const target = outputs.claimPlace(name);
  if (existsSync(target) && (!statSync(target).isDirectory() || readdirSync(target).length > 0)) {
    throw new InputError(`${name} exists already, and clean never replaces anything. Choose a new folder.`);
  }
  return target;
}

/** The copy is made under another name, so that `target` is whole or not there, however this process ends. */
async function writeCopy(
  files: CleanFile[],
  target: string,
  kind: Link | undefined,
  beforeDone: () => Promise<void>,
): Promise<void> {
  const partial = join(dirname(target), `.${basename(target)}.${crypto.randomUUID().slice(0, 8)}.partial`);
  const tidy = (): void => rmSync(partial, { recursive: true, force: true, maxRetries: 5 });
  const stop = (signal: NodeJS.Signals): void => {
    tidy();
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", stop).once("SIGTERM", stop);
  const pending = files.values();
  const folders = new Map<string, Promise<unknown>>();
  let problem: unknown;
  const work = async (): Promise<void> => {
    for (const file of pending) {
      if (problem) return;
      const path = `${partial}/${file.path}`;
      if (!folders.has(dirname(path)))
        folders.set(dirname(path), mkdir(systemPath(dirname(path)), { recursive: true }));
      await folders
        .get(dirname(path))!
        .then(() => place(file, systemPath(path), kind))
        .catch((error: unknown) => (problem ??= failure("write", join(target, file.path), error)));
    }
  };
  try {
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
    if (problem) throw problem;
    await beforeDone();
    await rename(partial, target);
  } catch (error) {
    tidy();
    throw failure("write", target, error);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

/** Never onto a file that is there: where letter case is ignored, that could be a link into the source. */
async function place(file: CleanFile, to: string | Buffer, kind: Link | undefined): Promise<void> {
  const original = await file.original();
  if (typeof original !== "string") return writeFile(to, await file.bytes(), { flag: "wx" });
  if (!kind) return copyFile(systemPath(original), to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  return (kind === "hard" ? link : symlink)(await realpath(systemPath(original), "buffer"), to);
}
