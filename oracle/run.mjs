// `npm run oracle`: installs the pinned libraries in a virtual environment, then runs the recorders.
// `npm run oracle -- transforms` runs oracle/record_transforms.py alone.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const environment = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "batchlens", "oracle");
const isWindows = process.platform === "win32";
const python = join(environment, isWindows ? "Scripts/python.exe" : "bin/python");

function fail(message, status) {
  console.error(message);
  process.exit(status);
}

function run(command, args, advice) {
  const env = { ...process.env, NO_ALBUMENTATIONS_UPDATE: "1", IMAGEIO_NO_INTERNET: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const { status } = spawnSync(command, args, { cwd: join(here, ".."), env, stdio: "inherit" });
  if (status !== 0) fail(advice, 1);
}

function install() {
  const requirements = join(here, "requirements.txt");
  const installed = join(environment, "installed-requirements.txt");
  const wanted = readFileSync(requirements, "utf8");
  if (existsSync(installed) && readFileSync(installed, "utf8") === wanted) return;
  if (!existsSync(python)) {
    const advice = "Could not make a virtual environment. The oracle needs Python 3.11 or later, with venv.";
    run(isWindows ? "python" : "python3", ["-m", "venv", environment], advice);
  }
  console.log(`Installing the pinned libraries in ${environment} (about 6 GB the first time).`);
  run(python, ["-m", "pip", "install", "--quiet", "-r", requirements], "Could not install oracle/requirements.txt.");
  writeFileSync(installed, wanted);
}

const recorders = readdirSync(here).flatMap((name) => name.match(/(?<=^record_).*(?=\.py$)/) ?? []);
const asked = process.argv.slice(2);
const stray = asked.find((name) => !recorders.includes(name));
if (stray) fail(`There is no recorder "${stray}". There are: ${recorders.join(", ")}.`, 2);

install();
for (const name of asked.length > 0 ? asked : recorders) {
  console.log(`Recording ${name}`);
  run(python, [join(here, `record_${name}.py`)], `oracle/record_${name}.py failed.`);
}
