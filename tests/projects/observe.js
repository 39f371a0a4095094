import assert from "node:assert/strict";
import { dryRun, gaps } from "../script/support.js";

/** Runs a script that leaves what it saw in `seen`. An exception is the only way out of a dry run. */
export async function observe(script, options) {
  const report = await dryRun(`import json, os\n${script}\nraise RuntimeError(json.dumps(seen))\n`, options);
  assert.equal(report.failure?.type, "RuntimeError", report.failure?.message ?? gaps(report));
  return { seen: JSON.parse(report.failure.message), report };
}
