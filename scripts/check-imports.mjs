// Fails if the dry run's Python has an import circle, or a package that imports one of a later layer.
// ruff finds the imports, those within functions too.
import { output, stop } from "./tools.mjs";

/** The table in docs/architecture.md. */
const LAYERS = ["bridge", "modelled.py", "machine", "faults", "loaders", "runner"];
const OURS = "python/batchlens/";

/** @type {Record<string, string[]>} */
const graph = JSON.parse(
  output("ruff", ["analyze", "graph", "--quiet", "python"])?.replaceAll("\\\\", "/") ?? stop("ruff did not run."),
);
const faults = new Set();

/** A stand-in may import any layer but the last, and no layer imports a stand-in. */
const layer = (/** @type {string} */ file) =>
  file.startsWith(OURS) ? LAYERS.indexOf(file.slice(OURS.length).split("/")[0] ?? "") : LAYERS.length - 1.5;

for (const [file, imports] of Object.entries(graph)) {
  if (layer(file) < 0 && file !== `${OURS}__init__.py`) faults.add(`${file} is in no layer.`);
  for (const other of imports) {
    const isStandin = file.startsWith(OURS) && !other.startsWith(OURS);
    if (isStandin || layer(other) > layer(file)) faults.add(`${file} imports ${other}, of a later layer.`);
  }
}

const visited = new Set();
/** @param {string} file @param {string[]} path */
function visit(file, path) {
  if (path.includes(file)) faults.add(`A circle: ${[...path.slice(path.indexOf(file)), file].join(" -> ")}`);
  if (visited.has(file)) return;
  visited.add(file);
  for (const other of graph[file] ?? []) visit(other, [...path, file]);
}
for (const file of Object.keys(graph)) visit(file, []);

if (faults.size > 0) stop([...faults].join("\n"));
