// The real Python packages that a dry run ships: fetched by pip, checked against their hashes, and packed once.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide, version } from "pyodide";
import { ensurePip } from "./setup.mjs";
import { cache, run } from "./tools.mjs";

const FOLDER = join(cache, "shipped-packages");
const PLATFORM = ["--platform", "macosx_14_0_arm64", "--python-version", "3.12"];
const PACKER = readFileSync("scripts/pack_packages.py", "utf8");

/** @param {string} text */
const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 20);

/**
 * The folder that holds this requirement's archive and nothing else.
 * @param {string} requirement
 */
function fetched(requirement) {
  const folder = join(FOLDER, digest(requirement));
  if (existsSync(folder)) return folder;
  console.error(`Fetching ${requirement.split(" ")[0]}. This is done once; the cache is ${cache}.`);
  const partial = `${folder}.${process.pid}`;
  mkdirSync(partial, { recursive: true });
  writeFileSync(`${folder}.txt`, requirement);
  const options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--require-hashes", ...PLATFORM];
  run(ensurePip(), ["-m", "pip", "download", ...options, "--requirement", `${folder}.txt`, "--dest", partial]);
  renameSync(partial, folder);
  return folder;
}

/**
 * A line of JSON with each file's path and length, then their bytes.
 * @param {Buffer} packed
 * @returns {[string, Buffer][]}
 */
function unpack(packed) {
  let end = packed.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(packed.subarray(0, end).toString());
  return index.map(([path, length]) => [path, packed.subarray(end, (end += length))]);
}

/** Every shipped file, by its path under `packages/`. Licences are under `licences/`. */
export async function shippedFiles() {
  const lines = readFileSync("scripts/shipped-requirements.txt", "utf8").split(/\r?\n/);
  const files = [];
  let pyodide;
  for (const requirement of lines.filter((line) => /^\w/.test(line))) {
    const packed = join(FOLDER, `${digest([requirement, PACKER, version].join("\n"))}.bin`);
    if (!existsSync(packed)) {
      const folder = fetched(requirement);
      const [name = ""] = readdirSync(folder);
      pyodide ??= await loadPyodide({ stderr() {} });
      pyodide.FS.writeFile(`/tmp/${name}`, readFileSync(join(folder, name)));
      writeFileSync(`${packed}.${process.pid}`, pyodide.runPython(`${PACKER}\npack("/tmp/${name}")`).toJs());
      renameSync(`${packed}.${process.pid}`, packed);
      pyodide.FS.unlink(`/tmp/${name}`);
    }
    files.push(...unpack(readFileSync(packed)));
  }
  return files;
}
