import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

faces = datasets.ImageFolder("data/train", transforms.Compose([transforms.Resize((16, 16)), transforms.ToTensor()]))
loader = DataLoader(faces, batch_size=4)
model = nn.Sequential(nn.Conv2d(3, 8, 3, bias=False), nn.Conv2d(8, 2, 14), nn.Flatten())

for epoch in range(2):
    for images, labels in loader:
        scale = (1.0, 2.0)[int(torch.empty(1).uniform_(0, 2).item())]
        nn.functional.cross_entropy(model(images * scale), labels)
    model[0].weight.data = model[0].weight.data[:6]
