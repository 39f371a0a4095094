import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch.utils.data import DataLoader
from torchvision import datasets, transforms, utils

data = datasets.ImageFolder("data", transforms.Compose([transforms.Resize(32), transforms.ToTensor()]))
loader = DataLoader(data, batch_size=4)
idx_to_class = {v: k for k, v in data.class_to_idx.items()}


def imshow(inp, title=None):
    inp = inp.numpy().transpose((1, 2, 0))
    inp = np.clip(np.array([.5, .5, .5]) * inp + np.array([.5, .5, .5]), 0, 1)
    plt.imshow(inp)
    if title is not None:
        plt.title(title)


# have a look
images, labels = next(iter(loader))
imshow(utils.make_grid(images, nrow=2), title=[idx_to_class[l.item()] for l in labels])

for X, y in loader:
    print(f"Shape of X [N, C, H, W]: {X.shape}")
    print(f"Shape of y: {y.shape} {y.dtype}")
    break

# mean and std for Normalize
mean, sq, n = torch.zeros(3), torch.zeros(3), 0
for X, _ in loader:
    b, c, h, w = X.shape
    mean += X.sum(dim=[0, 2, 3])
    sq += (X ** 2).sum(dim=[0, 2, 3])
    n += b * h * w
mean /= n
print(mean, torch.sqrt(sq / n - mean ** 2))
