// How a script's paths are matched to the audited folder, which is data/ in each project here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dryRun, gaps, PETS } from "../script/support.js";
import { noisePng, pets } from "../support/folders.js";
import { observe } from "./observe.js";

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));
const SPLITS = { ...under("train", pets(4)), ...under("valid", pets(2)) };
const assumes = (report, words) => report.assumptions.some((sentence) => sentence.includes(words));

test("exists, listdir, glob, walk and pathlib agree on paths from several machines", async () => {
  const { seen, report } = await observe(
    `import glob, pathlib
seen = [
    os.path.isdir("../input/pets/train"),
    sorted(os.listdir("../input/pets/train")),
    len(glob.glob("/mnt/other/valid/*/*.png")),
    sum(len(names) for _, _, names in os.walk("/third/val")),
    len(list(pathlib.Path("~/sets/train/cat").expanduser().iterdir())),
    sorted(os.listdir("D:\\\\sets\\\\train")),
    os.path.exists("../input/pets/test"),
]`,
    { data: SPLITS },
  );
  assert.deepEqual(seen, [true, ["cat", "dog"], 2, 2, 2, ["cat", "dog"], false]);
  assert.ok(assumes(report, "../input/pets is taken to be the audited folder"));
  assert.ok(assumes(report, "/third/val is taken to be valid"));
});

test("a notebook that first prints all of /kaggle/input still finds its dataset there", async () => {
  const { seen } = await observe(
    `count = sum(len(names) for _, _, names in os.walk("/kaggle/input"))
seen = [count, sorted(os.listdir("../input")), sorted(os.listdir("/kaggle/input/pets/photos"))]`,
    { data: pets(4) },
  );
  assert.deepEqual(seen, [4, ["cat", "dog"], ["cat", "dog"]]);
});

test("an output folder is never redirected to the dataset", async () => {
  const { seen } = await observe(
    `import glob
seen = [os.path.exists("runs/exp1/train"), os.path.exists("checkpoints"), glob.glob("/scratch/results/*")]
if not os.path.exists("gallery/train"):
    os.makedirs("gallery/train")
open("gallery/train/sheet.png", "w").close()
seen += [os.listdir("gallery/train"), sorted(os.listdir("data/train"))]`,
    { data: SPLITS },
  );
  assert.deepEqual(seen, [false, false, [], ["sheet.png"], ["cat", "dog"]]);
});

test("a script may copy and rearrange the dataset in a folder of its own", async () => {
  const { seen } = await observe(
    `import shutil
shutil.copytree("/mnt/pets/train", "/kaggle/working/split/train")
for name in ("cat", "dog"):
    os.makedirs(f"/kaggle/working/split/valid/{name}")
shutil.move("/kaggle/working/split/train/cat/0.png", "/kaggle/working/split/valid/cat")
seen = [os.listdir(f"/kaggle/working/split/{folder}") for folder in ("train/cat", "valid/cat", "valid/dog")]`,
    { data: SPLITS },
  );
  assert.deepEqual(seen, [["2.png"], ["0.png"], []]);
});

test("one split does not stand in for another, nor images for masks", async () => {
  const { seen } = await observe(
    `seen = [os.path.exists(path) for path in ("/a/test/cat/0.png", "/b/test", "/c/train/cat/0.png", "/c/train/cat/9.png")]
seen.append(os.path.exists("data/train/cat\\\\0.png"))`,
    { data: under("train", pets(4)) },
  );
  assert.deepEqual(seen, [false, false, true, false, false]);
});

test("a missing sample is a crash under a matched path too, even as the first one", async () => {
  const report = await dryRun(`${PETS}
pets = Pets()
pets.paths = [f"/home/me/pets/cat/{name}.png" for name in ("gone", "0", "2")]
for batch in DataLoader(pets):
    pass`);
  assert.equal(report.failure.type, "FileNotFoundError");
  assert.deepEqual(report.failure.files, ["cat/gone.png"]);
});

test("a folder that cannot be seen gives unknown, also where the script insists on it", async () => {
  const report = await dryRun(`${PETS}
pets = Pets()
assert os.path.isdir("/mnt/extra/unlabelled"), "not mounted"
loader = DataLoader(pets)`);
  assert.equal(report.verdict, "unknown");
  assert.match(gaps(report), /unlabelled, which is outside the dataset/);
});

test("a file that the project lacks is missing, unless a command that is not run may have made it", async () => {
  const script = `${PETS}\nnames = open("names.txt").read()\nloader = DataLoader(Pets())`;
  assert.equal((await dryRun(script)).failure.type, "FileNotFoundError");
  const report = await dryRun(`import os\nos.system("sh prepare.sh")\n${script}`);
  assert.equal(report.failure, null);
  assert.match(gaps(report), /names.txt/);
});

test("a script in a subfolder finds the files beside it", async () => {
  const script = `raise RuntimeError(open("settings/size.txt").read())`;
  const files = { "tools/fit.py": script, "tools/settings/size.txt": "224" };
  assert.equal((await dryRun("", { files, entry: "tools/fit.py" })).failure.message, "224");
});

test("a match can be overridden", async () => {
  const { seen } = await observe(`seen = os.listdir("/mnt/train")`, {
    data: { "train/a.png": noisePng(1), "spare/b.png": noisePng(2) },
    paths: { "/mnt/train": "spare" },
  });
  assert.deepEqual(seen, ["b.png"]);
});

test("downloads, archives and checkpoints that are not here succeed as assumptions", async () => {
  const report = await dryRun(`${PETS}
import tarfile, urllib.request, zipfile
urllib.request.urlretrieve("https://example.invalid/pets.zip", "pets.zip")
with zipfile.ZipFile("pets.zip") as archive:
    archive.extractall("flowers")
os.remove("pets.zip")
tarfile.open("/content/more.tgz").extractall()
assert os.path.isfile("weights/start.pth")
start = torch.load("weights/start.pth")
for batch in DataLoader(Pets("flowers/cat/*"), batch_size=2):
    pass`);
  assert.equal(report.verdict, "passes");
  for (const words of ["Downloads succeed", "archive pets.zip", "more.tgz", "checkpoint weights/start.pth"]) {
    assert.ok(assumes(report, words), words);
  }
});
