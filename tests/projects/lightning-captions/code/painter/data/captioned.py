import json
import os

import numpy as np
from PIL import Image
from torch.utils.data import Dataset
from torchvision import transforms


class Captioned(Dataset):
    def __init__(self, root, listing, size, flip_p=0.0):
        with open(os.path.join(root, listing)) as f:
            self.rows = [json.loads(line) for line in f if line.strip()]
        self.root, self.size = root, size
        self.flip = transforms.RandomHorizontalFlip(p=flip_p)

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        image = Image.open(os.path.join(self.root, self.rows[i]["file"]))
        if image.mode in ("L", "P"):
            image = image.convert("RGB")
        pixels = np.array(image).astype(np.uint8)
        h, w = pixels.shape[:2]
        side = min(h, w)
        pixels = pixels[(h - side) // 2:(h + side) // 2, (w - side) // 2:(w + side) // 2]
        image = self.flip(Image.fromarray(pixels).resize((self.size, self.size), resample=Image.BICUBIC))
        return {"image": (np.array(image) / 127.5 - 1.0).astype(np.float32), "caption": self.rows[i]["text"]}
