import io
import json
import os

import torch
from PIL import Image
from torch.utils.data import DataLoader, IterableDataset
from torchvision.transforms import functional as TF


class Drive(IterableDataset):
    """The index is too big for memory, so stream it."""

    def __init__(self, root):
        self.root = root

    def records(self):
        with open(os.path.join(self.root, "index.jsonl"), encoding="utf-8") as f:
            yield from map(json.loads, f)

    def __iter__(self):
        for r in self.records():
            with open(os.path.join(self.root, r["file"]), "rb") as f:
                img = Image.open(io.BytesIO(f.read()))
            w, h = img.size
            img = TF.resize(img.crop((0, h // 4, w, h)), [16, 32])
            yield TF.normalize(TF.to_tensor(img), [0.5], [0.5]), torch.tensor([r["steer"]], dtype=torch.float32)


def main():
    net = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3 * 16 * 32, 1), torch.nn.Tanh())
    seen = 0
    for x, y in DataLoader(Drive("data"), batch_size=3, num_workers=2, prefetch_factor=4):
        torch.nn.MSELoss()(net(x), y).backward()
        seen += len(x)
    print(seen, "frames")


if __name__ == "__main__":
    main()
