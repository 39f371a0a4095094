from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

W, H = 64, 64
mean, std = np.array([0.41, 0.43, 0.39]), np.array([0.2, 0.2, 0.21])


class Roads(Dataset):
    def __init__(self, root):
        self.items = [(p, root / "masks" / p.with_suffix(".png").name) for p in sorted(root.glob("images/*"))]

    def __len__(self):
        return len(self.items)

    def __getitem__(self, i):
        ip, mp = self.items[i]
        img = cv2.imread(str(ip), cv2.IMREAD_COLOR)
        seg = cv2.imread(str(mp), 0)
        if img is None or seg is None:
            raise FileNotFoundError(ip)
        img = cv2.resize(img, (W, H))
        seg = cv2.resize(seg, (W, H), cv2.INTER_NEAREST)
        img = ((img[..., ::-1] / 255.0 - mean) / std).astype("float32")
        return torch.tensor(np.moveaxis(img, -1, 0)), torch.as_tensor(seg, dtype=torch.long)


net = nn.Sequential(nn.Conv2d(3, 8, 4, 2, 1), nn.LeakyReLU(0.2), nn.ConvTranspose2d(8, 6, 4, 2, 1))
for step, (x, y) in enumerate(DataLoader(Roads(Path("data")), batch_size=4)):
    out = net(x)
    loss = nn.functional.cross_entropy(out, y, ignore_index=255)
    print(step, loss.item(), (out.argmax(1) == y).float().mean().item())
