// The benchmark's data sets, made once and kept in the temporary folder.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
 * Reads every file, so that none is timed from the disk. Gives their total size.
 * @param {string} folder
 */
export function warm(folder) {
  let bytes = 0;
  for (const label of readdirSync(folder)) {
    for (const name of readdirSync(join(folder, label))) bytes += readFileSync(join(folder, label, name)).length;
  }
  return bytes;
}
