"""The fragment, with what it leaves out."""

from torch.utils.data import DataLoader
from torchvision import datasets, transforms

exec(open("train.py").read())
list(DataLoader(datasets.ImageFolder("data", train_transform), batch_size=32))
