// Small datasets for the page's tests.
import jpeg from "jpeg-js";
import { PNG } from "pngjs";
import { writeFolder } from "../support/samples.js";

/** Opaque noise, so that no two seeds look alike. */
function noise(width, height, seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24;
  return Buffer.from(Array.from({ length: width * height * 4 }, (_, index) => (index % 4 === 3 ? 255 : next())));
}

export const jpegOf = (width, height, seed) =>
  jpeg.encode({ width, height, data: noise(width, height, seed) }, 80).data;

export function pngOf(width, height, seed, mode = "RGB") {
  const png = Object.assign(new PNG({ width, height }), { data: noise(width, height, seed) });
  return PNG.sync.write(png, { colorType: mode === "RGBA" ? 6 : 2 });
}

export const RGBA_PETS = ["train/cat/sticker.png", "train/dog/logo.png"];

/** 136 files. One folder holds more than the 100 that a browser lists at a time. */
export function petsFolder() {
  const folders = { "train/cat": 110, "train/dog": 14, "val/cat": 5, "val/dog": 5 };
  const paths = Object.entries(folders).flatMap(([folder, count]) =>
    Array.from({ length: count }, (_, index) => `${folder}/${String(index).padStart(3, "0")}.jpg`),
  );
  return writeFolder("pets", [
    ...paths.map((path, seed) => [path, jpegOf(64, 48, seed)]),
    ...RGBA_PETS.map((path, seed) => [path, pngOf(48, 48, 1000 + seed, "RGBA")]),
  ]);
}

/** Six pictures, one of them with an alpha channel and one of another shape. */
export function tinyFolder(name = "tiny", more = []) {
  return writeFolder(name, [
    ...["cat/0", "cat/1", "dog/2", "dog/3"].map((stem, seed) => [`${stem}.jpg`, jpegOf(32, 32, seed)]),
    ["cat/wide.jpg", jpegOf(48, 32, 4)],
    ["dog/logo.png", pngOf(32, 32, 5, "RGBA")],
    ...more,
  ]);
}
