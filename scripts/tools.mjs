// Running commands from the project's root, and the cache in which missing tools are installed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const cache = resolve(
  process.env.BATCHLENS_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "batchlens"),
);

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Whether a command ran and succeeded. Its output is shown.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(command, args, options) {
  return spawnSync(command, args, { stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs a command, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  if (!attempt(command, args, options)) stop(`Failed: ${command} ${args.join(" ")}`);
}

/**
 * As `run`, but others can go on beside it. Rust's compiler keeps one core busy for most of a build.
 * @param {string} command
 * @param {string[]} args
 */
export async function runBeside(command, args) {
  const child = spawn(command, args, { stdio: "inherit" });
  process.once("exit", () => child.kill());
  const [status] = await once(child, "exit").catch(() => []);
  if (status !== 0) stop(`Failed: ${command} ${args.join(" ")}`);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** Vite would fail on an older one, but only after the long build of the core. */
export function requireNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  stop(`Building batchlens needs Node 20.19, or 22.12 or later. This is ${process.versions.node}.`);
}

/** Where Cargo builds. */
export function targetFolder() {
  return JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? "{}").target_directory;
}

/** @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** @param {string} path */
export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/**
 * The script behind a command that an npm package provides.
 * @param {string} name
 * @param {string} [command]
 */
export function packageBin(name, command = name) {
  const { bin } = readJson(`node_modules/${name}/package.json`);
  return join("node_modules", name, typeof bin === "string" ? bin : bin[command]);
}

/**
 * @param {string} name
 * @param {string[]} args
 * @param {string} [command]
 */
export function runPackage(name, args, command) {
  run(process.execPath, [packageBin(name, command), ...args]);
}

/** Installs the locked packages unless each of ours is there already, in its locked version. */
export function ensureNodeModules() {
  const { dependencies, devDependencies } = readJson("package.json");
  const locked = existsSync("package-lock.json") ? readJson("package-lock.json").packages : undefined;
  const isInstalled = (/** @type {string} */ name) => {
    const folder = `node_modules/${name}`;
    if (!existsSync(`${folder}/package.json`)) return false;
    return !locked || readJson(`${folder}/package.json`).version === locked[folder]?.version;
  };
  if (Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) return;
  const args = [locked ? "ci" : "install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  run("npm", args, { shell: process.platform === "win32" });
}
