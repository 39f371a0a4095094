import re
from pathlib import Path

import imageio.v3 as iio
import torch
from einops import rearrange, repeat
from torch import nn
from torch.utils.data import DataLoader, Dataset

P, DIM = 8, 16


class Tiles(Dataset):
    def __init__(self, folder):
        key = lambda p: [int(n) for n in re.findall(r"\d+", p.stem)]
        self.files = sorted(Path(folder).iterdir(), key=key)

    def __len__(self):
        return len(self.files)

    def __getitem__(self, i):
        x = torch.as_tensor(iio.imread(self.files[i])).to(torch.float32) / 255
        return rearrange(x, "(h p1) (w p2) c -> (h w) (p1 p2 c)", p1=P, p2=P)


class Tiny(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Sequential(nn.LayerNorm(P * P * 3), nn.Linear(P * P * 3, DIM))
        self.cls = nn.Parameter(torch.zeros(1, 1, DIM))
        self.pos = nn.Parameter(torch.randn(1, 17, DIM) * .02)
        self.out = nn.Linear(DIM, P * P * 3)

    def forward(self, x):
        x = self.embed(x)
        x = torch.cat([repeat(self.cls, "1 1 d -> b 1 d", b=x.shape[0]), x], 1) + self.pos
        return self.out(x[:, 1:])


model = Tiny()
for patches in DataLoader(Tiles("data/tiles"), batch_size=3):
    ((model(patches) - patches) ** 2).mean().backward()
