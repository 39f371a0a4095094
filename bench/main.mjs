// Measures the built batchlens beside its peers, and prints Markdown tables. See docs/performance.md.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensureNodeModules, run, stop } from "../scripts/tools.mjs";
import { dataSet, meanBytes } from "./data.mjs";
import { figure, median, peerRate, table, timeAudit, warm, WORKERS } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    photos: { type: "string", default: "20000" },
    sizes: { type: "string", default: "10000,100000,1000000" },
    kinds: { type: "string", default: "small,copies,varied" },
    repeat: { type: "string", default: "3" },
    "no-build": { type: "boolean" },
  },
});
const photos = Number(values.photos);
const sizes = values.sizes.split(",").map(Number);
const MOST_IN_A_PAGE = 100_000;
// A third set of a million files is more than a small machine holds.
const MOST_VARIED = 100_000;

/** @type {Record<string, () => Promise<void>>} */
const SECTIONS = {
  jpeg: () => besidePeers("jpeg", photos, { dataloader: 3000, cleanvision: 1000, pillow: 6000 }),
  png: () => besidePeers("png", 2000, { dataloader: 800, cleanvision: 400, pillow: 1000 }),
  "12mp": () => besidePeers("12mp", 100, { dataloader: 40, cleanvision: 20, pillow: 60 }),
  page,
  thousand,
  start,
  again: async () => (await import("./again.mjs")).again(photos),
  disks: async () => (await import("./disks.mjs")).disks(photos),
  scale,
  "page-scale": pageScale,
  check: async () => (await import("./planted.mjs")).planted(photos, values.repeat),
  annotations: async () => (await import("./annotations.mjs")).annotations(),
};

/**
 * @param {string} kind
 * @param {number} files
 * @param {Record<"dataloader" | "cleanvision" | "pillow", number>} parts How many files each peer is timed on.
 */
async function besidePeers(kind, files, parts) {
  const folder = dataSet(kind, files);
  const title = `${kind}: ${figure(files)} files of ${figure(meanBytes(folder) / 1000)} KB on average`;
  const row = table(title, ["What", "Seconds", "CPU seconds", "Images/s", "Beside", "Images/s", "Ratio", "Goal"]);
  const time = (/** @type {string[]} */ args, repeat = Number(values.repeat), wheel = false) => {
    warm(folder);
    return median(repeat, () => timeAudit(folder, files, args, { wheel }));
  };
  const rate = (/** @type {keyof typeof parts} */ peer) => peerRate(peer, folder, Math.min(files, parts[peer]));
  /** @type {(what: string, ours: ReturnType<typeof timeAudit>, peer: string, theirs: number, goal: number) => void} */
  const compare = (what, { seconds, cpuSeconds }, peer, theirs, goal) => {
    const ratio = `${figure(files / seconds / theirs)}x`;
    row(`\`${what}\``, seconds, cpuSeconds, files / seconds, peer, theirs, ratio, kind === "jpeg" ? `${goal}x` : "");
  };

  const epoch = rate("dataloader");
  compare("audit --quick", await time(["--quick"]), "a DataLoader epoch", epoch, 60);
  const script = ["--quick", "--code", "bench/train.py", "--", folder];
  compare("audit --quick --code", await time(script), "a DataLoader epoch", epoch, 30);
  const full = await time([], 1);
  const cleanVision = rate("cleanvision");
  compare("audit", full, "CleanVision, all checks", cleanVision, 20);
  compare("audit", full, "Pillow open and load", rate("pillow"), 0.7);
  compare("wheel: audit --quick", await time(["--quick"], undefined, true), "a DataLoader epoch", epoch, 80);
  compare("wheel: audit", await time([], 1, true), "CleanVision, all checks", cleanVision, 25);
}

async function page() {
  const { timeBarePage, timePage } = await import("./page.mjs");
  const folder = dataSet("jpeg", photos);
  warm(folder);
  const bare = await timeBarePage(folder);
  warm(folder);
  const { structure, full, edit } = await timePage(folder);
  const row = table(`page: ${figure(photos)} JPEGs`, [
    "What",
    "Seconds",
    "Images/s",
    "Beside",
    "Seconds",
    "Ratio",
    "Goal",
  ]);
  row(
    "drop to first verdict",
    structure,
    photos / structure,
    "a bare page",
    bare,
    `${figure(bare / structure)}x`,
    "0.8x",
  );
  row("drop to full report", full, photos / full, "", "", "", "");
  row("a pipeline edit", edit, "", "its structure pass", structure, `1/${figure(structure / edit)}`, "1/50");
}

