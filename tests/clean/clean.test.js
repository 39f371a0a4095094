import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import jpeg from "jpeg-js";
import { assertRefused, batchlens, command, reportOf } from "../support/cli.js";
import { folderOf, noisePng, pets, petsWithAlpha, UNCONVERTED } from "../support/folders.js";
import { HEIGHT, LAYOUTS, messy, sound, turnedJpeg, WIDTH } from "./datasets.js";

const trained = JSON.parse(readFileSync(new URL("../recordings/clean.json", import.meta.url)));
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .toSorted();
const contentsOf = (folder) =>
  filesIn(folder).map((path) => [
    path,
    createHash("sha256")
      .update(readFileSync(join(folder, path)))
      .digest("hex"),
  ]);

function clean(data, ...args) {
  const out = join(folderOf(), "new");
  const { status, stdout, stderr } = batchlens(["clean", data, "--out", out, ...args]);
  assert.equal(status, 0, stdout + stderr);
  return { out, stdout, record: JSON.parse(readFileSync(`${out}.clean.json`)) };
}

for (const layout of ["image-folder", "table", "yolo", "coco", "voc", "hugging-face"]) {
  test(`one clean cures a messy ${layout}`, () => {
    const data = folderOf(LAYOUTS[layout](messy()));
    const before = contentsOf(data);
    const { out, record, stdout } = clean(data, "--upright");
    assert.deepEqual(contentsOf(data), before);
    assert.match(stdout, /keeps 19 of 2[35] samples[^]*^PASSES/m);

    const { verdict, findings, dataset } = reportOf([out]);
    assert.deepEqual([verdict, dataset.layout], ["passes", layout]);
    assert.deepEqual(
      findings.filter(({ severity, check }) => severity !== "advice" || /duplicates|conflict|orphan/.test(check)),
      [],
    );
    const gone = record.left_out.map(({ path }) => basename(path).split(".")[0].replace("_", " "));
    assert.deepEqual([...new Set(gone)].toSorted(), ["cut", "either", "leak", "or", "p0 (1)", "page"]);

    const {
      width,
      height,
      data: pixels,
    } = jpeg.decode(
      readFileSync(
        join(
          out,
          filesIn(out).find((path) => path.endsWith("turned.jpg")),
        ),
      ),
    );
    assert.deepEqual([width, height], [WIDTH, HEIGHT]);
    assert.ok(pixels[(WIDTH - 1) * 4] > 200 && pixels[0] < 50);
    // What oracle/record_clean.py trained on, with the layout's real loader.
    if (layout in trained) assert.deepEqual({ files: filesIn(out), samples: record.samples }, trained[layout]);
  });
}

test("killed halfway, it leaves the source as it was and no copy", async () => {
  const data = folderOf(pets(600));
  const before = contentsOf(data);
  for (const signal of ["SIGKILL", "SIGTERM"]) {
    const beside = folderOf();
    const child = spawn(...command(["clean", data, "--quick", "--out", join(beside, "new")]), {
      stdio: "ignore",
    });
    const ended = once(child, "exit");
    while (readdirSync(beside).length === 0 && child.exitCode === null) await setImmediate();
    child.kill(signal);
    await ended;
    assert.ok(!existsSync(join(beside, "new")) || filesIn(join(beside, "new")).length === 600);
    assert.deepEqual(contentsOf(data), before);
    if (signal === "SIGTERM") assert.ok(!readdirSync(beside).some((name) => name.startsWith(".new")));
  }
});

test("a dry run writes nothing, and checks can be chosen", () => {
  const [data, cwd] = [folderOf(LAYOUTS["image-folder"](messy())), folderOf()];
  const reasons = (...args) => {
    const { left_out, converted } = JSON.parse(
      batchlens(["clean", data, "--dry-run", "--json", "--out", "new", ...args], { cwd }).stdout,
    );
    return [...new Set([...left_out, ...converted].map(({ reason }) => reason))].toSorted();
  };
  assert.deepEqual(reasons("--checks", "split-leak"), ["split-leak"]);
  assert.deepEqual(reasons("--skip", "exact-duplicates,split-leak"), [
    "conflicting-labels",
    "exif-ignored",
    "unreadable-file",
  ]);
  assert.deepEqual(readdirSync(cwd), []);
});

test("a fault that another hides is cured too, and sound pictures are converted, not lost", () => {
  const data = folderOf({ ...petsWithAlpha(), ".ipynb_checkpoints/notes.txt": "x", "cat/broken.png": "x" });
  mkdirSync(join(data, "empty"));
  const pipeline = join(folderOf({ "p.json": JSON.stringify({ ...UNCONVERTED, exclude: ["dog/1.png"] }) }), "p.json");
  const { record, out } = clean(data, "--pipeline", pipeline, "--link", "symbolic");
  assert.deepEqual(record.left_out.map(({ reason }) => reason).toSorted(), [
    "empty-class",
    "exclude",
    "unreadable-file",
  ]);
  assert.deepEqual(record.converted, [{ path: "cat/alpha.png", reason: "mixed-channels", detail: "made RGB" }]);
  assert.deepEqual(
    ["cat/0.png", "cat/alpha.png"].map((path) => lstatSync(join(out, path)).isSymbolicLink()),
    [true, false],
  );
});

