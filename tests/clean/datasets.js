// One set of samples in every layout. oracle/record_exports.py and record_clean.py run the real libraries on these.
import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import jpeg from "jpeg-js";
import { PNG } from "pngjs";
import { folderOf, noisePng } from "../support/folders.js";

export const [WIDTH, HEIGHT] = [48, 32];
// Neither the folders' order nor the tables' numbers are 0, 1, 2.
const CLASSES = ["1", "2", "10"];
const NUMBERS = [0, 3, 7];
const CATEGORIES = [5, 9, 30];
const picture = (seed) => noisePng(seed, { width: WIDTH, height: HEIGHT });

/** Stored on its side, with a red corner that is the top right once it is upright. */
export function turnedJpeg() {
  const data = Buffer.alloc(WIDTH * HEIGHT * 4);
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y] = [at % HEIGHT, Math.floor(at / HEIGHT)];
    data.set(x < 16 && y < 16 ? [255, 0, 0, 255] : [0, x * 8, y * 5, 255], at * 4);
  }
  const plain = jpeg.encode({ width: HEIGHT, height: WIDTH, data }, 95).data;
  const exif = Buffer.from(
    "ffe10022457869660000" + "4d4d002a00000008" + "0001" + "011200030000000100060000" + "00000000",
    "hex",
  );
  return Buffer.concat([plain.subarray(0, 2), exif, plain.subarray(2)]);
}

function mask({ kind, box: [left, top, width, height] }) {
  const png = new PNG({ width: WIDTH, height: HEIGHT });
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y] = [(at % WIDTH) - left, Math.floor(at / WIDTH) - top];
    const value = x >= 0 && x < width && y >= 0 && y < height ? kind + 1 : 0;
    png.data.set([value, value, value, 255], at * 4);
  }
  return PNG.sync.write(png, { colorType: 0 });
}

const sample = (name, split, kind, bytes, offset = 0) => ({
  name,
  split,
  kind,
  bytes,
  box: [4 + offset, 8, 12, 16],
  stem: name.replace(/\.\w+$/, ""),
});

export const sound = (count = 18) =>
  Array.from({ length: count }, (_, index) =>
    sample(`p${index}.png`, index % 6 < 3 || index > 11 ? "train" : "val", index % 3, picture(index), index % 20),
  );

/** Unreadable, turned, duplicated, leaked and label-conflicted pictures among sound ones. */
export const messy = () => [
  ...sound(),
  sample("page.jpg", "train", 0, Buffer.from("<html>Not found</html>")),
  sample("cut.png", "val", 1, picture(50).subarray(0, 900)),
  sample("turned.jpg", "train", 1, turnedJpeg()),
  sample("p0 (1).png", "train", 0, picture(0)),
  sample("leak.png", "train", 0, picture(3)),
  sample("either.png", "train", 1, picture(60)),
  sample("or.png", "train", 2, picture(60)),
];

const each = (samples, make) => Object.fromEntries(samples.flatMap((one, index) => Object.entries(make(one, index))));
const bySplit = (samples, make) => each(Object.entries(group(samples)), ([split, own]) => make(split, own));
const group = (samples) =>
  samples.reduce((groups, one) => ({ ...groups, [one.split]: [...(groups[one.split] ?? []), one] }), {});
const loose = (samples, folder) => each(samples, (one) => ({ [`${folder(one)}${one.name}`]: one.bytes }));
const lines = (rows) => rows.map((row) => `${row}\n`).join("");

