// When a gap matters, whose fault an exception is, and what becomes of names that a library lacks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderOf, pets, petsWithAlpha } from "../support/folders.js";
import { dryRun, finding, gaps, PETS } from "./support.js";

const MODEL = `model = nn.Sequential(nn.Flatten(), nn.Linear(3 * 40 * 40, 2))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
loader = DataLoader(Pets(), batch_size=2)
`;
const training = (step, before = "") => `${PETS}${before}\n${MODEL}for images, labels in loader:\n    ${step}\n`;
const explained = (report) => `${report.summary}\n${report.failure?.message}\n${gaps(report)}`;

for (const [what, verdict, script] of [
  ["a batch goes into an unknown library", "unknown", training("mystery.step(images)", "import mystery")],
  ["only labels go into it", "unknown", training("mystery.count({'y': [labels]})", "import mystery")],
  ["a loader goes into it", "unknown", `${PETS}import mystery\n${MODEL}mystery.fit(model, enumerate(loader))`],
  ["the dataset's path goes into it", "unknown", training("pass", "import mystery\nmystery.index('data/cat')")],
  ["its value meets a batch", "unknown", training("images * mystery.scale", "import mystery")],
  ["its value goes into the model", "unknown", training("model(mystery.noise())", "import mystery")],
  ["it steers round a step", "unknown", training("if mystery.ok: pass\n    else: model(images)", "import mystery")],
  ["a batch goes into a logger", "passes", training("wandb.log({'x': wandb.Image(images)})", "import wandb")],
  ["it gets only the weights", "passes", training("model(images)", "import mystery") + "mystery.keep(model)"],
  ["it gets only a loss's number", "passes", training("mystery.note(model(images).sum().item())", "import mystery")],
  [
    "labels are picked by a grid too large to keep",
    "unknown",
    training("labels[(sum(torch.meshgrid(torch.arange(200), torch.arange(200))) == 9).nonzero()[0, :1]]"),
  ],
  [
    "such a grid only meets the model's output",
    "passes",
    training("model(images).sum() * torch.meshgrid(torch.arange(200), torch.arange(200))[0]"),
  ],
  [
    "a guessed list of layers misfits",
    "unknown",
    training("nn.Sequential(*list(mystery.net)[:-1], nn.Linear(5, 2))(images)", "import mystery"),
  ],
  [
    "a Dataset's constructor trips on what an unknown library gave it",
    "unknown",
    `${PETS}import mystery
class Tagged(Pets):
    def __init__(self):
        self.tags = {mystery.tag(): 1}["annotation"]
DataLoader(Tagged())`,
  ],
  [
    "a copy of a model has hooks of its own",
    "passes",
    training(
      "twin.seen.clear(); twin.net(images); twin.seen['x']",
      `import copy
class Spy:
    def __init__(self):
        self.net, self.seen = nn.Flatten(), {}
        self.net.register_forward_hook(self.note)
    def note(self, module, inputs, output):
        self.seen["x"] = output
twin = copy.deepcopy(Spy())`,
    ),
  ],
  [
    "a function is told by its name",
    "passes",
    training("assert transforms.functional.adjust_hue.__name__ == 'adjust_hue'"),
  ],
  ["a loop that reads nothing is very long", "passes", training("for _ in range(10**7): model(images)")],
  ["a hard link is made", "passes", training("pass", "open('a', 'w').close()\nos.link('a', 'b')")],
]) {
  test(`the verdict is ${verdict} when ${what}`, async () => {
    const report = await dryRun(script);
    assert.equal(report.verdict, verdict, explained(report));
  });
}

for (const [statement, type] of [
  ["optimizer.zero_gard()", "AttributeError"],
  ["torch.nn.functional.cross_entrophy", "AttributeError"],
  ["from os.path import basenames", "ImportError"],
  ["DataLoader(Pets(), batchsize=2)", "TypeError"],
  ["nn.Conv2d(3, 8, kernel=3)", "TypeError"],
  ["model(images).numpy()", "RuntimeError"],
  ["model(images).detach().sum().backward()", "RuntimeError"],
  ["np.zeros(3) + cv2.imread", "NameError"],
]) {
  test(`${statement} is the script's own ${type}`, async () => {
    const report = await dryRun(training(statement));
    assert.equal(report.failure?.type, type, explained(report));
  });
}

