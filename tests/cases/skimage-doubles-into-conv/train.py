from __future__ import print_function, division
import os
import torch
import pandas as pd
from skimage import io, transform
import numpy as np
from torch.utils.data import Dataset, DataLoader
from torchvision import transforms


class Eyes(Dataset):
    def __init__(self, csv_file, root_dir, transform=None):
        self.frame = pd.read_csv(csv_file)
        self.root_dir, self.transform = root_dir, transform

    def __len__(self):
        return len(self.frame)

    def __getitem__(self, idx):
        image = io.imread(os.path.join(self.root_dir, self.frame.iloc[idx, 0]))
        points = np.array([self.frame.iloc[idx, 1:]], dtype=float).reshape(-1, 2)
        sample = {'image': image, 'points': points}
        return self.transform(sample) if self.transform else sample


class ShortSide(object):
    def __init__(self, side):
        self.side = side

    def __call__(self, s):
        h, w = s['image'].shape[:2]
        k = self.side / min(h, w)
        nh, nw = round(h * k), round(w * k)
        return {'image': transform.resize(s['image'], (nh, nw)), 'points': s['points'] * [nw / w, nh / h]}


class Crop(object):
    def __init__(self, side):
        self.side = side

    def __call__(self, s):
        h, w = s['image'].shape[:2]
        top, left = np.random.randint(0, h - self.side + 1), np.random.randint(0, w - self.side + 1)
        return {'image': s['image'][top: top + self.side, left: left + self.side], 'points': s['points'] - [left, top]}


def to_tensors(s):
    return {'image': torch.from_numpy(s['image'].transpose((2, 0, 1))), 'points': torch.from_numpy(s['points'])}


data = Eyes('data/faces/points.csv', 'data/faces/', transforms.Compose([ShortSide(36), Crop(32), to_tensors]))
net = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 5), torch.nn.ELU(), torch.nn.Flatten(), torch.nn.Linear(4 * 28 * 28, 4))
for i, batch in enumerate(DataLoader(data, batch_size=4, shuffle=True)):
    target = batch['points'].view(batch['points'].size(0), -1)
    print(i, torch.nn.SmoothL1Loss()(net(batch['image']), target).item())
