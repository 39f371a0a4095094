// Loaded before the CLI, to pass on what the whole process used.
const { existsSync, readFileSync, writeSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const STATUS = "/proc/self/status";

function usage() {
  const used = process.resourceUsage();
  // On Linux, maxRSS starts at the size of the process that started this one.
  const peak = existsSync(STATUS) && /^VmHWM:\s+(\d+)/m.exec(readFileSync(STATUS, "utf8"))?.[1];
  return { ...used, maxRSS: peak ? Number(peak) : used.maxRSS };
}

if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(usage())));
