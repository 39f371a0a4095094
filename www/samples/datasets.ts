/** The sample datasets, one for each preset. They are painted under Node when the page is built. */

import jpeg from "jpeg-js";
import { PNG } from "pngjs";
import { paintLandscape, roundCorners, SCENES, timeOfDay, type Picture, type Scene } from "./landscape.ts";

/** A dataset's files, by their paths. */
export type SampleFiles = Map<string, Buffer>;

type Size = readonly [width: number, height: number];

const USUAL_SIZE: Size = [320, 240];

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const sceneOf = (index: number): Scene => SCENES[index % SCENES.length]!;
const stem = (index: number): string => `IMG_${2041 + index}`;
const lines = (rows: string[]): Buffer => Buffer.from(`${rows.join("\n")}\n`);

const paint = (index: number, size = USUAL_SIZE): Picture => paintLandscape(sceneOf(index), index, ...size);

const asJpeg = (picture: Picture): Buffer => jpeg.encode(picture, 80).data;

function asPng({ width, height, data }: Picture, mode: "RGB" | "RGBA"): Buffer {
  const png = Object.assign(new PNG({ width, height }), { data: Buffer.from(data) });
  return PNG.sync.write(png, { colorType: mode === "RGBA" ? 6 : 2 });
}

const usualJpegs = new Map<number, Buffer>();

/** Painting is slow, so the datasets share their ordinary pictures. */
function usualJpeg(index: number): Buffer {
  if (!usualJpegs.has(index)) usualJpegs.set(index, asJpeg(paint(index)));
  return usualJpegs.get(index)!;
}

const photos = (count: number, folder = ""): SampleFiles =>
  new Map(range(count).map((index) => [`${folder}${stem(index)}.jpg`, usualJpeg(index)]));

function alphaChannel(): SampleFiles {
  const [withAlpha, withoutAlpha] = [
    [10, 21, 32, 43],
    [3, 17, 26],
  ];
  return new Map(
    range(48).map((index) => {
      if (withAlpha.includes(index)) return [`${stem(index)}.png`, asPng(roundCorners(paint(index)), "RGBA")];
      if (withoutAlpha.includes(index)) return [`${stem(index)}.png`, asPng(paint(index), "RGB")];
      return [`${stem(index)}.jpg`, usualJpeg(index)];
    }),
  );
}

function aspectRatio(): SampleFiles {
  const otherSizes: Record<number, Size> = {
    13: [240, 320],
    22: [426, 240],
    27: [240, 320],
    36: [426, 240],
    43: [280, 280],
  };
  return new Map(
    range(48).map((index) => {
      const size = otherSizes[index];
      return [`${sceneOf(index)}/${stem(index)}.jpg`, size ? asJpeg(paint(index, size)) : usualJpeg(index)];
    }),
  );
}

function notAnImage(): SampleFiles {
  const metadata = { title: "Landscapes", pictures: 40, scenes: SCENES };
  return photos(40).set("metadata.json", lines([JSON.stringify(metadata, null, 2)]));
}

function lastBatch(): SampleFiles {
  const pictures = 36;
  const rows = range(18_753).map((row) => `images/${stem(row % pictures)}.jpg,${row % SCENES.length}`);
  return photos(pictures, "images/").set("labels.csv", lines(["file,label", ...rows]));
}

function blankCaption(): SampleFiles {
  const subjects: Record<Scene, string> = {
    coast: "Hills mirrored in a calm bay",
    desert: "Rolling sand dunes",
    forest: "Ridges of pine forest",
    mountain: "Snow on a mountain range",
  };
  const caption = (index: number): string => (index === 21 ? "" : `${subjects[sceneOf(index)]} ${timeOfDay(index)}`);
  const rows = range(40).map((index) => `images/${stem(index)}.jpg,${caption(index)}`);
  return photos(40, "images/").set("captions.csv", lines(["file,caption", ...rows]));
}

/** By the id of the preset that fails on it. */
export const SAMPLE_DATASETS: Record<string, () => SampleFiles> = {
  "alpha-channel": alphaChannel,
  "aspect-ratio": aspectRatio,
  "not-an-image": notAnImage,
  "last-batch": lastBatch,
  "blank-caption": blankCaption,
};
