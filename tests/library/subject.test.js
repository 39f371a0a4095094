// A verdict says what it is a verdict on, and a fix what it really costs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "batchlens";
import { batchlens } from "../support/cli.js";
import { folderOf, noisePng, pets, petsWithAlpha, UNCONVERTED } from "../support/folders.js";

const finding = (report, check) => report.findings.find((one) => one.check === check);

test("files that are left out are named next to the verdict, in every output", async () => {
  const data = folderOf({ ...pets(), "cat/broken.png": "text" });
  const pipeline = { ...UNCONVERTED, exclude: ["cat/broken.png"] };
  const result = await audit(data, { pipeline, applied: ["Leave this file out"] });
  const { verdict, summary, subject, dataset } = result.report;
  assert.deepEqual([verdict, subject.left_out, subject.fixes], ["passes", ["cat/broken.png"], ["Leave this file out"]]);
  assert.equal(summary, "All 8 samples get through. This is with 1 file left out.");
  assert.equal(subject.pipeline, "Image.open(path), ToTensor(), in batches of 3");
  assert.deepEqual([dataset.splits[0].samples, dataset.splits[0].left_out], [8, 1]);
  assert.match(await (await result.export("report.html")).text(), /<\/h1>[^]*Leave this file out[^]*cat\/broken\.png/);
  const { stdout } = batchlens(["audit", data, "--pipeline", "-"], { input: JSON.stringify(pipeline) });
  assert.match(stdout.split("\n\n")[0], /^PASSES[^]*ToTensor[^]*cat\/broken\.png/);
});

test("an exclude that matches nothing is a finding, and a misspelt option an error", async () => {
  const data = folderOf(pets());
  const result = await audit(data, { pipeline: { ...UNCONVERTED, exclude: ["cat/0.PNG", "cat/2.png", "dog"] } });
  const { files, notes } = finding(result.report, "unmatched-exclude");
  assert.deepEqual(files, ["cat/0.PNG", "dog"]);
  assert.match(notes["cat/0.PNG"], /cat\/0\.png/);
  await assert.rejects(audit(data, { pipline: UNCONVERTED }), { name: "InputError", message: /"pipline"/ });
  await assert.rejects(result.simulate({ ignore: { checks: ["blury"] } }), /no check "blury"/);
  await assert.rejects(result.simulate({ threshold: {} }), /"threshold"/);
  await assert.rejects(result.simulate({ layout: { split: { train: "." } } }), /split: unknown field/);
  await assert.rejects(result.simulate({ code: { files: { "a.py": "" }, entry: "a.py", argv: [] } }), /"argv"/);
});

test("the summary counts the files that have a silent fault", async () => {
  const files = { "train/cat/0.png": noisePng(0), "train/cat/1.png": noisePng(1), "val/cat/0.png": noisePng(0) };
  assert.equal(
    (await audit(folderOf(files))).report.summary,
    "All 3 samples get through, but 2 files have a silent fault.",
  );
});

test("a picture with five captions is five samples", async () => {
  const rows = ["0.png", "1.png"].flatMap((name) => [1, 2, 3, 4, 5].map((number) => `${name},text ${number}\n`));
  const data = folderOf({ "0.png": noisePng(0), "1.png": "text", "captions.csv": `image,caption\n${rows.join("")}` });
  const [{ title, cost }] = finding((await audit(data)).report, "unreadable-file").fixes;
  assert.deepEqual([title, cost], ["Leave this file out", "Loses 5 samples."]);
});

test("sound pictures that a conversion cures are not offered for leaving out", async () => {
  const { report } = await audit(folderOf(petsWithAlpha()), { pipeline: UNCONVERTED });
  assert.deepEqual(
    finding(report, "mixed-channels").fixes.map(({ name }) => name),
    ["convert-to-rgb"],
  );
});
