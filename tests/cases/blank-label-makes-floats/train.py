import pandas as pd
import torch
import torch.nn as nn
from PIL import Image
from torch.utils.data import DataLoader, Dataset, SubsetRandomSampler
from torchvision.transforms import CenterCrop, Compose, Resize, ToTensor


class Retina(Dataset):
    def __init__(self, csv):
        df = pd.read_csv(csv)
        df.dropna(inplace=True)  # one eye was never graded
        self.rows = list(zip(df.file, df.grade))
        self.tf = Compose([Resize(32), CenterCrop(32), ToTensor()])

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        name, grade = self.rows[i]
        return self.tf(Image.open(f"data/eyes/{name}")), grade


ds = Retina("data/grades.csv")
indices = list(range(len(ds)))
split = int(0.3 * len(ds))
train_loader = DataLoader(ds, batch_size=2, sampler=SubsetRandomSampler(indices[split:]))
valid_loader = DataLoader(ds, batch_size=2, sampler=SubsetRandomSampler(indices[:split]))

model = nn.Sequential(nn.Conv2d(3, 4, 3, padding=1), nn.ReLU(), nn.AvgPool2d(4), nn.Flatten(), nn.Linear(4 * 8 * 8, 3))
criterion = nn.CrossEntropyLoss()
for data, target in train_loader:
    loss = criterion(model(data), target)
    loss.backward()
