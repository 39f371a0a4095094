import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readFileSync } from "node:fs";
import { audit } from "batchlens";

const RECORDINGS = fileURLToPath(new URL("../recordings/pixels/", import.meta.url));
const recorded = readFileSync(`${RECORDINGS}normalize.jsonl`, "utf8").trim().split("\n").map(JSON.parse);

async function statsAfter(steps) {
  const script = `
import os, sys
from PIL import Image
from torch.utils.data import DataLoader
from torchvision import transforms as T

class Scenes:
    names = sorted(os.listdir(sys.argv[1]))
    prepare = T.Compose([${steps}, T.ToTensor(), T.Normalize(0.5, 0.5)])
    def __len__(self):
        return len(self.names)
    def __getitem__(self, index):
        return self.prepare(Image.open(os.path.join(sys.argv[1], self.names[index])).convert("RGB"))

for batch in DataLoader(Scenes(), batch_size=4):
    pass
`;
  const data = `${RECORDINGS}scenes`;
  const result = await audit(data, { code: { files: { "train.py": script }, entry: "train.py", args: [data] } });
  result.close();
  return result.report.channel_stats;
}

test("a script's Normalize line is within 0.005 of PyTorch's, after the script's own transforms", async () => {
  const real = recorded.find(({ transforms }) => transforms.at(-1).op === "Pad");
  const ours = await statsAfter("T.Resize((200, 200)), T.Pad(20, fill=255), T.ColorJitter(0.1)");
  for (const name of ["mean", "std"]) {
    real[name].forEach((value, channel) => assert.ok(Math.abs(ours[name][channel] - value) <= 0.005, ours.code));
  }
  assert.match(ours.method, /after the resize and crop.*The effect of ColorJitter is not counted/);
});
