// The benchmark's data sets, made once and kept in the temporary folder.
import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { ensurePythonPackages } from "../scripts/setup.mjs";
import { run } from "../scripts/tools.mjs";

/** The Python that has the real libraries. */
export function python() {
  return join(ensurePythonPackages("oracle", "oracle/requirements.txt"), "python");
}

/**
 * @param {string} kind One of those in make_data.py.
 * @param {number} count
 */
export function dataSet(kind, count) {
  const folder = join(tmpdir(), "batchlens-bench", `${kind}-${count}`);
  if (existsSync(folder)) return folder;
  console.error(`Making ${folder}`);
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  run(python(), ["bench/make_data.py", kind, String(count), partial], {
    env: { ...process.env, PYTHONPATH: "oracle" },
  });
  renameSync(partial, folder);
  return folder;
}

/**
 * The mean size of a set's files.
 * @param {string} folder
 */
export function meanBytes(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => extname(path));
  return files.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0) / files.length;
}
