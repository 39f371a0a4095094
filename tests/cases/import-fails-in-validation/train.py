import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

faces = datasets.ImageFolder("data/train", transforms.Compose([transforms.Resize((16, 16)), transforms.ToTensor()]))
model = nn.Sequential(nn.Flatten(), nn.Linear(3 * 16 * 16, 2))


def report():
    from itertools import pairwise_product

    print(list(pairwise_product(faces.classes)))


for images, labels in DataLoader(faces, batch_size=4):
    nn.functional.cross_entropy(model(images), labels).backward()
report()
