import os.path as osp

import pandas as pd
from torch.utils.data import DataLoader, Dataset
from torchvision.io import read_image
from torchvision.transforms import v2
import torch


class Leaves(Dataset):
    def __init__(self, root, csv, transform=None, target_transform=None):
        self.img_labels = pd.read_csv(osp.join(root, csv))
        self.img_dir = osp.join(root, "images")
        self.transform, self.target_transform = transform, target_transform

    def __len__(self):
        return len(self.img_labels)

    def __getitem__(self, idx):
        image = read_image(osp.join(self.img_dir, self.img_labels.iloc[idx, 0]))
        label = self.img_labels.iloc[idx, 1]
        if self.transform:
            image = self.transform(image)
        if self.target_transform:
            label = self.target_transform(label)
        return image, label


def make_loader(root, csv, size, batch_size, workers):
    tf = v2.Compose([v2.Resize((size, size), antialias=True), v2.ToDtype(torch.float32, scale=True)])
    return DataLoader(Leaves(root, csv, tf), batch_size, num_workers=workers)
