import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { functionBesideStandins } from "../../scripts/standins.mjs";

test("docs/modelled.md lists what the stand-ins offer", async () => {
  const markdown = await functionBesideStandins("scripts/list_modelled.py", "markdown");
  const page = readFileSync(new URL("../../docs/modelled.md", import.meta.url), "utf8");
  assert.ok(page === markdown(), "it has drifted: run `node scripts/list-modelled.mjs`");
});
