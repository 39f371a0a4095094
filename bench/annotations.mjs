// What large annotation files and tables cost. Each set is written to the temporary folder, timed and removed.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { runAudit, table } from "./measure.mjs";
import { timeDrop } from "./page.mjs";

/** @typedef {(path: string, ...parts: (Uint8Array | string | Iterable<string>)[]) => void} Write */

/** Few, so that the cost is that of the annotations. */
const PICTURES = 2000;
const MIB = 1 << 20;

/** @param {number} seed */
function picture(seed) {
  let state = seed + 1;
  const data = Buffer.alloc(32 * 32 * 4).map(() => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 24);
  return PNG.sync.write(Object.assign(new PNG({ width: 32, height: 32 }), { data }), { colorType: 2, filterType: 0 });
}

/**
 * @param {number} count
 * @param {(index: number) => string} item
 * @param {string} separator
 */
function* joined(count, item, separator) {
  for (let start = 0; start < count; start += 5000) {
    const items = Array.from({ length: Math.min(5000, count - start) }, (_, offset) => item(start + offset));
    yield (start > 0 ? separator : "") + items.join(separator);
  }
}

/**
 * @param {Write} write
 * @param {string} name
 * @param {number} count
 * @param {(index: number) => string} fields
 */
function cocoFile(write, name, count, fields) {
  write(
    `annotations/${name}_train.json`,
    '{"images": [',
    joined(PICTURES, (id) => `{"id": ${id}, "file_name": "${id}.png", "width": 32, "height": 32}`, ", "),
    '], "annotations": [',
    joined(count, (id) => `{${fields(id)}, "image_id": ${id % PICTURES}, "id": ${id}}`, ", "),
    '], "categories": [{"id": 1, "name": "thing"}]}',
  );
}

/** @param {number} id */
function instance(id) {
  const polygon = (/** @type {number} */ points) => `[${"112.53, 214.07, ".repeat(points)}1.5, 2.5]`;
  const parts = id % 9 === 0 ? `${polygon(id % 23)}, ${polygon(id % 31)}` : polygon(3 + (id % 47));
  return `"segmentation": [${parts}], "area": 702.1057499999998, "iscrowd": 0, "bbox": [2.5, 3.5, 20.25, 18.5], "category_id": 1`;
}

/**
 * @param {Write} write
 * @param {(index: number) => string} path
 */
function pictures(write, count = 6, path = (index) => `${index % 2 ? "cat" : "dog"}/p${index}.png`) {
  for (let index = 0; index < count; index++) write(path(index), picture(index));
}

/**
 * @param {Write} write
 * @param {number} annotations
 */
function coco(write, annotations) {
  pictures(write, PICTURES, (index) => `train/${index}.png`);
  cocoFile(write, "instances", annotations, instance);
}

/** @type {Record<string, (write: Write, folder: string) => string | void>} */
const SETS = {
  "COCO instances, with captions and keypoints"(write) {
    coco(write, 860_000);
    cocoFile(write, "captions", 590_000, () => `"caption": "${"A thing on a table. ".repeat(5)}"`);
    cocoFile(
      write,
      "person_keypoints",
      260_000,
      (id) => `${instance(id)}, "keypoints": [${"368, 61, 2, ".repeat(25)}0]`,
    );
  },
  "A COCO file over the limit": (write) => coco(write, 2_400_000),
  "A table of 10,000 columns"(write) {
    pictures(write, 6, (index) => `p${index}.png`);
    const row = (/** @type {number} */ index) => `\np${index}.png${",0.5".repeat(10_000)}`;
    write(
      "train.csv",
      "file,",
      joined(10_000, (column) => `f${column}`, ","),
      joined(6, row, ""),
    );
  },
  "An unrelated log beside class folders"(write) {
    pictures(write);
    write(
      "log.csv",
      "step,loss,rate\n",
      joined(2_400_000, (step) => `${step},0.6931,0.00030`, "\n"),
    );
  },
  "A zip of thirty 60 MiB tables"(write, folder) {
    pictures(write);
    for (let index = 0; index < 30; index++)
      write(`table${index}.csv`, "file,label\n", "cat/p1.png,cat\n".repeat(4 * MIB));
    execFileSync("python3", ["-m", "zipfile", "-c", "../set.zip", "."], { cwd: folder });
    return join(folder, "../set.zip");
  },
};

export async function annotations() {
  const row = table("annotations: large tables and COCO files", [
    "Set",
    "Largest file, MB",
    "Where",
    "Verdict",
    "Seconds",
    "Peak MB",
  ]);
  for (const [name, make] of Object.entries(SETS)) {
    const folder = join(mkdtempSync(join(tmpdir(), "batchlens-bench-")), "set");
    let largest = 0;
    /** @type {Write} */
    const write = (path, ...parts) => {
      const file = join(folder, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, "");
      for (const part of parts) {
        for (const piece of typeof part === "string" || part instanceof Uint8Array ? [part] : part)
          appendFileSync(file, piece);
      }
      largest = Math.max(largest, statSync(file).size / 1e6);
    };
    try {
      const { report, seconds, megabytes } = runAudit(make(write, folder) ?? folder, []);
      row(name, largest, "CLI", report.verdict, seconds, megabytes);
      if (report.dataset.layout !== "coco" || report.verdict !== "passes") continue;
      const page = await timeDrop(folder);
      row(
        "",
        "",
        "page",
        "",
        page.seconds,
        `${Math.round(page.megabytes)}, of which ${Math.round(page.idle)} is the idle browser`,
      );
    } finally {
      rmSync(dirname(folder), { recursive: true });
    }
  }
}
