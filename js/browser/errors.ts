/** The system's code that is nearest to a browser's reason for not giving us a file. */
export function systemCode(error: unknown): string {
  const name = (error as Error | undefined)?.name;
  if (name === "NotFoundError") return "ENOENT";
  return name === "NotReadableError" || name === "SecurityError" ? "EACCES" : "EIO";
}