const SCALED = `${PETS}loader = DataLoader(Pets(transform=transforms.Compose([transforms.Scale(32), transforms.ToTensor()])), 3)\n`;

test("a removed name is a crash with a cure, and the data is checked all the same", async () => {
  const report = await dryRun(SCALED, { data: petsWithAlpha() });
  const { title, severity, line, fixes } = finding(report, "removed-name");
  assert.equal(report.failure.message, "module 'torchvision.transforms' has no attribute 'Scale'");
  assert.match(title, /Scale was removed in torchvision \d/);
  assert.deepEqual([severity, line.line], ["crash", 19]);
  assert.match(fixes[0].change.diff, /^\+.*transforms\.Resize\(32\)/m);
  assert.ok(report.findings.some(({ files }) => files.includes("cat/alpha.png")));
});

test("a module that Albumentations has moved is a removed name, and its neighbours are not", async () => {
  const using = (imports) => dryRun(training("pass", imports));
  const moved = await using("from albumentations.augmentations import transforms\ntransforms.Normalize()");
  assert.deepEqual([moved.verdict, finding(moved, "removed-name").severity], ["crashes", "crash"]);
  const kept = await using(`import albumentations as A
from albumentations.augmentations import Blur, Resize
from albumentations.augmentations.geometric.transforms import Affine
A.augmentations.crops.transforms.RandomCrop(9, 9), A.pytorch.transforms.ToTensorV2()`);
  assert.equal(kept.verdict, "passes", explained(kept));
});

test("a removed name is advice where the project pins a release that has it", async () => {
  const report = await dryRun(SCALED, { files: { "requirements.txt": "torchvision==0.8.2  # old\n" } });
  assert.deepEqual([report.verdict, finding(report, "removed-name").severity], ["passes", "advice"]);
});

test("a script that asks for a removed name first is told that it is gone", async () => {
  const report = await dryRun(training("pass", "assert not hasattr(Image, 'ANTIALIAS')"));
  assert.deepEqual([report.verdict, finding(report, "removed-name")], ["passes", undefined]);
});

test("an import that the library lacks is a crash, unless the project pins another release", async () => {
  const script = training("pass", "from torch._six import inf");
  assert.equal((await dryRun(script)).failure.message, "No module named 'torch._six'");
  assert.equal((await dryRun(script, { files: { "environment.yml": "- pytorch=1.7.0" } })).verdict, "passes");
});

test("a search for installed packages takes no folder on the path for the dataset", async () => {
  const before = "import importlib.metadata\nsys.path.append('../input/tools')\nimportlib.metadata.version('torch')";
  const { assumptions } = await dryRun(training("pass", before));
  assert.doesNotMatch(assumptions.join("\n"), /input/);
});

test("a path that is mapped to no folder is refused", async () => {
  await assert.rejects(dryRun(training("pass"), { paths: { "/mnt/pets": "cats" } }), /cats, which the audited folder/);
});

const HELPER =
  "def shrink(picture):\n    if picture.mode != 'RGB':\n        raise ValueError('colour only')\n    return picture\n";
const HELPED = `${PETS}from helper import shrink
loader = DataLoader(Pets(transform=lambda picture: transforms.ToTensor()(shrink(picture))))`;
const VENV = { ".venv/pyvenv.cfg": "", ".venv/lib/python3.12/site-packages/helper/__init__.py": HELPER };

test("the user's own packages run, from the project's environment or a named folder", async () => {
  const data = petsWithAlpha();
  for (const options of [{ files: VENV }, { sitePackages: [folderOf({ "helper.py": HELPER })] }]) {
    const { failure } = await dryRun(HELPED, { data, ...options });
    assert.deepEqual([failure?.message, failure?.files], ["colour only", ["cat/alpha.png"]]);
  }
});

test("a package with compiled parts is unknown", async () => {
  const files = { ...VENV, ".venv/lib/python3.12/site-packages/helper/_fast.so": "" };
  assert.equal((await dryRun(HELPED, { data: pets(), files })).verdict, "unknown");
});
