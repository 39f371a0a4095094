// `npm run oracle`: installs the pinned libraries in a virtual environment, then runs the recorders.
// `npm run oracle -- transforms` runs oracle/record_transforms.py alone.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensurePythonPackages } from "../scripts/setup.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const env = { ...process.env, NO_ALBUMENTATIONS_UPDATE: "1", IMAGEIO_NO_INTERNET: "1", PYTHONDONTWRITEBYTECODE: "1" };

function fail(message, status) {
  console.error(message);
  process.exit(status);
}

const recorders = readdirSync(here).flatMap((name) => name.match(/(?<=^record_).*(?=\.py$)/) ?? []);
const asked = process.argv.slice(2);
const stray = asked.find((name) => !recorders.includes(name));
if (stray) fail(`There is no recorder "${stray}". There are: ${recorders.join(", ")}.`, 2);

const python = join(ensurePythonPackages("oracle", "oracle/requirements.txt"), "python");
for (const name of asked.length > 0 ? asked : recorders) {
  console.log(`Recording ${name}`);
  const { status } = spawnSync(python, [`oracle/record_${name}.py`], { cwd: join(here, ".."), env, stdio: "inherit" });
  if (status !== 0) fail(`oracle/record_${name}.py failed.`, 1);
}
