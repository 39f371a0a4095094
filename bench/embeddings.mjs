// Swaps labels in a real dataset, and measures how many the embedding pass finds. Prints the figures of docs/accuracy.md.
//
//   node bench/embeddings.mjs CLASS_FOLDERS MODEL_FOLDER [--each 50] [--strays FOLDER]
//
// It takes the first pictures of each class. Pictures from --strays are added, one in fifty, as outliers to find.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { audit } from "batchlens";

const DRAWS = 10;
const SWAPPED = 0.05;
const STRAYS = 0.02;

const { values, positionals } = parseArgs({
  options: { each: { type: "string", default: "50" }, strays: { type: "string" } },
  allowPositionals: true,
});
const [root = "", model = ""] = positionals;

/** @type {(folder: string, most: number) => string[]} */
const picturesIn = (folder, most) =>
  readdirSync(folder)
    .filter((name) => /\.(jpe?g|png)$/i.test(name))
    .toSorted()
    .slice(0, most)
    .map((name) => join(folder, name));
/** @type {(...seeds: unknown[]) => number} */
const random = (...seeds) => createHash("sha256").update(seeds.join()).digest().readUInt32LE();

const classes = readdirSync(root).toSorted();
const own = classes.flatMap((name, label) =>
  picturesIn(join(root, name), Number(values.each)).map((path) => ({ path, label })),
);
const strays = values.strays ? picturesIn(values.strays, Math.round(own.length * STRAYS)) : [];

/** Draw 0 swaps none. Each is a table, so that one pass of the model serves all. */
const draws = Array.from({ length: DRAWS + 1 }, (_, draw) => {
  const shuffled = [...own.keys()].toSorted((a, b) => random(draw, a) - random(draw, b));
  const swapped = new Set(shuffled.slice(0, draw === 0 ? 0 : Math.round(own.length * SWAPPED)));
  const rows = own.map(({ label }, index) => {
    const shift = swapped.has(index) ? 1 + (random(index, draw, "class") % (classes.length - 1)) : 0;
    return `${index}.jpg,${classes[(label + shift) % classes.length]}\n`;
  });
  if (draw === 0) rows.push(...strays.map((_path, index) => `stray-${index}.jpg,${classes[index % classes.length]}\n`));
  return { swapped, table: new File(["file,label\n", ...rows], `${draw}.csv`) };
});
const files = [
  ...own.map(({ path }, index) => new File([readFileSync(path)], `${index}.jpg`)),
  ...strays.map((path, index) => new File([readFileSync(path)], `stray-${index}.jpg`)),
  ...draws.map(({ table }) => table),
];
/** @type {(draw: number) => import("batchlens").Simulation} */
const labelledBy = (draw) => ({ layout: { layout: "table", splits: { train: `${draw}.csv` } } });
/** @type {(report: import("batchlens").Report, name: string) => string[]} */
const flagged = (report, name) => report.findings.find(({ check }) => check === name)?.files ?? [];
/** @type {(path: string) => boolean} */
const isStray = (path) => path.startsWith("stray");

const opened = await audit(files, { ...labelledBy(0), workers: 1 });
const started = process.cpuUsage();
const untouched = await opened.embed(model);
const { user, system } = process.cpuUsage(started);
const milliseconds = Math.round((user + system) / 1000 / (own.length + strays.length));
console.log(`${own.length} pictures in ${classes.length} classes; ${milliseconds} ms of CPU for each`);
console.log(
  `with no label swapped: ${flagged(untouched, "wrong-class").filter((path) => !isStray(path)).length} flagged`,
);
const outliers = flagged(untouched, "outlier");
const caught = outliers.filter(isStray).length;
console.log(`outliers: ${caught} of ${strays.length} strays, and ${outliers.length - caught} others`);

let [found, named, planted] = [0, 0, 0];
for (const [draw, { swapped }] of [...draws.entries()].slice(1)) {
  const suspects = flagged(await opened.simulate(labelledBy(draw)), "wrong-class");
  found += suspects.filter((path) => swapped.has(Number.parseInt(path))).length;
  named += suspects.length;
  planted += swapped.size;
}
const [recall, precision] = [planted, named].map((all) => ((100 * found) / all).toFixed(1));
console.log(`${found} of ${planted} swapped labels found (${recall}%), at a precision of ${precision}%`);
opened.close();
