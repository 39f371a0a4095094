// Scripts as people write them: unknown libraries, long loops, peeks, fragments and random draws.
import assert from "node:assert/strict";
import { test } from "node:test";
import { noisePng, pets, petsWithAlpha } from "../support/folders.js";
import { dryRun, finding, gaps, PETS } from "./support.js";

const WITH_ALPHA = { data: petsWithAlpha() };
const blamed = (report) => report.findings.flatMap(({ severity, files }) => (severity === "crash" ? files : []));
const assumed = (report) => report.assumptions.join("\n");

function assertVerdict(report, verdict) {
  assert.equal(report.verdict, verdict, JSON.stringify([report.summary, report.failure, report.unmodelled], null, 1));
}

test("an unknown value works wherever Python allows a value", async () => {
  const script = `${PETS}import abc, json, math, mystery
from mystery.deep import Base, Oops, helper
try:
    import faster_json as json
except ImportError:
    import json

class Model(Base, abc.ABC, option=1):
    def __init__(self):
        super().__init__(depth=3)
        super().prepare()

@helper
@helper.cached(size=2)
def build():
    return Pets(json.loads('"data/*/*"'))

with mystery.run() as run, helper:
    first, second, *rest = run.parts()
    for item in run.items():
        print(f"{item:.4f} {first:>8}", "%.2f %d" % (item, item), round(item, 2), -item / 3)
print(len(Model()), Model()[0], ", ".join(run.names), json.dumps({"loss": first}), dict(**run.options))
try:
    helper(**run.config)
except (Oops, KeyError):
    raise
if run.failed or not run.ready():
    sys.exit(1)
assert run.count() > 0 and math.isfinite(first)
assert isinstance(first, (int, float)) and mystery.__version__ == "0.3.2"
while run.busy():
    pass
for name in torch.Generator().graphsafe_get_state():
    pass
for images, labels in DataLoader(build(), batch_size=3):
    run.log({"images": images})
`;
  const report = await dryRun(script, WITH_ALPHA);
  assertVerdict(report, "crashes");
  assert.deepEqual(blamed(report), ["cat/alpha.png"]);
  assert.equal(report.unmodelled.find(({ what }) => what === "import mystery").line.line, 19);
  assert.match(assumed(report), /run\.failed/);
});

const TRAINING = `${PETS}model = nn.Sequential(nn.Flatten(), nn.Linear(3 * 40 * 40, 2)).cuda()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 100)
scaler = torch.cuda.amp.GradScaler()
loader = DataLoader(Pets("data/dog/*"), batch_size=2, shuffle=True)
best = 0
for epoch in range(1000):
    total = correct = 0
    for images, labels in loader:
        with torch.autocast("cuda"):
            scores = model(images.to("cuda", non_blocking=True))
            loss = nn.functional.cross_entropy(scores, labels.cuda())
        if torch.isnan(loss) or np.isnan(np.mean([loss.item()])):
            raise RuntimeError("diverged")
        scaler.scale(loss).backward()
        total += loss.item()
        correct += (scores.argmax(1) == labels.cuda()).sum().item()
    scheduler.step()
    print(f"{total / len(loader):.4f}", optimizer.param_groups[0]["lr"])
    if correct > best:
        best = correct
        torch.save(model.state_dict(), "best.pt")
model.load_state_dict(torch.load("best.pt"))
`;

test("a long loop is cut short, and a loader after it is still reached", async () => {
  assertVerdict(await dryRun(TRAINING, WITH_ALPHA), "passes");
  const script = `${TRAINING}test_loader = DataLoader(Pets("data/cat/*"), batch_size=5)\nfor batch in test_loader:\n    pass\n`;
  const report = await dryRun(script, WITH_ALPHA);
  assertVerdict(report, "crashes");
  assert.deepEqual([report.failure.loader, report.failure.step], ["test", 0]);
  assert.match(assumed(report), /cut short/);
});

