/** JSON in which `64.0` stays a float, as it does in Python. */

declare global {
  interface JSON {
    rawJSON?(text: string): unknown;
    isRawJSON?(value: unknown): boolean;
  }
}

/** A float with a whole value becomes raw JSON, which `JSON.stringify` writes as it was read. */
export function parseJson(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source = "" }: { source?: string } = {}) =>
    Number.isInteger(value) && /[.e]/i.test(source) ? (JSON.rawJSON?.(source) ?? value) : value,
  );
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Undefined for text that is not a JSON object. */
export function parseRecord(text: string): Record<string, unknown> | undefined {
  try {
    const value = parseJson(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The order of keys does not count, nor does a key that is undefined. A Blob equals only itself. */
export function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => equal(item, b[at]));
  if (isRecord(a) && isRecord(b)) return Object.keys({ ...a, ...b }).every((key) => equal(a[key], b[key]));
  return Boolean(JSON.isRawJSON?.(a)) && JSON.stringify(a) === JSON.stringify(b);
}
