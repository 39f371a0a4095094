#!/usr/bin/env node
// A slow disk needs many reads in flight, and Node allows four. That is settled before any ES module runs.
process.env.UV_THREADPOOL_SIZE ??= "128";
import("./cli.js");
