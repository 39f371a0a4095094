export { type Audit, audit, type AuditOptions, type Simulation } from "./audit.ts";
export { InputError } from "./errors.ts";
export type * from "./generated/core.js";
export type { Progress } from "./progress.ts";
