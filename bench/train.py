"""The script that `audit --code` is timed on: the epoch that peers.py runs for real."""

import sys

from torch.utils.data import DataLoader
from torchvision import datasets, transforms

steps = [
    transforms.Resize(256),
    transforms.CenterCrop(224),
    transforms.ToTensor(),
    transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
]
dataset = datasets.ImageFolder(sys.argv[1], transforms.Compose(steps))
seen = 0
for images, _labels in DataLoader(dataset, batch_size=32, shuffle=True, num_workers=2):
    seen += len(images)
print(seen)