/** A small dataset, on which starting up counts. */
async function thousand() {
  const { timePage } = await import("./page.mjs");
  const files = 1000;
  const folder = dataSet("jpeg", files);
  warm(folder);
  const rate = async (/** @type {string[]} */ args) =>
    files / (await median(Number(values.repeat), () => timeAudit(folder, files, args))).seconds;
  const row = table("thousand: images/s on 1,000 JPEGs", ["Where", "First verdict", "Full report"]);
  row("CLI", await rate(["--quick"]), await rate([]));
  const { structure, full } = await timePage(folder);
  row("page", files / structure, files / full);
}

/** What starting Python adds to an audit. */
async function start() {
  const files = 100;
  const folder = dataSet("jpeg", files);
  const time = async (/** @type {string[]} */ ...args) =>
    (await median(Number(values.repeat), () => timeAudit(folder, files, ["--quick", ...args]))).seconds;
  const [plain, script] = [await time(), await time("--code", "bench/train.py", "--", folder)];
  const row = table("start: 100 JPEGs", ["With `--code`, s", "Without, s", "Ratio", "Goal"]);
  row(script, plain, `${figure(script / plain)}x`, "2x");
}

async function scale() {
  const columns = ["Set", "Files", "Seconds", "µs a file", "Peak MB", "Again, s", "Peak MB"];
  const row = table("scale: a full audit in the CLI, and a second one from its cache", columns);
  for (const { kind, files, folder } of smallSets(Infinity)) {
    const env = { BATCHLENS_CACHE: mkdtempSync(join(tmpdir(), "batchlens-cache-")) };
    const time = () => timeAudit(folder, files, [], { cache: true, env });
    const [first, again] = [time(), time()];
    row(kind, files, first.seconds, (first.seconds / files) * 1e6, first.megabytes, again.seconds, again.megabytes);
    rmSync(env.BATCHLENS_CACHE, { recursive: true });
  }
}

/**
 * Each is warmed just before its turn.
 * @param {number} mostFiles
 */
function* smallSets(mostFiles) {
  for (const kind of values.kinds.split(",")) {
    const most = kind === "varied" ? Math.min(mostFiles, MOST_VARIED) : mostFiles;
    for (const files of sizes.filter((size) => size <= most)) {
      const folder = dataSet(kind, files);
      warm(folder);
      yield { kind, files, folder };
    }
  }
}

async function pageScale() {
  const { timePage } = await import("./page.mjs");
  const columns = [
    "Set",
    "Files",
    "First verdict, s",
    "Full report, s",
    "µs a file",
    "Edit, ms",
    "Longest task, ms",
    "Manifest, MB",
    "Peak MB",
  ];
  const row = table("page-scale: small files in Chromium", columns);
  for (const { kind, files, folder } of smallSets(MOST_IN_A_PAGE)) {
    const { structure, full, edit, longestTask, manifestBytes, megabytes } = await timePage(folder);
    row(
      kind,
      files,
      structure,
      full,
      (full / files) * 1e6,
      edit * 1000,
      longestTask || "under 50",
      manifestBytes / 1e6,
      megabytes,
    );
  }
}

const chosen = positionals.length > 0 ? positionals : Object.keys(SECTIONS);
const stray = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (stray) stop(`There is no section "${stray}". There are: ${Object.keys(SECTIONS).join(", ")}.`);
ensureNodeModules();
if (!values["no-build"]) {
  run(process.execPath, ["scripts/build.mjs", "--no-types"]);
  run(process.execPath, ["scripts/wheel.mjs"]);
}
const machine = `${cpus().length} x ${cpus()[0]?.model}, ${figure(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}; Node ${process.versions.node}; ${WORKERS} workers; a warm cache.`);
for (const name of chosen) await SECTIONS[name]?.();
