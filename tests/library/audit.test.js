import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { audit, InputError, presets } from "batchlens";
import { reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets, petsWithAlpha, UNCONVERTED } from "../support/folders.js";

test("simulating again reads no file", async () => {
  const data = folderOf(petsWithAlpha());
  const result = await audit(data);
  assert.equal(result.report.verdict, "passes");
  rmSync(data, { recursive: true });

  const report = await result.simulate({ pipeline: UNCONVERTED });
  assert.deepEqual([report.verdict, report.failure.files], ["crashes", ["cat/alpha.png"]]);
  assert.equal(result.report, report);
  assert.equal((await result.simulate({})).verdict, "passes");
});

test("simulations that overlap each get their own answer", async () => {
  const result = await audit(folderOf(petsWithAlpha()));
  const reports = await Promise.all(
    [{ pipeline: UNCONVERTED }, {}, { pipeline: UNCONVERTED }].map((s) => result.simulate(s)),
  );
  assert.deepEqual(
    reports.map(({ verdict }) => verdict),
    ["crashes", "passes", "crashes"],
  );
});

test("Files are audited by their names, below the folder that they share", async () => {
  const files = Object.entries(petsWithAlpha()).map(([path, bytes]) => new File([bytes], `pets/${path}`));
  const result = await audit(files, { pipeline: UNCONVERTED });
  assert.deepEqual([result.name, result.report.failure.files], ["pets", ["cat/alpha.png"]]);
});

test("results fill in: structure, then pixels, with progress that reaches each total", async () => {
  const [progress, reports] = [[], []];
  const result = await audit(folderOf(pets(30)), {
    onProgress: (event) => progress.push(event),
    onReport: (report) => reports.push(report),
  });
  assert.deepEqual([...new Set(progress.map(({ phase }) => phase))], ["listing", "structure", "pixels"]);
  for (const phase of ["structure", "pixels"]) {
    const last = progress.findLast((event) => event.phase === phase);
    assert.deepEqual([last.done, last.total, last.rate > 0], [30, 30, true]);
  }
  assert.ok(reports.some(({ checked, files }) => checked === "structure" && files.pending === 0));
  assert.equal(reports.at(-1), result.report);
  assert.deepEqual(result.report, (await audit(result.name)).report);
});

test("a report of many megabytes arrives whole, in the library and on the command line", async () => {
  const picture = noisePng(1, { width: 8, height: 8 });
  const paths = Array.from(
    { length: 6000 },
    (_, index) => `${index % 2 ? "dog" : "cat"}/${"x".repeat(150)}${index}.png`,
  );
  const data = folderOf(Object.fromEntries(paths.map((path) => [path, picture])));
  const result = await audit(data);
  result.close();
  const { files, groups } = result.report.findings.find(({ check }) => check === "exact-duplicates");
  assert.deepEqual([files, groups], [paths.toSorted(), [paths.toSorted()]]);
  assert.deepEqual(result.report, reportOf([data]));
});

test("a pipeline set during the scan holds for the last report", async () => {
  let edit;
  const onReport = (_, live) => (edit ??= live.simulate({ pipeline: UNCONVERTED }));
  const { report } = await audit(folderOf(petsWithAlpha()), { onReport });
  assert.deepEqual([(await edit).verdict, report.verdict, report.checked], ["crashes", "crashes", "pixels"]);
});

test("an abort in any phase rejects with the signal's reason", async () => {
  const data = folderOf(pets(30));
  await assert.rejects(audit(data, { signal: AbortSignal.abort() }), { name: "AbortError" });
  for (const wanted of ["listing", "structure", "pixels"]) {
    const controller = new AbortController();
    const onProgress = ({ phase }) => phase === wanted && controller.abort(wanted);
    const running = audit(data, { signal: controller.signal, onProgress, onReport() {} });
    await assert.rejects(running, (reason) => reason === wanted);
  }
});

test("bad input rejects with an InputError, and leaves the audit as it was", async () => {
  await assert.rejects(audit("no such folder"), InputError);
  await assert.rejects(audit([]), InputError);
  await assert.rejects(audit(42), InputError);
  await assert.rejects(audit(["a/path.png"]), InputError);
  await assert.rejects(audit(".", { workers: 0 }), InputError);

  const result = await audit(folderOf(petsWithAlpha()), { pipeline: UNCONVERTED });
  const before = result.report;
  await assert.rejects(result.simulate({ pipeline: { dataloader: { batch_size: "many" } } }), /batch_size/);
  await assert.rejects(result.simulate({ pipeline: { layout: "table", table: "none.csv" } }), InputError);
  await assert.rejects(result.export("manifest.xls"), InputError);
  assert.equal(result.report, before);
  assert.deepEqual(JSON.parse(await (await result.export("report.json")).text()), before);
});

test("more files than one audit takes are refused", async () => {
  const files = Array.from({ length: 3_000_001 }).fill(new File([""], "a.png"));
  await assert.rejects(audit(files), { name: "InputError", message: /more than 3,000,000 files/ });
});

test("an export is a Blob of its type", async () => {
  const result = await audit(folderOf(pets(2)));
  const manifest = await result.export("manifest.csv");
  assert.equal(manifest.type, "text/csv");
  assert.match(await manifest.text(), /^dog\/1\.png,/m);
});

test("a closed audit keeps its report and refuses more work", async () => {
  const result = await audit(folderOf(pets(2)));
  result.close();
  assert.equal(result.report.files.total, 2);
  await assert.rejects(result.simulate({}), /closed/);
});

test("an audit that is never closed does not keep the process alive", () => {
  const program = 'import { audit } from "batchlens"; console.log((await audit(process.argv[1])).report.verdict);';
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "-e", program, folderOf(pets(2))], { encoding: "utf8" }),
    "passes\n",
  );
});

test("presets need no audit", async () => {
  assert.ok((await presets()).filter(({ pipeline }) => Array.isArray(pipeline.transforms)).length >= 5);
});
