// Every kind of fix that we offer is the very code that oracle/record_fixes.py ran on the real libraries.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { reportOf } from "../support/cli.js";
import { folderOf } from "../support/folders.js";

const read = (path) => readFileSync(new URL(path, import.meta.url));
const cases = JSON.parse(read("../recordings/fixes.json"));

test("every named fix has completed an epoch", () => {
  const names = JSON.parse(read("../../docs/report.schema.json")).$defs.Cure.enum;
  const cured = Object.values(cases).flatMap(({ fixes }) => fixes.filter(({ after }) => after === "completes"));
  assert.deepEqual(
    names.filter((name) => !cured.some((fix) => fix.name === name)),
    [],
  );
});

for (const [name, { check, pictures, texts, pipeline, script, before, fixes }] of Object.entries(cases)) {
  test(name, () => {
    const cwd = folderOf({
      ...Object.fromEntries(
        Object.entries(pictures).map(([to, from]) => [`data/${to}`, read(`../recordings/fixes/${from}`)]),
      ),
      ...Object.fromEntries(Object.entries(texts).map(([path, text]) => [`data/${path}`, text])),
      ...(script ? { "given.py": script } : { "given.json": JSON.stringify(pipeline) }),
    });
    const report = reportOf(["data", ...(script ? ["--code", "given.py"] : ["--pipeline", "given.json"])], { cwd });
    const offered = report.findings
      .find((finding) => finding.check === check)
      .fixes.filter((fix) => fix.name || fix.code);

    assert.notEqual(before, "completes");
    assert.deepEqual(
      offered.map((fix) => [fix.name, fix.change.diff ?? fix.code ?? null]),
      fixes.map((fix) => [fix.name, fix.code]),
    );
    for (const [index, fix] of offered.entries()) {
      // Under a script, a file that a table or a loop names cannot just be taken away. That fix stays unchecked.
      const mayFail = script && fix.name === "leave-out" && !fix.checked;
      assert.ok(fixes[index].after === "completes" || mayFail, `${fix.name}: ${fixes[index].after}`);
    }
    if (name === "script-stray") assert.ok(offered.find((fix) => fix.name === "leave-out").checked);
  });
}