test("a table keeps its other rows byte for byte", () => {
  const rows = [
    "\ufefffile,label,note",
    '0.png,a,"two\r\nlines"',
    "gone.png,a,x",
    "1.png,,é",
    "2.png,b,y",
    "3.png,b,z",
    "4.png,a,z",
  ];
  const pictures = Object.fromEntries([0, 1, 2, 3, 4].map((seed) => [`${seed}.png`, noisePng(seed)]));
  const { out } = clean(folderOf({ ...pictures, "labels.csv": rows.join("\r\n") }));
  assert.equal(readFileSync(join(out, "labels.csv"), "utf8"), rows.toSpliced(2, 2).join("\r\n"));
});

test("the copy's YAML and lists lead to the copy, and a bad label takes its picture along", () => {
  const files = { ...LAYOUTS.yolo(sound()), "labels/train/p1.txt": "1 0.5 0.5\n" };
  const data = folderOf(files);
  const listed = Object.keys(files).filter((path) => path.startsWith("images/train"));
  writeFileSync(join(data, "train.txt"), listed.map((path) => `${data}/${path}\n`).join(""));
  writeFileSync(join(data, "data.yaml"), `path: ${data}\ntrain: train.txt\nval: images/val\nnames: [ant, bee, cow]\n`);
  const { out } = clean(data);
  assert.doesNotMatch(readFileSync(join(out, "data.yaml"), "utf8"), /path/);
  assert.deepEqual(
    readFileSync(join(out, "train.txt"), "utf8").trim().split("\n"),
    listed.filter((path) => !path.endsWith("/p1.png")).map((path) => `${out}/${path}`),
  );
  assert.ok(!filesIn(out).some((path) => path.includes("p1.")));
});

test("a picture whose boxes fit its stored pixels is not turned", () => {
  const files = LAYOUTS.coco([...sound(), { ...sound()[0], name: "turned.jpg", bytes: turnedJpeg() }]);
  const name = "annotations/instances_train.json";
  files[name] = files[name].replace(
    `"turned.jpg","width":${WIDTH},"height":${HEIGHT}`,
    `"turned.jpg","width":${HEIGHT},"height":${WIDTH}`,
  );
  const { out, record } = clean(folderOf(files));
  assert.match(record.converted[0].detail, /fit the stored pixels/);
  assert.equal(jpeg.decode(readFileSync(join(out, "train/turned.jpg"))).width, HEIGHT);
});

for (const layout of ["image-folder", "table", "yolo", "coco"]) {
  test(`--split deals each class of ${layout} evenly, and keeps copies together`, () => {
    const samples = sound(60).map((one, index, all) => ({ ...one, split: "train", bytes: all[index % 30].bytes }));
    const files = LAYOUTS[layout](samples);
    if (layout === "yolo") files["data.yaml"] = files["data.yaml"].replace("images/val", "images/train");
    const { out, record } = clean(folderOf(files), "--split", "80/10/10", "--checks", "unreadable-file");
    assert.deepEqual(record.samples, { train: 48, val: 6, test: 6 });
    const { findings, dataset } = reportOf([out]);
    assert.equal(dataset.layout, layout);
    assert.deepEqual(
      findings.filter(({ check }) => /leak|class|shifted/.test(check)),
      [],
    );
  });
}

test("what cannot be done safely is refused", () => {
  const [data, cwd] = [folderOf(pets(4)), folderOf({ "full/mine.txt": "x" })];
  for (const [args, why] of [
    [[], /--out NEW/],
    [["--out", "full"], /exists already/],
    [["--out", join(data, "new")], /never changes a dataset/],
    [["--out", "new", "--record", "new/record.json"], /one inside the other/],
    [["--out", "new", "--checks", "last-batch"], /No copy can cure last-batch/],
    [["--out", "new", "--split", "100/0"], /two or three shares/],
    [["--out", "new", "--split", "80/10/10"], /cat has too few distinct pictures/],
  ]) {
    assertRefused(["clean", data, ...args], why, { cwd });
  }
  assert.deepEqual(filesIn(cwd), ["full/mine.txt"]);
});

test("the report ends with the next command, and that command runs", () => {
  const cwd = folderOf(
    Object.fromEntries(
      Object.entries({ ...pets(), "cat/x.png": "x" }).map(([path, bytes]) => [`my data/${path}`, bytes]),
    ),
  );
  assert.equal(
    batchlens(["audit", "my data"], { cwd }).stdout.trim().split("\n").at(-1).trim(),
    "batchlens clean 'my data' --out 'my data-clean'",
  );
  assert.equal(batchlens(["clean", "my data", "--out", "my data-clean"], { cwd }).status, 0);
});

