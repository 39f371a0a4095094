import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const LAYERS = ["bridge", "machine", "faults", "loaders", "runner"];

test("each package of the dry run imports only those before it", () => {
  for (const [place, layer] of LAYERS.entries()) {
    const folder = new URL(`../../python/batchlens/${layer}/`, import.meta.url);
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".py"))) {
      const imported = readFileSync(new URL(file, folder), "utf8").match(/(?<=from \.\.)\w+/g) ?? [];
      assert.deepEqual(
        imported.filter((name) => !LAYERS.slice(0, place).includes(name)),
        [],
        `${layer}/${file}`,
      );
    }
  }
});
