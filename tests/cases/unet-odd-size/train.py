import os

import albumentations as A
import numpy as np
import torch
import torch.nn as nn
from albumentations.pytorch import ToTensorV2
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
IMAGE_HEIGHT, IMAGE_WIDTH = 36, 48


class Cars(Dataset):
    def __init__(self, image_dir, mask_dir, transform=None):
        self.image_dir, self.mask_dir, self.transform = image_dir, mask_dir, transform
        self.images = os.listdir(image_dir)

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        name = self.images[index]
        image = np.array(Image.open(os.path.join(self.image_dir, name)).convert("RGB"))
        mask = np.array(Image.open(os.path.join(self.mask_dir, name.replace(".jpg", "_mask.png"))).convert("L"), dtype=np.float32)
        mask[mask == 255.0] = 1.0
        if self.transform is not None:
            out = self.transform(image=image, mask=mask)
            image, mask = out["image"], out["mask"]
        return image, mask


def block(i, o):
    return nn.Sequential(nn.Conv2d(i, o, 3, 1, 1, bias=False), nn.BatchNorm2d(o), nn.ReLU(inplace=True))


class UNet(nn.Module):
    def __init__(self, features=(4, 8, 16)):
        super().__init__()
        self.downs, self.ups, self.pool = nn.ModuleList(), nn.ModuleList(), nn.MaxPool2d(2, 2)
        c = 3
        for f in features:
            self.downs.append(block(c, f))
            c = f
        for f in reversed(features):
            self.ups.extend([nn.ConvTranspose2d(f * 2, f, 2, 2), block(f * 2, f)])
        self.middle, self.head = block(c, c * 2), nn.Conv2d(features[0], 1, 1)

    def forward(self, x):
        skips = []
        for down in self.downs:
            x = down(x)
            skips.append(x)
            x = self.pool(x)
        x = self.middle(x)
        for i in range(0, len(self.ups), 2):
            x = self.ups[i + 1](torch.cat((skips.pop(), self.ups[i](x)), dim=1))
        return self.head(x)


def dice(logits, y, eps=1e-8):
    p = (torch.sigmoid(logits) > 0.5).float()
    return (2 * (p * y).sum()) / ((p + y).sum() + eps)


transform = A.Compose([
    A.Resize(height=IMAGE_HEIGHT, width=IMAGE_WIDTH),
    A.Rotate(limit=35, p=1.0),
    A.HorizontalFlip(p=0.5),
    A.OneOf([A.GaussNoise(), A.RandomBrightnessContrast(), A.MotionBlur(blur_limit=3)], p=0.3),
    A.Normalize(mean=[0.0, 0.0, 0.0], std=[1.0, 1.0, 1.0], max_pixel_value=255.0),
    ToTensorV2(),
])
loader = DataLoader(Cars("data/train_images/", "data/train_masks/", transform), batch_size=3, shuffle=True)
model, loss_fn = UNet().to(DEVICE), nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
for epoch in range(3):
    loop = tqdm(loader)
    for data, targets in loop:
        data, targets = data.to(device=DEVICE), targets.float().unsqueeze(1).to(device=DEVICE)
        logits = model(data)
        loss = loss_fn(logits, targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loop.set_postfix(loss=loss.item(), dice=float(dice(logits, targets)))
