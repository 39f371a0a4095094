import assert from "node:assert/strict";
import { test } from "node:test";
import { dryRun, gaps, PETS } from "../script/support.js";
import { pets } from "../support/folders.js";
import { observe } from "./observe.js";

const EVERY_WAY_OF_ASKING = `import accelerate, platform, sys, torch
seen = {
    "linux": [sys.platform, platform.system().lower(), os.uname().sysname.lower()],
    "counts": [torch.cuda.device_count(), torch.accelerator.device_count()],
    "cuda": [
        torch.cuda.is_available(),
        torch.backends.cudnn.is_available(),
        str(torch.accelerator.current_accelerator()) == "cuda",
        accelerate.Accelerator().device.type == "cuda",
    ],
    "others": [torch.backends.mps.is_available(), torch.xpu.is_available()],
    "processes": int(os.environ["WORLD_SIZE"]),
}`;

for (const [gpus, count] of [
  [undefined, 1],
  [0, 0],
  [4, 4],
]) {
  test(`every way of asking finds ${count} GPUs when ${gpus ?? "no number"} is given`, async () => {
    const { seen } = await observe(EVERY_WAY_OF_ASKING, { gpus });
    assert.deepEqual(seen, {
      linux: ["linux", "linux", "linux"],
      counts: [count, count],
      cuda: Array(4).fill(count > 0),
      others: [false, false],
      processes: Math.max(count, 1),
    });
  });
}

test("threads, pools, executors and spawned processes run inline", async () => {
  const { seen } = await observe(
    `import concurrent.futures as futures, multiprocessing, queue, threading, time
import torch.distributed as dist, torch.multiprocessing as mp
from multiprocessing.pool import ThreadPool
seen, jobs = [], queue.Queue(1)

def consume():
    while True:
        seen.append(jobs.get())
        jobs.task_done()

def watch():
    while True:
        time.sleep(1)

def worker(rank, size):
    dist.init_process_group("nccl", rank=rank, world_size=size)
    seen.append([dist.get_rank(), dist.get_world_size()])

threading.Thread(target=consume, daemon=True).start()
threading.Thread(target=watch, daemon=True).start()
jobs.put("a"), jobs.put("b"), jobs.join()
process = multiprocessing.get_context("spawn").Process(target=seen.append, args=("c",))
process.start(), process.join()
with multiprocessing.Pool(4) as pool, futures.ProcessPoolExecutor() as executor:
    seen += [pool.starmap(pow, [(2, 3)]), ThreadPool().apply_async(abs, (-1,)).get(), list(executor.map(pow, [3], [2]))]
    seen += [done.result() for done in futures.as_completed([executor.submit(abs, -5)])]
mp.spawn(worker, (2,), nprocs=2)`,
    { gpus: 2 },
  );
  assert.deepEqual(seen, ["a", "b", "c", [8], 1, [9], 5, [0, 2], [1, 2]]);
});

test("an executor's exception names every file at fault", async () => {
  const report = await dryRun(
    `${PETS}
from concurrent.futures import ThreadPoolExecutor
sizes = list(ThreadPoolExecutor().map(lambda path: Image.open(path).size, sorted(glob.glob("data/*/*"))))`,
    { data: { ...pets(), "cat/a.png": "", "dog/b.png": "text" } },
  );
  assert.equal(report.failure.type, "UnidentifiedImageError");
  assert.deepEqual(report.failure.files, ["cat/a.png", "dog/b.png"]);
});

test("a project's own modules win, even a folder without __init__.py that is named like a stand-in", async () => {
  const { seen } = await observe(
    `import importlib, sys, torch
sys.path.append("vendor")
import accelerate, tool
from datasets.pets import NAME
torch.save({"epoch": 3}, "runs/last.pth")
seen = [accelerate.NAME, tool.NAME, NAME, importlib.import_module("nets." + "small").NAME, torch.load("runs/last.pth")]`,
    {
      files: Object.fromEntries(
        ["accelerate", "vendor/tool", "datasets/pets", "nets/small"].map((name) => [`${name}.py`, `NAME = "${name}"`]),
      ),
    },
  );
  assert.deepEqual(seen, ["accelerate", "vendor/tool", "datasets/pets", "nets/small", { epoch: 3 }]);
});

test("Lightning 1.x code runs as it did, and its removed names are reported", async () => {
  const report = await dryRun(
    `${PETS}
import argparse
import pytorch_lightning as pl
from pytorch_lightning.utilities.seed import seed_everything

class Gan(pl.LightningModule):
    def __init__(self):
        super().__init__()
        self.steps = []

    def train_dataloader(self):
        return DataLoader(Pets(), batch_size=4)

    def configure_optimizers(self):
        return [torch.optim.Adam(nn.Linear(1, 1).parameters()) for _ in range(2)], []

    def training_step(self, batch, batch_idx, optimizer_idx):
        self.steps.append((batch_idx, optimizer_idx))

    def training_epoch_end(self, outputs):
        raise RuntimeError(str(self.steps))

args = pl.Trainer.add_argparse_args(argparse.ArgumentParser()).parse_args()
pl.Trainer.from_argparse_args(args).fit(Gan())`,
    { args: ["--gpus", "0,", "--max_epochs", "1"], files: { "requirements.txt": "pytorch-lightning==1.4.2\n" } },
  );
  assert.equal(report.failure?.message, "[(0, 0), (0, 1), (1, 0), (1, 1)]", gaps(report));
  const said = JSON.stringify(report.findings);
  for (const name of [
    "Trainer(gpus=)",
    "optimizer_idx",
    "training_epoch_end",
    "seed.seed_everything",
    "Lightning 2.0",
  ]) {
    assert.ok(said.includes(name), name);
  }
});