test("one folder that is both train and val is kept, and its leak is left to the user", () => {
  const files = { "data.yaml": "train: images/all\nval: images/all\nnames: [cat]\n" };
  for (const index of [1, 2, 3]) {
    files[`images/all/${index}.png`] = Object.values(pets())[index];
    files[`labels/all/${index}.txt`] = "0 0.5 0.5 0.2 0.2\n";
  }
  const { out, record } = clean(folderOf(files));
  assert.deepEqual(filesIn(out), Object.keys(files).toSorted());
  assert.match(record.notes.join("\n"), /split-leak is left as it is/);
});

test("a file that two tables list keeps its held-out row", () => {
  const pictures = Object.fromEntries([0, 1, 2, 3, 4, 5].map((seed) => [`images/${seed}.png`, noisePng(seed)]));
  const table = (...seeds) => `file,label\n${seeds.map((seed) => `images/${seed}.png,${seed % 2}\n`).join("")}`;
  const { out } = clean(folderOf({ ...pictures, "train.csv": table(0, 1, 2, 3), "val.csv": table(3, 4, 5) }));
  assert.equal(readFileSync(join(out, "train.csv"), "utf8"), table(0, 1, 2));
  assert.equal(readFileSync(join(out, "val.csv"), "utf8"), table(3, 4, 5));
  assert.ok(existsSync(join(out, "images/3.png")));
});

/** Six pictures, each with the files that `partners` gives for its number. */
const sixPictures = (partners) =>
  Object.fromEntries(
    [0, 1, 2, 3, 4, 5].flatMap((seed) => [[`images/${seed}.png`, noisePng(seed)], ...Object.entries(partners(seed))]),
  );
const yoloLabel = (seed) => ({ [`labels/${seed}.txt`]: "0 0.5 0.5 0.2 0.2\n" });
const vocObject =
  "<object><name>cat</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox></object>";

for (const [layout, line, files] of [
  [
    "yolo",
    (seed) => `./images/${seed}.png\n`,
    { ...sixPictures(yoloLabel), "data.yaml": "train: train.txt\nval: val.txt\nnames: [cat]\n" },
  ],
  [
    "voc",
    (seed) => `${seed}\n`,
    sixPictures((seed) => ({ [`Annotations/${seed}.xml`]: `<annotation>${vocObject}</annotation>` })),
  ],
  ["masks", (seed) => `${seed}.png\n`, sixPictures((seed) => ({ [`masks/${seed}.png`]: noisePng(seed + 10) }))],
]) {
  test(`a file that two ${layout} lists name keeps its held-out line`, () => {
    const list = (...seeds) => seeds.map(line).join("");
    const data = folderOf({ ...files, "train.txt": list(0, 1, 2, 3), "val.txt": list(3, 4, 5) });
    const { out, record } = clean(data, "--checks", "split-leak");
    assert.deepEqual(filesIn(out), filesIn(data));
    assert.equal(readFileSync(join(out, "train.txt"), "utf8"), list(0, 1, 2));
    assert.equal(readFileSync(join(out, "val.txt"), "utf8"), list(3, 4, 5));
    assert.deepEqual(record.samples, { train: 3, val: 3 });
  });
}

test("a held-out file that lies in the training folder stays, with a note", () => {
  const data = folderOf({
    ...sixPictures(yoloLabel),
    "data.yaml": "train: images\nval: val.txt\nnames: [cat]\n",
    "val.txt": "./images/5.png\n./held/7.png\n",
    "held/7.png": noisePng(7),
  });
  const { out, record } = clean(data);
  assert.deepEqual(contentsOf(out), contentsOf(data));
  assert.match(record.notes.join("\n"), /split-leak is left as it is for 1 picture/);
});

test("a copy with another caption or mask is another sample, and stays", () => {
  const seeds = { a: 0, b: 0, c: 0, d: 1 };
  const each = (files) =>
    Object.fromEntries(Object.entries(seeds).flatMap(([name, seed]) => files(name, noisePng(seed))));
  const caption = (name) => (name === "b" ? "a red kite" : "a bird in the sky");
  const rows = Object.keys(seeds).map((name) => `${name}.png,id-${name},${caption(name)}\n`);
  for (const files of [
    each((name, picture) => [
      [`${name}.png`, picture],
      [`${name}.txt`, caption(name)],
    ]),
    { ...each((name, picture) => [[`${name}.png`, picture]]), "metadata.csv": `file_name,id,text\n${rows.join("")}` },
    each((name, picture) => [
      [`images/${name}.png`, picture],
      [`masks/${name}.png`, noisePng(name === "b" ? 8 : 9)],
    ]),
  ]) {
    const pictures = filesIn(clean(folderOf(files)).out).filter((path) => /^(images.)?.\.png$/.test(path));
    assert.deepEqual(
      pictures.map((path) => basename(path)),
      ["a.png", "b.png", "d.png"],
    );
  }
});
