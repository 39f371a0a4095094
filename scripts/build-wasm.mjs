// Compiles the core to js/generated/. `--dev` builds in seconds and runs slowly.
import { execFileSync } from "node:child_process";

const dev = process.argv.includes("--dev");
const run = (command, args) => execFileSync(command, args, { stdio: "inherit" });
const target = "wasm32-unknown-unknown";

run("cargo", ["rustc", "--quiet", "--lib", "--crate-type=cdylib", `--target=${target}`, ...(dev ? [] : ["--release"])]);
run("wasm-bindgen", [
  `target/${target}/${dev ? "debug" : "release"}/batchlens.wasm`,
  "--target=web",
  "--omit-default-module-path",
  "--out-dir=js/generated",
  "--out-name=core",
]);
