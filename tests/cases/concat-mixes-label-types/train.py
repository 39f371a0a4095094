import glob
import os

import torch
from PIL import Image
from torch.utils.data import ConcatDataset, DataLoader, Dataset, Subset
from torchvision import transforms
from torchvision.datasets import ImageFolder

tf = transforms.Compose([transforms.Resize([32, 32]), transforms.RandomVerticalFlip(), transforms.ToTensor()])
real = ImageFolder("data/real", tf)


class Synthetic(Dataset):
    files = sorted(glob.glob("data/synthetic/*.png"))

    def __len__(self):
        return len(self.files)

    def __getitem__(self, i):
        name = os.path.basename(self.files[i]).split("-")[0]
        return tf(Image.open(self.files[i]).convert("RGB")), torch.tensor(real.class_to_idx[name])


keep = [i for i, (path, _) in enumerate(real.imgs) if not path.endswith("_0.jpg")]
both = ConcatDataset([Synthetic(), Subset(real, keep)])
print(len(both), both.cumulative_sizes, both[0][0].shape, both[-1][0].shape)

loader = DataLoader(both, batch_size=4)
for epoch in range(5):
    for b, (x, y) in enumerate(loader):
        print(epoch, b, x.shape, y.float().mean())
