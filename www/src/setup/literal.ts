/** Arguments as they are typed in Python, to and from JSON. Whether a value is valid is the core's to say. */

import { parseJson } from "../common/json.ts";

const KEYWORDS: Record<string, string> = { True: "true", False: "false", None: "null" };
const NUMBER = String.raw`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;
const TOKEN = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|'[^']*'|[A-Za-z_][\w.]*|${NUMBER}(?:\s*/\s*${NUMBER})*|,\s*(?=[)\]])|[()]`,
  "g",
);
const BARE_WORD = /^[A-Za-z_][\w.]*$/;

/** As in Python, a point, an exponent or a division makes a float. */
function numberAsJson(token: string): string {
  const value = token
    .split("/")
    .map(Number)
    .reduce((quotient, divisor) => quotient / divisor);
  return Number.isInteger(value) && /[./e]/i.test(token) ? value.toFixed(1) : String(value);
}

function asJson(token: string): string {
  if (token === "(") return "[";
  if (token === ")") return "]";
  if (token.startsWith(",")) return "";
  if (token.startsWith('"')) return token;
  if (token.startsWith("'")) return JSON.stringify(token.slice(1, -1));
  if (!BARE_WORD.test(token)) return numberAsJson(token);
  if (Object.values(KEYWORDS).includes(token)) return token;
  return Object.hasOwn(KEYWORDS, token) ? KEYWORDS[token]! : JSON.stringify(token);
}

/** `224, 224` and `(224, 224)` are lists, a bare word is a string, and a blank is `undefined`. */
export function parseLiteral(text: string): unknown {
  try {
    const items = parseJson(`(${text})`.replace(TOKEN, asJson)) as unknown[];
    return items.length > 1 ? items : items[0];
  } catch {
    return text;
  }
}

/** A blank or a bare word may be on its way to something else, and so may `0` and `224,`. */
export function isWholeLiteral(text: string): boolean {
  const value = parseLiteral(text);
  return value !== undefined && Number(text) !== 0 && typeof value !== "string" && !/[,.]\s*$/.test(text);
}

export function formatLiteral(value: unknown): string {
  if (value === undefined) return "";
  return Array.isArray(value) && value.length > 1 ? value.map(formatItem).join(", ") : formatItem(value);
}

function formatItem(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatItem).join(", ")}]`;
  if (typeof value === "string" && BARE_WORD.test(value) && parseLiteral(value) === value) return value;
  const json = JSON.stringify(value);
  return Object.keys(KEYWORDS).find((keyword) => KEYWORDS[keyword] === json) ?? json;
}