test("an endless supply of batches is cut short", async () => {
  const report = await dryRun(`${PETS}import itertools
def forever(loader):
    while True:
        yield from loader
batches = forever(DataLoader(Pets(), batch_size=3))
for step in range(10**9):
    images, labels = next(batches)
for images, labels in itertools.cycle(DataLoader(Pets(), batch_size=3)):
    pass
`);
  assertVerdict(report, "passes");
});

test("files that only a later loader reads are named too", async () => {
  const script = `${PETS}for folder in ("cat", "dog"):
    for batch in DataLoader(Pets(f"data/{folder}/*")):
        seen = batch
    print(seen)
np.concatenate([])
`;
  const report = await dryRun(script, { data: { ...pets(), "cat/a.png": "text", "cat/b.png": "", "dog/c.png": "" } });
  assert.deepEqual(blamed(report), ["cat/a.png", "cat/b.png", "dog/c.png"]);
  assert.equal(finding(report, "setup-error"), undefined);
  assert.deepEqual([report.failure.step, report.failure.line.line], [4, 17]);
});

for (const [how, code] of Object.entries({
  "a comprehension": 'pictures = [Image.open(path) for path in glob.glob("data/*/*")]',
  "a loop": "for path in glob.glob('data/*/*'):\n    Image.open(path)",
  "a constructor": `import cv2
class Cached(Pets):
    def __init__(self):
        for folder in ("cat", "dog"):
            for path in glob.glob(f"data/{folder}/*"):
                cv2.imread(path).shape
Cached()`,
})) {
  test(`every bad file that is loaded ahead in ${how} is named`, async () => {
    const report = await dryRun(`${PETS}${code}\n`, { data: { ...pets(), "cat/1.png": "", "dog/2.png": "" } });
    assert.deepEqual([...new Set(blamed(report))], ["cat/1.png", "dog/2.png"]);
  });
}

test("pictures that are stacked ahead blame the odd one", async () => {
  const script = `${PETS}np.stack([np.array(Image.open(path)) for path in Pets().paths])\n`;
  assert.deepEqual(blamed(await dryRun(script, WITH_ALPHA)), ["cat/alpha.png"]);
});

test("a peek is not an epoch, and nor is a loader that an unknown library is given", async () => {
  const script = `${PETS}import mystery
cats, dogs = (DataLoader(Pets(f"data/{name}/*")) for name in ("cat", "dog"))
images, labels = next(iter(cats))
for batch in cats:
    break
mystery.Trainer().fit(dogs)
`;
  const report = await dryRun(script, { data: { ...pets(), "cat/z.png": "", "dog/z.png": "" } });
  assertVerdict(report, "crashes");
  assert.deepEqual(blamed(report), ["cat/z.png", "dog/z.png"]);
});

test("an unknown value in data code makes the verdict unknown, but hides no other fault", async () => {
  const script = `${PETS}import mystery
class Captioned(Pets):
    def __getitem__(self, index):
        return super().__getitem__(index)[0], mystery.tokens("a pet")
loader = DataLoader(Captioned(), batch_size=3)
`;
  assertVerdict(await dryRun(script), "unknown");
  assert.deepEqual(blamed(await dryRun(script, WITH_ALPHA)), ["cat/alpha.png"]);
});

