/** A problem with the folder, the Pipeline or another input, which is the user's to mend. */
export class InputError extends Error {
  override name = "InputError";
}

/** The system's name for a failed file operation, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function fileError(code: string): Error {
  return Object.assign(new Error(`the file could not be read (${code})`), { code });
}
