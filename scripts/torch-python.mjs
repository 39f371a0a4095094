// Runs Python with a CPU build of PyTorch, and with the package as `node scripts/wheel.mjs` last built it.
//
//   node scripts/torch-python.mjs -m pytest tests/wheel
import { resolve } from "node:path";
import { ensureTorchPython } from "./setup.mjs";
import { attempt } from "./tools.mjs";

const env = {
  ...process.env,
  PYTHONPATH: resolve("wheel"),
  OMP_NUM_THREADS: "1",
  HF_HUB_OFFLINE: "1",
  NO_ALBUMENTATIONS_UPDATE: "1",
};
process.exitCode = attempt(ensureTorchPython(), process.argv.slice(2), { env }) ? 0 : 1;
