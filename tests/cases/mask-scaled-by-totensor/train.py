import os

import torch
import torch.nn as nn
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms
from torchvision.transforms import InterpolationMode

N_CLASSES = 4  # soil, crop, weed, stone


class Field(Dataset):
    def __init__(self, root, transform=None, mask_transform=None):
        self.root, self.transform, self.mask_transform = root, transform, mask_transform
        self.ids = sorted(os.path.splitext(f)[0] for f in os.listdir(root + "/images"))

    def __len__(self):
        return len(self.ids)

    def __getitem__(self, i):
        image = Image.open("{}/images/{}.jpg".format(self.root, self.ids[i]))
        mask = Image.open("{}/masks/{}.png".format(self.root, self.ids[i])).convert("L")
        if self.transform is not None:
            image = self.transform(image)
        if self.mask_transform is not None:
            mask = self.mask_transform(mask)
        return image, mask


ds = Field("data",
           transforms.Compose([transforms.Resize((32, 32)), transforms.ToTensor()]),
           transforms.Compose([transforms.Resize((32, 32), InterpolationMode.NEAREST), transforms.ToTensor()]))
model = nn.Sequential(nn.Conv2d(3, 8, 3, padding="same"), nn.GroupNorm(2, 8), nn.ReLU(), nn.Conv2d(8, N_CLASSES, 1))
loss_fn = nn.CrossEntropyLoss(weight=torch.tensor([.1, 1., 2., 2.]))
opt = torch.optim.Adam(model.parameters())

for epoch in range(3):
    for images, masks in DataLoader(ds, batch_size=4, shuffle=True):
        masks = masks.squeeze(1).long()  # CrossEntropy wants Long
        loss = loss_fn(model(images), masks)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, round(loss.item(), 4))  # goes to zero really fast!
