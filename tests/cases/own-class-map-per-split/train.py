import os
import pathlib
from typing import Dict, List, Tuple

import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import models, transforms


def find_classes(directory: str) -> Tuple[List[str], Dict[str, int]]:
    classes = sorted(entry.name for entry in os.scandir(directory) if entry.is_dir())
    if not classes:
        raise FileNotFoundError(f"no classes in {directory}")
    return classes, {name: i for i, name in enumerate(classes)}


class MyFolder(Dataset):
    def __init__(self, targ_dir: str, transform=None) -> None:
        self.paths = sorted(pathlib.Path(targ_dir).glob("*/*.jpg"))
        self.transform = transform
        self.names, self.name_to_idx = find_classes(targ_dir)

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> Tuple[torch.Tensor, int]:
        img = Image.open(self.paths[index])
        return self.transform(img), self.name_to_idx[self.paths[index].parent.name]


tf = transforms.Compose([transforms.Resize(size=(64, 64)), transforms.ToTensor()])
train_data, valid_data = MyFolder("data/train", tf), MyFolder("data/valid", tf)
train_loader = DataLoader(dataset=train_data, batch_size=4, shuffle=True)
valid_loader = DataLoader(dataset=valid_data, batch_size=4)

model = models.mobilenet_v3_small()
for param in model.features.parameters():
    param.requires_grad = False
model.classifier[-1] = torch.nn.Linear(model.classifier[-1].in_features, len(train_data.names))
loss_fn = torch.nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(filter(lambda p: p.requires_grad, model.parameters()))

for X, y in train_loader:
    loss_fn(model(X), y).backward()
    optimizer.step()
model.eval()
acc = 0
with torch.inference_mode():
    for X, y in valid_loader:
        acc += (torch.softmax(model(X), dim=1).argmax(dim=1) == y).sum().item() / len(y)
print(f"valid acc: {acc / len(valid_loader):.2%}")  # why is this so bad?
