from collections import Counter

import numpy as np
import torch
from torch.utils.data import DataLoader, WeightedRandomSampler
from torchvision import datasets, transforms

torch.manual_seed(0)
dataset = datasets.ImageFolder("data", transform=transforms.Compose([
    transforms.RandomRotation(15),
    transforms.Resize((32, 32)),
    transforms.ToTensor(),
]))
print(Counter(dataset.targets))

targets = np.array(dataset.targets)
class_sample_count = np.array([len(np.where(targets == t)[0]) for t in np.unique(targets)])
weight = 1. / class_sample_count
sampler = WeightedRandomSampler(torch.from_numpy(weight).double(), num_samples=len(dataset), replacement=True)
loader = DataLoader(dataset, batch_size=4, sampler=sampler)

model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3072, len(dataset.classes)))
for epoch in range(2):
    for i, (x, target) in enumerate(loader):
        print("batch {}, 0/1: {}/{}".format(i, (target == 0).sum(), (target == 1).sum()))
        torch.nn.functional.cross_entropy(model(x), target).backward()
