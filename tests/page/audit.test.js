// The main job: from a drop to a verdict, a cure and an export.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { noisePng } from "../support/folders.js";
import { sampleIds, writeFolder } from "../support/samples.js";
import { jpegOf, petsFolder, pngOf, RGBA_PETS } from "./datasets.js";
import { pageSuite } from "./suite.js";

const suite = pageSuite();
const pets = petsFolder();

async function openPets(t) {
  const visit = await suite.visit(t);
  await visit.audit(pets);
  return visit;
}

test("a dropped folder gives histograms and a verdict, which a pipeline edit changes", async (t) => {
  const visit = await openPets(t);
  const { page } = visit;
  assert.match(await visit.verdict("passes"), /usual ImageNet recipe[^]*All 136 samples get through/);
  assert.deepEqual(await visit.chart("channels"), { "3 channels, RGB": "134", "4 channels, RGBA": "2" });
  assert.deepEqual(await visit.chart("format"), { JPEG: "134", PNG: "2" });
  assert.deepEqual(await visit.chart("size"), { "64×48": "134", "48×48": "2" });
  assert.deepEqual(await visit.chart("classes/train"), { cat: "111", dog: "15" });
  assert.match(await page.locator(".channel-stats").innerText(), /Normalize\(mean=\[0\.\d+, 0\.\d+, 0\.\d+\], std=/);

  await visit.button("Remove CenterCrop").click();
  assert.match(await visit.verdict("crashes"), /RuntimeError: stack expects each tensor to be equal size/);

  await page.getByRole("listitem", { name: "Resize" }).getByLabel("size", { exact: true }).fill("(32, 32)");
  await visit.verdict("passes");
  assert.deepEqual(await visit.chart("shape"), { "[3, 32, 32]": "136" });
});

test("from a drop, through a filter, the file view and a fix, to an export", async (t) => {
  const visit = await openPets(t);
  const { page } = visit;
  await page.getByLabel("Opened by").selectOption("pil");
  await visit.verdict("crashes");

  await page
    .getByLabel("Histograms")
    .getByRole("button", { name: /^4 channels, RGBA/ })
    .click();
  assert.deepEqual(await visit.grid(), RGBA_PETS);
  assert.deepEqual(await visit.chart("format"), { JPEG: "0 of 134", PNG: "2" });
  await page.getByLabel("Search by name").fill("LOGO");
  assert.deepEqual(await visit.grid(), ["train/dog/logo.png"]);

  await page.locator(".grid .tile").click();
  const file = page.getByRole("dialog", { name: "train/dog/logo.png" });
  await file.locator(".steps canvas").nth(2).waitFor();
  assert.match(await file.locator(".loaders").innerText(), /pil\s+mode RGBA, 48x48[^]*pil-rgb\s+mode RGB, 48x48/);
  assert.match(await file.locator(".steps").innerText(), /Resize\(256\)[^]*256.256[^]*CenterCrop\(224\)[^]*224.224/);
  await page.keyboard.press("Escape");

  await visit.button(/^Apply: Convert every image to RGB/).click();
  assert.match(await visit.verdict("passes"), /All 136 samples[^]*Fixes applied.*Convert every image to RGB/);
  const manifest = (await visit.export("manifest.jsonl"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    manifest.filter(({ keep, mode }) => keep && mode === "RGBA").map(({ path }) => path),
    RGBA_PETS,
  );

  await visit.button("Undo").click();
  await visit.verdict("crashes");
  assert.equal(JSON.parse(await visit.export("report.json")).verdict, "crashes");
});

test("a traceback leads to its files", async (t) => {
  const visit = await openPets(t);
  await visit.page.getByRole("tab", { name: "Traceback" }).click();
  await visit.page.getByRole("textbox", { name: "Traceback" }).fill(`Traceback (most recent call last):
  File "train.py", line 31, in <module>
    for batch in loader:
RuntimeError: stack expects each tensor to be equal size, but got [512, 512, 3] at entry 0 and [512, 512, 4] at entry 2`);
  await visit.page.locator(".trace .tile-more").first().click();
  assert.deepEqual((await visit.grid()).toSorted(), RGBA_PETS);
});

test("each sample crashes in one click, and its first fix cures it", async (t) => {
  const visit = await suite.visit(t);
  for (const id of sampleIds) {
    await visit.openSample(id);
    await visit.verdict("crashes");
    await visit.page.locator(".batch .raised").waitFor();
    await visit
      .button(/^Apply: /)
      .first()
      .click();
    await visit.verdict("passes");
    await visit.button("New audit").click();
  }
});

test("a bad pipeline names its field, and the old verdict does not stand for it", async (t) => {
  const visit = await openPets(t);
  const { page } = visit;
  await page.getByLabel("batch_size").fill("many");
  assert.match(await page.getByRole("alert").innerText(), /batch_size/);
  assert.match(await visit.verdict("unknown"), /Before your last change/);

  await visit.button("Edit as JSON").click();
  const pipeline = { transforms: [{ op: "ToTensor" }], dataloader: { batch_size: 4 } };
  await page.getByLabel("Pipeline as JSON").fill(JSON.stringify(pipeline));
  await visit.verdict("crashes");
  assert.deepEqual(JSON.parse(await visit.download(visit.button("Save"))).transforms, pipeline.transforms);
});

test("a whole value is simulated without a pause, and a half-typed one is not", async (t) => {
  const visit = await openPets(t);
  const { page } = visit;
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  const size = page.getByRole("listitem", { name: "CenterCrop" }).getByLabel("size", { exact: true });
  await size.fill("0");
  await size.fill("(32,");
  await visit.verdict("passes");
  await size.fill("-1");
  await visit.verdict("unknown");
});

test("a drop of more files than are held open loses none, and decodes small and large ones", async (t) => {
  const visit = await suite.visit(t);
  visit.page.setDefaultTimeout(180_000);
  const widths = Array.from({ length: 20_600 }, (_, index) => (index % 100 ? 8 + (index % 97) : 1500));
  const paths = widths.map((_, index) => `class${index % 3}/deep/${index}.png`);
  await visit.audit(
    writeFolder(
      "many",
      paths.map((path, index) => [path, noisePng(index, { width: widths[index], height: 8 })]),
    ),
  );
  const rows = (await visit.export("manifest.jsonl")).trim().split("\n").map(JSON.parse);
  assert.deepEqual(
    Object.fromEntries(rows.map(({ path, width, scores }) => [path, scores && width])),
    Object.fromEntries(paths.map((path, index) => [path, widths[index]])),
  );
});

test("the layout and the splits can be overridden", async (t) => {
  const visit = await openPets(t);
  await visit.page.locator("summary", { hasText: "Dataset" }).click();
  await visit.page.getByLabel("Splits").fill("test=val");
  await visit.page.getByText("All 10 samples get through").waitFor();
  assert.deepEqual(await visit.chart("classes/test"), { cat: "5", dog: "5" });
  assert.match(await visit.page.locator(".coverage").innerText(), /Skipped\s+126 files/);
});

test("duplicates stand side by side, and a threshold moves what is flagged", async (t) => {
  const files = Array.from({ length: 12 }, (_, seed) => [`cat/${seed}.jpg`, jpegOf(64, 48, seed)]);
  const visit = await suite.visit(t);
  const { page } = visit;
  await visit.audit(
    writeFolder("twins", [...files, ["cat/copy.jpg", files[3][1]], ["cat/wide.jpg", jpegOf(96, 48, 99)]]),
  );
  await page.locator(".finding summary", { hasText: /cop|duplicate/i }).click();
  const names = page.locator(".groups li .tile-name");
  await names.first().waitFor();
  assert.deepEqual(await names.allInnerTexts(), ["3.jpg", "copy.jpg"]);

  const aspect = page.locator('[data-measure="odd_aspect"]');
  await aspect.getByRole("slider").fill("0.6");
  await aspect.getByText("1 under 0.60").waitFor();
  await aspect.getByRole("button").click();
  assert.equal((await visit.grid())[0], "cat/wide.jpg");
});

test("a YOLO label's box is drawn on its picture", async (t) => {
  const visit = await suite.visit(t);
  await visit.audit(
    writeFolder("yolo", [
      ["data.yaml", "train: images/train\nval: images/train\nnames: [bird]\n"],
      ["images/train/a.jpg", jpegOf(64, 48, 1)],
      ["labels/train/a.txt", "0 0.5 0.25 0.5 0.25\n"],
    ]),
  );
  await visit.page.locator('.grid [title="images/train/a.jpg"]').click();
  const box = visit.page.locator(".box");
  assert.equal(await box.innerText(), "bird");
  assert.match(await box.getAttribute("style"), /^left: 25%; top: 12.5%; width: 50%; height: 25%;/);
});

test("an archive and a saved facts file open as the folder does", async (t) => {
  const [archive, facts] = ["pets.tar", "pets.facts"].map((name) => join(dirname(pets), name));
  execFileSync("tar", ["-cf", archive, "-C", dirname(pets), basename(pets)]);
  const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
  execFileSync(process.execPath, [cli, "scan", pets, "--out", facts], { stdio: "pipe" });
  for (const [file, thumbnail] of [
    [archive, "canvas"],
    [facts, ".no-picture"],
  ]) {
    const visit = await suite.visit(t);
    await visit.audit(file);
    assert.match(await visit.verdict("passes"), /All 136 samples/);
    assert.deepEqual(await visit.chart("format"), { JPEG: "134", PNG: "2" });
    await visit.page.locator(`.grid ${thumbnail}`).first().waitFor();
  }
});

test("the folder picker works, and says what it could not see", async (t) => {
  const visit = await suite.visit(t);
  const [chooser] = await Promise.all([
    visit.page.waitForEvent("filechooser"),
    visit.button("Choose a folder").click(),
  ]);
  await chooser.setFiles(pets);
  await visit.finished();
  assert.match(await visit.verdict("passes"), /All 136 samples/);
  assert.match(await visit.page.locator(".coverage").innerText(), /Not seen/);
});

test("an empty folder is refused in words", async (t) => {
  const visit = await suite.visit(t);
  await visit.drop(join(writeFolder("parent", []), ".."));
  assert.match(await visit.page.getByRole("alert").innerText(), /no files|empty/i);
});

test("Cancel ends a scan, and the next one works", async (t) => {
  const visit = await suite.visit(t);
  // The scan cannot end while its workers wait for their code.
  await visit.page.context().route(/worker/, () => {});
  await visit.drop(pets);
  await visit.button("Cancel").click();
  await visit.button("Choose a folder").waitFor();
  await visit.page.context().unrouteAll({ behavior: "ignoreErrors" });
  await visit.audit(pets);
  await visit.verdict("passes");
});

test("file names and captions stay text", async (t) => {
  const name = `<img src=x onerror="document.title='taken'">.png`;
  const caption = "<b id=taken>bold</b>";
  const visit = await suite.visit(t);
  const { page } = visit;
  await visit.audit(
    writeFolder("names", [
      [name, pngOf(16, 16, 1, "RGBA")],
      ["constructor", jpegOf(16, 16, 2)],
      ["b.jpg", jpegOf(16, 16, 3)],
      ["captions.csv", `file,caption\n"${name.replaceAll('"', '""')}",${caption}\nconstructor,a\nb.jpg,b\n`],
    ]),
  );
  await page.getByLabel("Opened by").selectOption("pil");
  assert.ok((await visit.verdict("crashes")).includes(name));
  await page.locator(".at-fault button").click();
  assert.equal(await page.locator("#file-title").innerText(), name);
  await page.getByRole("dialog").getByText(caption).waitFor();
  assert.equal(await page.locator("img, #taken").count(), 0);
  assert.equal(await page.title(), "batchlens");
});

const corpus = process.env.CORPUS ?? fileURLToPath(new URL("../../../shared/corpus/files", import.meta.url));

test("every file of the corpus is accounted for", { skip: !existsSync(corpus) && "there is no corpus" }, async (t) => {
  const visit = await suite.visit(t);
  await visit.audit(corpus);
  const { total, pending, ...kinds } = JSON.parse(await visit.export("report.json")).files;
  const onDisk = readdirSync(corpus, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const accounted = Object.values(kinds).reduce((sum, count) => sum + count);
  assert.deepEqual([total, accounted, pending], [onDisk.length, onDisk.length, 0]);
});
