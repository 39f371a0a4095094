// Everything that the CLI prints passes through here, so that no file name can drive the terminal.

import { replaceRawBytes } from "../node/names.ts";
import type { Progress } from "../progress.ts";

/* oxlint-disable no-control-regex */
const CONTROLS = /[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const COLOURS = /(\x1b\[[\d;]*m)/;
/* oxlint-enable no-control-regex */

const PHASES: Record<Progress["phase"], string> = {
  listing: "Listing",
  structure: "Reading",
  pixels: "Decoding",
  script: "Running the script",
};

function hex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}

/** Spells out control characters but the newline, and the bytes of a name that are not UTF-8. */
export function printable(text: string): string {
  const spelt = text.replace(CONTROLS, (control) =>
    control > "\xff" ? `\\u${hex(control, 4)}` : `\\x${hex(control, 2)}`,
  );
  return replaceRawBytes(spelt, (byte) => `\\x${byte}`);
}

/** For text from the core, which has spelt out the escapes in names, so that those left are its own colours. */
function printableWithColours(text: string): string {
  return text
    .split(COLOURS)
    .map((part, index) => (index % 2 === 1 ? part : printable(part)))
    .join("");
}

/** The same JSON, safe to show. Bytes that are not UTF-8 are written as Python's `os.listdir` gives them. */
export function printableJson(json: string): string {
  return replaceRawBytes(
    json.replace(CONTROLS, (control) => `\\u${hex(control, 4)}`),
    (byte) => `\\udc${byte}`,
  );
}

export function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0";
  return process.stdout.isTTY === true && !NO_COLOR && TERM !== "dumb";
}

/** Resolves once the text has left, so that a slow pipe holds us back. */
export function write(text: string | Uint8Array): Promise<void> {
  clearProgress();
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

/** Writes whole lines. */
export function print(text: string): Promise<void> {
  return write(text.endsWith("\n") ? text : `${text}\n`);
}

/** For text from the core, which was asked for it with `wantsColour()`. */
export function printText(text: string): Promise<void> {
  return print((wantsColour() ? printableWithColours : printable)(text));
}

export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

let progressShown = false;

export function showProgress({ phase, done, total, rate }: Progress): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
  const count = (value: number): string => Math.round(value).toLocaleString("en");
  let line = PHASES[phase];
  if (total > 0) line += ` ${count(done)} of ${count(total)} files, ${count(rate)} a second`;
  else if (done > 0) line += ` ${count(done)} files`;
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  progressShown = true;
}

function clearProgress(): void {
  if (progressShown) process.stderr.write("\r\x1b[K");
  progressShown = false;
}
