// Loaded before each worker, to make the core fail on files that end in the name of a fault.
const { appendFileSync } = require("node:fs");

// (module (func (export "trap") (drop (i32.div_u (i32.const 1) (i32.const 0)))))
const TRAP = Buffer.from("0061736d0100000001040160000003020100070801047472617000000a0a010800410141006e1a0b", "hex");
const { Instance } = WebAssembly;

const FAULTS = {
  trap: () => new Instance(new WebAssembly.Module(TRAP)).exports.trap(),
  "out of memory"({ memory, scanner_reserve }, scanner) {
    for (let pages = 1 << 15; pages >= 1; pages >>= 1) {
      try {
        memory.grow(pages);
      } catch {
        // The next try is smaller.
      }
    }
    scanner_reserve(scanner, 1 << 30);
  },
  stall() {
    for (;;);
  },
  death: () => process.exit(9),
  // Not a fault: it notes when it is being scanned, and takes long enough to meet another scan if one is allowed.
  watch() {
    appendFileSync(process.env.SCAN_LOG, "(");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    appendFileSync(process.env.SCAN_LOG, ")");
  },
};

WebAssembly.Instance = function SabotagedInstance(module, imports) {
  const { exports } = new Instance(module, imports);
  let end = 0;
  let poisoned = false;
  const scanner_reserve = (scanner, length) => {
    const address = exports.scanner_reserve(scanner, length);
    end = address + length;
    return address;
  };
  const scanner_scan = (scanner, ...args) => {
    const tail = Buffer.from(exports.memory.buffer, end - 20, 20).toString("latin1");
    const fault = Object.keys(FAULTS).find((name) => tail.endsWith(name));
    if (poisoned) throw new Error("a poisoned instance was used again");
    poisoned = true;
    if (fault) FAULTS[fault](exports, scanner);
    poisoned = false;
    return exports.scanner_scan(scanner, ...args);
  };
  return { exports: { ...exports, scanner_reserve, scanner_scan } };
};
