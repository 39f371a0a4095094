// Finds each tool that the build and the tests need, and installs in the cache what is missing.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, cache, output, packageBin, prependPath, runBeside, stop } from "./tools.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

const CONDA_RUST = "1.96.0";
const WINDOWS = process.platform === "win32";

/**
 * @param {string} pattern
 * @returns {string}
 */
function fromCargoToml(pattern) {
  return (
    new RegExp(`^${pattern}`, "m").exec(readFileSync("Cargo.toml", "utf8"))?.[1] ?? stop("Cargo.toml has changed.")
  );
}

/** @param {string} what */
function announce(what) {
  console.error(`Installing ${what}. This is done once; the cache is ${cache}.`);
}

/**
 * @param {string} prefix
 * @param {string[]} packages
 */
function installFromCondaForge(prefix, packages) {
  if (!output("micromamba", ["--version"])) return false;
  announce(`${packages.join(", ")} with micromamba`);
  // What an interrupted install left would make micromamba refuse the folder.
  rmSync(prefix, { recursive: true, force: true });
  return attempt("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--override-channels",
    "--channel",
    "conda-forge",
    ...packages,
  ]);
}

/** @param {string} prefix */
function condaBin(prefix) {
  return join(prefix, WINDOWS ? "Library/bin" : "bin");
}

/** @param {string} rustc */
function isRecent(rustc) {
  const minor = /^rustc 1\.(\d+)/.exec(output(rustc, ["--version"]) ?? "")?.[1];
  return Number(minor) >= Number(fromCargoToml(String.raw`rust-version = "1\.(\d+)`));
}

/** @param {string} rustc */
function buildsWasm(rustc) {
  return isRecent(rustc) && existsSync(output(rustc, ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
}

/** Puts a Rust toolchain with the wasm target first on PATH. */
export function ensureRust() {
  if (buildsWasm("rustc")) return;
  const prefix = join(cache, "rust");
  if (!buildsWasm(join(condaBin(prefix), "rustc"))) {
    const canAdd = isRecent("rustc") && output("rustup", ["target", "add", WASM_TARGET]) !== undefined;
    if (canAdd && buildsWasm("rustc")) return;
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    if (!installFromCondaForge(prefix, packages)) {
      stop(
        `batchlens needs Rust ${fromCargoToml('rust-version = "(.*)"')} or later, with the ${WASM_TARGET} target.\n` +
          `Install rustup and run "rustup update && rustup target add ${WASM_TARGET}", or install micromamba. Then try again.`,
      );
    }
  }
  prependPath(condaBin(prefix));
}

/** The path of `scripts/bindgen`, compiled. */
export async function ensureBindgen() {
  const sources = ["Cargo.toml", "Cargo.lock", "main.rs"].map((name) => readFileSync(`scripts/bindgen/${name}`));
  const root = join(cache, `bindgen-${createHash("sha256").update(sources.join()).digest("hex").slice(0, 12)}`);
  const program = join(root, "bin", WINDOWS ? "batchlens-bindgen.exe" : "batchlens-bindgen");
  if (existsSync(program)) return program;
  announce("wasm-bindgen");
  const args = ["--path=scripts/bindgen", "--locked", "--quiet", `--root=${root}`, `--target-dir=${root}/target`];
  await runBeside("cargo", ["install", ...args]);
  rmSync(join(root, "target"), { recursive: true });
  return program;
}

/** @param {string} name */
function onPath(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

function installedChromium() {
  const applications = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    join(process.env.ProgramFiles ?? "", "Google/Chrome/Application/chrome.exe"),
  ];
  const commands = ["chromium", "google-chrome", "chromium-browser"].map(onPath);
  return process.env.CHROMIUM || commands.find(Boolean) || applications.find(existsSync);
}

/**
 * Does nothing where that would need a password.
 * @param {string[]} packages
 */
function installWithApt(packages) {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return;
  console.error(`Installing ${packages.join(", ")} with apt-get.`);
  attempt("apt-get", ["update", "-qq"]);
  attempt("apt-get", ["install", "-qq", "--yes", "--no-install-recommends", ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** Its one test is skipped without it. */
export function tryToInstallFirefox() {
  if (!process.env.FIREFOX && !["firefox-esr", "firefox"].some(onPath)) installWithApt(["firefox-esr"]);
}

/** The path of a Chromium, or undefined where none can be had. */
export async function findChromium() {
  if (!installedChromium()) installWithApt(["chromium", "fonts-dejavu-core"]);
  const installed = installedChromium();
  if (installed) return installed;
  process.env.PLAYWRIGHT_BROWSERS_PATH ??= join(cache, "browsers");
  const downloaded = (await import("playwright-core")).chromium.executablePath();
  if (!existsSync(downloaded)) {
    announce("Chromium");
    attempt(process.execPath, [packageBin("playwright-core"), "install", "--no-shell", "chromium"]);
  }
  return existsSync(downloaded) ? downloaded : undefined;
}

/**
 * Makes a virtual environment in the cache, and gives the folder of its commands.
 * @param {string} name
 * @param {string} requirements A requirements file.
 */
export function ensurePythonPackages(name, requirements) {
  const environment = join(cache, name);
  const bin = join(environment, WINDOWS ? "Scripts" : "bin");
  const receipt = join(environment, "installed-requirements.txt");
  const wanted = readFileSync(requirements, "utf8");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === wanted) return bin;
  announce(`the Python packages in ${requirements}`);
  const python = join(bin, "python");
  const exists =
    output(python, ["-m", "pip", "--version"]) || attempt(WINDOWS ? "python" : "python3", ["-m", "venv", environment]);
  if (
    !exists ||
    !attempt(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", requirements])
  ) {
    stop(`Could not install the packages in ${requirements}. They need Python 3.11 or later, with venv.`);
  }
  writeFileSync(receipt, wanted);
  return bin;
}

/** A Python with what the wheel's tests import. On Linux, pip's own PyTorch would bring gigabytes of CUDA. */
export function ensureTorchPython() {
  const prefix = join(cache, "torch");
  if (process.platform === "linux" && !output(join(prefix, "bin/python"), ["-m", "pip", "--version"])) {
    installFromCondaForge(prefix, ["python=3.12", "pip", "pytorch-cpu=2.13", "torchvision=0.28"]);
  }
  return join(ensurePythonPackages("torch", "tests/wheel/requirements.txt"), "python");
}

/** A Python that has pip. */
export function ensurePip() {
  const prefix = join(cache, "python");
  const own = join(prefix, WINDOWS ? "python" : "bin/python");
  const found = ["python3", "python", own].find((python) => output(python, ["-m", "pip", "--version"]));
  if (found || installFromCondaForge(prefix, ["python=3.12", "pip"])) return found ?? own;
  return stop("batchlens needs Python 3 with pip, or micromamba, to fetch the packages that a dry run ships.");
}

export function ensureLinters() {
  prependPath(ensurePythonPackages("lint", "scripts/lint-requirements.txt"));
}
