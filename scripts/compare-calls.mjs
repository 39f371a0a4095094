// Runs the calls that `oracle/generate_calls.py` made under the stand-ins, and counts where they differ.
//
//   node scripts/compare-calls.mjs calls.json [--list]
import { readFileSync } from "node:fs";
import { functionBesideStandins } from "./standins.mjs";

const [file = "", listing] = process.argv.slice(2);
const areas = JSON.parse(readFileSync(file, "utf8"));
const runPrograms = await functionBesideStandins("tests/snippets/_harness.py", "run_programs");

/**
 * @param {{ raises?: string } | null} ours
 * @param {{ raises?: string } | null} real
 */
function kindOf(ours, real) {
  if (JSON.stringify(ours).includes('"unknown":')) return "unknown";
  if (Boolean(ours?.raises) === Boolean(real?.raises)) return "agree";
  return real?.raises ? "passes here, raises for real" : "raises here, passes for real";
}

/** @type {Record<string, number>} */
const counts = {};
for (const [area, { programs, real }] of Object.entries(areas)) {
  for (const [index, ours] of JSON.parse(runPrograms(area, JSON.stringify(programs))).entries()) {
    const kind = kindOf(ours, real[index]);
    counts[kind] = (counts[kind] ?? 0) + 1;
    if (listing && kind.includes("here"))
      console.log([kind, area, programs[index][1], JSON.stringify(ours?.raises ? ours : real[index])].join("\t"));
  }
}
const total = Object.values(counts).reduce((sum, count) => sum + count);
for (const [kind, count] of Object.entries(counts))
  console.log(`${kind}: ${count} of ${total} (${((100 * count) / total).toFixed(1)}%)`);
