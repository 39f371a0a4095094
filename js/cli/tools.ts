// The wasm module for the gate, `diff` and `explain`, which a plain audit never loads.

import { readFileSync } from "node:fs";
import * as tools from "../generated/tools.js";

let isLoaded = false;

export function loadTools(): typeof tools {
  if (!isLoaded) tools.initSync({ module: readFileSync(new URL("./plugin-tools.wasm", import.meta.url)) });
  isLoaded = true;
  return tools;
}