test("an exception that is reached through a guess is not the script's", async () => {
  const script = `${PETS}import mystery
loader = DataLoader(Pets())
if mystery.wants_more():
    {}["key"]
`;
  const report = await dryRun(script);
  assertVerdict(report, "unknown");
  assert.match(gaps(report), /follows from a guess \(KeyError/);
});

test("a script that reads no sample does not pass", async () => {
  assertVerdict(await dryRun("import torch\nprint(torch.zeros(3))\n"), "unknown");
});

test("an exception that the script catches is no crash, but is reported", async () => {
  const script = `${PETS}try:
    for batch in DataLoader(Pets()):
        pass
except OSError:
    print("skipped")
`;
  const report = await dryRun(script, { data: { ...pets(), "cat/1.png": "" } });
  assertVerdict(report, "passes");
  assert.deepEqual(finding(report, "caught-exception").files, ["cat/1.png"]);
});

test("a lone Compose and a lone Dataset class are completed", async () => {
  const data = { ...pets(), "dog/wide.png": noisePng(50, { width: 80 }) };
  const compose = await dryRun("transforms.Compose([transforms.Resize(32), transforms.ToTensor()])", { data });
  assert.deepEqual(blamed(compose), ["dog/wide.png"]);
  assert.match(assumed(compose), /Missing imports[^]*batch_size=32/);

  const dataset = `class Photos(Dataset):
    def __init__(self, root_dir, transform=None):
        self.paths, self.transform = sorted(Path(root_dir).rglob("*.png")), transform
    def __len__(self):
        return len(self.paths)
    def __getitem__(self, i):
        return self.transform(Image.open(self.paths[i]))
`;
  assert.deepEqual(blamed(await dryRun(dataset, WITH_ALPHA)), ["cat/alpha.png"]);
});

test("an indented fragment that takes a list of paths is completed", async () => {
  const fragment = `    class Photos(Dataset):
        def __init__(self, image_paths, labels):
            self.rows = list(zip(image_paths, labels))
        def __len__(self):
            return len(self.rows)
        def __getitem__(self, i):
            return np.array(Image.open(self.rows[i][0])), self.rows[i][1]
`;
  assert.deepEqual(blamed(await dryRun(fragment, WITH_ALPHA)), ["cat/alpha.png"]);
});

test("a notebook runs without its shell lines, on a path from another machine", async () => {
  const cells = [
    "!pip install wandb\n%matplotlib inline\npip install timm",
    "%%bash\nls (",
    PETS,
    'loader = DataLoader(Pets("/content/drive/MyDrive/pets/*/*.png"), batch_size=3)',
  ].map((source) => ({ cell_type: "code", source }));
  const files = { "pets.ipynb": JSON.stringify({ cells: [{ cell_type: "markdown", source: "# Pets" }, ...cells] }) };
  const report = await dryRun("", { ...WITH_ALPHA, files, entry: "pets.ipynb" });
  assert.deepEqual(blamed(report), ["cat/alpha.png"]);
  assert.match(assumed(report), /\/content\/drive\/MyDrive\/pets/);
  assert.match(gaps(report), /shell or magic line/);
});

test("every file that a sample could pick at random is checked", async () => {
  const script = `${PETS}import random
class Pairs(Pets):
    def __len__(self):
        return 2
    def __getitem__(self, index):
        return self.transform(Image.open(random.choice(self.paths)))
loader = DataLoader(Pairs())
`;
  const report = await dryRun(script, { data: { ...pets(40), "cat/19.png": "" } });
  assertVerdict(report, "may-crash");
  assert.deepEqual(blamed(report), ["cat/19.png"]);
});

test("a rare draw in a collate function may crash", async () => {
  const script = `${PETS}import random
def collate(batch):
    images = [image for image, _ in batch]
    if random.random() < 0.001:
        images[0] = images[0][:, :8]
    return torch.stack(images)
loader = DataLoader(Pets(), batch_size=4, collate_fn=collate)
`;
  assertVerdict(await dryRun(script), "may-crash");
});

test("noise in the training step does not make a certain fault a matter of chance", async () => {
  const script = `${PETS}model = nn.Sequential(nn.Flatten(), nn.Linear(3 * 40 * 40, 1), nn.Sigmoid())
for images, _ in DataLoader(Pets(), batch_size=3, shuffle=True):
    noise = torch.randn(3, 100) + torch.tensor(np.random.normal(0, 1, (3, 100)))
    flip = np.random.rand() < 0.05
    nn.BCELoss()(model(images), torch.ones(3, 1))
`;
  const report = await dryRun(script);
  assertVerdict(report, "crashes");
  assert.ok(finding(report, "last-batch"));
});
