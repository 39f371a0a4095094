import os
import random

import numpy as np
import torch
from torch import nn, optim
from torchvision import datasets, models, transforms


def seed_all(seed=42):
    os.environ["PYTHONHASHSEED"] = str(seed)
    random.seed(seed); np.random.seed(seed); torch.manual_seed(seed); torch.cuda.manual_seed_all(seed)
    torch.backends.cudnn.deterministic = True


class Emotion(nn.Module):
    def __init__(self, name, n):
        super().__init__()
        base = getattr(models, name)(weights=None)
        self.body = nn.Sequential(*list(base.children())[:-1])
        self.head = nn.Linear(base.fc.in_features, n)

    def forward(self, x):
        return self.head(torch.flatten(self.body(x), 1))


class Trainer:
    def __init__(self, model, loader):
        self.model, self.loader, self.steps = model, loader, 0
        self.opt = optim.Adam([{"params": model.body.parameters(), "lr": 1e-4}, {"params": model.head.parameters()}])

    def fit(self, epochs):
        for _ in range(epochs):
            for batch in self.loader:
                self.step(*batch)

    def step(self, x, y):
        self.opt.zero_grad()
        nn.CrossEntropyLoss()(self.model(x), y).backward()
        self.opt.step()
        self.steps += 1


if __name__ == "__main__":
    seed_all()
    ds = datasets.ImageFolder(os.path.join("data", "train"), transforms.Compose([
        transforms.Grayscale(num_output_channels=1), transforms.Resize(48), transforms.CenterCrop(48),
        transforms.ToTensor(), transforms.Normalize(0.5, 0.5)]))
    Trainer(Emotion("resnet34", len(ds.classes)), torch.utils.data.DataLoader(ds, 4, shuffle=True)).fit(30)