export const LAYOUTS = {
  "image-folder": (samples) => loose(samples, ({ split, kind }) => `${split}/${CLASSES[kind]}/`),
  flat: (samples) => loose(samples, () => ""),
  table: (samples) => ({
    ...loose(samples, () => "images/"),
    ...bySplit(samples, (split, own) => ({
      [`${split}.csv`]: lines([
        "file,label,note",
        ...own.map(({ name, kind }) => `images/${name},${NUMBERS[kind]},"it's\n${name}"`),
      ]),
    })),
  }),
  "hugging-face": (samples) => ({
    ...loose(samples, ({ split }) => `${split}/`),
    ...bySplit(samples, (split, own) => ({
      [`${split}/metadata.jsonl`]: lines(
        own.map(({ name, kind }) => JSON.stringify({ file_name: name, label: NUMBERS[kind] })),
      ),
    })),
  }),
  captions: (samples) =>
    each(samples, ({ name, stem, bytes }) => ({ [name]: bytes, [`${stem}.txt`]: `a photo of ${stem}` })),
  masks: (samples) =>
    each(samples, (one) => ({ [`images/${one.name}`]: one.bytes, [`masks/${one.stem}.png`]: mask(one) })),
  yolo: (samples) => ({
    "data.yaml": "train: images/train\nval: images/val\nnames: [ant, bee, cow]\n",
    ...each(samples, ({ name, stem, split, kind, bytes, box: [left, top, width, height] }) => ({
      [`images/${split}/${name}`]: bytes,
      [`labels/${split}/${stem}.txt`]: `${kind} ${(left + width / 2) / WIDTH} ${(top + height / 2) / HEIGHT} ${width / WIDTH} ${height / HEIGHT}\n`,
    })),
  }),
  coco: (samples) => ({
    ...loose(samples, ({ split }) => `${split}/`),
    ...bySplit(samples, (split, own) => ({
      [`annotations/instances_${split}.json`]: JSON.stringify({
        info: { year: 2020 },
        images: own.map(({ name }, id) => ({ id, file_name: name, width: WIDTH, height: HEIGHT })),
        annotations: own.map(({ kind, box }, id) => ({
          id: 100 + id,
          image_id: id,
          category_id: CATEGORIES[kind],
          bbox: box,
          area: 192,
          iscrowd: 0,
        })),
        categories: CATEGORIES.map((id) => ({ id, name: `kind ${id}` })),
      }),
    })),
  }),
  voc: (samples) => ({
    ...bySplit(samples, (split, own) => ({
      [`ImageSets/Main/${split}.txt`]: lines(own.map(({ stem }) => stem.replaceAll(" ", "_"))),
    })),
    ...each(samples, ({ stem, kind, bytes, box: [left, top, width, height] }) => ({
      [`JPEGImages/${stem.replaceAll(" ", "_")}.jpg`]: bytes,
      [`Annotations/${stem.replaceAll(" ", "_")}.xml`]:
        `<annotation><size><width>${WIDTH}</width><height>${HEIGHT}</height></size><object><name>kind${kind}</name><bndbox>` +
        `<xmin>${left}</xmin><ymin>${top}</ymin><xmax>${left + width}</xmax><ymax>${top + height}</ymax></bndbox></object></annotation>`,
    })),
  }),
  labelme: (samples) =>
    each(samples, ({ name, stem, kind, bytes, box: [left, top, width, height] }) => ({
      [name]: bytes,
      [`${stem}.json`]: JSON.stringify({
        version: "5.0.0",
        shapes: [
          {
            label: `kind${kind}`,
            shape_type: "rectangle",
            points: [
              [left, top],
              [left + width, top + height],
            ],
          },
        ],
        imagePath: name,
        imageData: null,
        imageHeight: HEIGHT,
        imageWidth: WIDTH,
      }),
    })),
};

function packed(folder, name, command) {
  const archive = join(folderOf(), name);
  execFileSync(command[0], [...command.slice(1), archive, basename(folder)], { cwd: dirname(folder) });
  return archive;
}

/** train.zip and val.zip, which hold the same class folders. */
function zipped(folder) {
  const download = folderOf();
  for (const split of ["train", "val"]) {
    execFileSync("python3", ["-m", "zipfile", "-c", join(download, `${split}.zip`), ...CLASSES], {
      cwd: join(folder, split),
    });
  }
  return download;
}

function shards() {
  const folder = folderOf();
  for (const [number, part] of [sound().slice(0, 9), sound().slice(9)].entries()) {
    const files = each(part, ({ name, stem, kind, bytes }) => ({ [name]: bytes, [`${stem}.cls`]: `${NUMBERS[kind]}` }));
    execFileSync("tar", ["-cf", join(folder, `train-000${number}.tar`), ...Object.keys(files)], {
      cwd: folderOf(files),
    });
  }
  return folder;
}

/** For each case of dataset.py: what is audited, and the folder that the layout's real loader is given. */
export function exportCases() {
  const cases = Object.entries(LAYOUTS).map(([layout, make]) => {
    const folder = folderOf(make(sound()));
    return { name: layout, layout, data: folder, folder };
  });
  const archived = (layout, name, command) => {
    const { folder } = cases.find((one) => one.layout === layout);
    return { name: `${layout} in ${name}`, layout, data: packed(folder, name, command), folder };
  };
  const folder = shards();
  return [
    ...cases,
    { name: "webdataset", layout: "webdataset", data: folder, folder },
    archived("image-folder", "a.zip", ["python3", "-m", "zipfile", "-c"]),
    {
      name: "image-folder in two zips",
      layout: "image-folder",
      data: zipped(cases[0].folder),
      folder: cases[0].folder,
    },
    archived("coco", "a.tar.xz", ["python3", "-m", "tarfile", "-c"]),
    archived("yolo", "a.tar", ["tar", "-cf"]),
    archived("masks", "a.tar.gz", ["tar", "-czf"]),
  ];
}
