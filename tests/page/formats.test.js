// The formats whose readers the page fetches only when it meets them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { recordedFiles } from "../support/recordings.js";
import { writeFolder } from "../support/samples.js";
import { pageSuite } from "./suite.js";

const suite = pageSuite();
const recorded = (name) => readFileSync(new URL(`../recordings/${name}`, import.meta.url));

async function dropped(t, files) {
  const visit = await suite.visit(t);
  await visit.audit(writeFolder("data", Object.entries(files)));
  return visit;
}

test("the pictures inside a Parquet file are counted and drawn", async (t) => {
  const visit = await dropped(t, { "train.parquet": recorded("parquet/hub-zstd.parquet") });
  const { PNG, JPEG } = await visit.chart("format");
  assert.deepEqual([PNG, JPEG], ["11", "1"]);
  await visit.page.locator(".grid .tile canvas").nth(11).waitFor();
  assert.deepEqual(visit.errors, []);
});

test("archives in bzip2 and xz are read together", async (t) => {
  const visit = await dropped(t, {
    "train.zip": recorded("archives/packed/bzip2.zip"),
    "val.tar.xz": recorded("archives/packed/pax.tar.xz"),
  });
  assert.match(await visit.verdict("crashes"), /UnidentifiedImageError[^]*train\/cat\/empty.png/);
  assert.equal((await visit.chart("format")).PNG, "8");
});

test("AVIF, JPEG 2000 and HEIC are decoded and drawn, and damage inside is found", async (t) => {
  const files = recordedFiles(new URL("../recordings/codecs.json", import.meta.url));
  const sound = files.filter(({ name }) => name.startsWith("RGB."));
  const broken = files.find(({ outcomes }) => /color planes failed/.test(outcomes.pil.error?.message));
  const visit = await dropped(t, Object.fromEntries([...sound, broken].map(({ name, bytes }) => [name, bytes])));
  await visit.verdict("crashes");
  await visit.page.locator(".grid .tile canvas").nth(2).waitFor();

  await visit.page.getByLabel("Opened by").selectOption("pil-heif");
  await visit.page.getByText("1 file cannot be read as an image").first().waitFor();
  assert.match(await visit.verdict("crashes"), /RuntimeError: Failed to decode frame 0/);
  assert.deepEqual(await visit.chart("format"), { AVIF: "2", HEIF: "1", JPEG2000: "1" });
});
