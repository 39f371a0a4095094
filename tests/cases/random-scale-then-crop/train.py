import random
from glob import glob

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

cv2.setNumThreads(0)
PATCH, SCALE = 32, 2


def augment(img, hflip=True, rot=True):
    if hflip and random.random() < 0.5:
        img = img[:, ::-1, :]
    if rot and random.random() < 0.5:
        img = img.transpose(1, 0, 2)
    return img


def np2tensor(img):
    return torch.from_numpy(np.ascontiguousarray(img.transpose((2, 0, 1)))).float().div(255.)


class SR(Dataset):
    def __init__(self):
        self.files = sorted(glob("data/hr/*.png"))

    def __len__(self):
        return len(self.files)

    def __getitem__(self, idx):
        hr = cv2.cvtColor(cv2.imread(self.files[idx]), cv2.COLOR_BGR2RGB)
        s = np.random.uniform(0.7, 1.0)
        h, w = int(hr.shape[0] * s), int(hr.shape[1] * s)
        hr = cv2.resize(hr, (w, h), interpolation=cv2.INTER_AREA)
        top, left = random.randint(0, h - PATCH), random.randint(0, w - PATCH)
        hr = np.ascontiguousarray(augment(hr[top:top + PATCH, left:left + PATCH]))
        lr = cv2.resize(hr, None, fx=1 / SCALE, fy=1 / SCALE, interpolation=cv2.INTER_CUBIC)
        return {"lq": np2tensor(lr), "gt": np2tensor(hr)}


up = torch.nn.Sequential(torch.nn.Conv2d(3, 3 * SCALE ** 2, 3, padding=1), torch.nn.PixelShuffle(SCALE))
for batch in DataLoader(SR(), batch_size=4, shuffle=True):
    torch.nn.L1Loss()(up(batch["lq"]), batch["gt"]).backward()
