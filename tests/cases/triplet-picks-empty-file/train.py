import os
import random
from collections import defaultdict

import torch
import torch.nn as nn
from PIL import Image, ImageOps
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms


class Triplets(Dataset):
    def __init__(self, root, transform):
        self.by_person = defaultdict(list)
        for folder, _, names in sorted(os.walk(os.path.join(root, "people"))):
            for n in sorted(names):
                self.by_person[os.path.basename(folder)].append(os.path.join(folder, n))
        self.items = [(p, who) for who, ps in self.by_person.items() for p in ps]
        self.others = [e.path for e in os.scandir(os.path.join(root, "distractors"))]
        self.transform = transform

    def load(self, path):
        return self.transform(ImageOps.fit(Image.open(path).convert("L"), (24, 24)))

    def __getitem__(self, i):
        anchor, who = self.items[i]
        positive = anchor
        while positive == anchor:
            positive = random.choice(self.by_person[who])
        negative = self.others[random.randint(0, len(self.others) - 1)]
        return tuple(map(self.load, (anchor, positive, negative)))

    def __len__(self):
        return len(self.items)


embed = nn.Sequential(nn.Conv2d(1, 4, 3), nn.PReLU(), nn.Flatten(), nn.Linear(4 * 22 * 22, 8))
criterion = nn.TripletMarginLoss(margin=1.0)
for a, p, n in DataLoader(Triplets("data", transforms.ToTensor()), batch_size=2, shuffle=True):
    criterion(embed(a), embed(p), embed(n)).backward()
