import torch
from PIL import Image, ImageFile, ImageOps
from torch import nn
from torch.utils.data import BatchSampler, DataLoader, RandomSampler, SequentialSampler
from torchvision import transforms as T
from torchvision.datasets import DatasetFolder

ImageFile.LOAD_TRUNCATED_IMAGES = True
Image.MAX_IMAGE_PIXELS = None


def load(path):
    im = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    im.thumbnail((32, 32))
    canvas = Image.new("RGB", (32, 32), (127, 127, 127))
    canvas.paste(im, ((32 - im.width) // 2, (32 - im.height) // 2))
    return canvas


def make(split):
    ds = DatasetFolder(f"data/{split}", load, extensions=(".jpg",), transform=T.ToTensor())
    if split == "train":
        return DataLoader(ds, batch_sampler=BatchSampler(RandomSampler(ds), 3, drop_last=True))
    return DataLoader(ds, sampler=SequentialSampler(ds), batch_size=4)


model = nn.Sequential(nn.Conv2d(3, 8, 3), nn.AdaptiveMaxPool2d((1, 1)), nn.Flatten(),
                      nn.BatchNorm1d(8), nn.Linear(8, 2))
opt = torch.optim.SGD(model.parameters(), 0.1)
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(opt, patience=2)


def run(loader, train):
    model.train(train)
    out = []
    for x, y in loader:
        loss = nn.functional.cross_entropy(model(x), y, reduction="none")
        if train:
            opt.zero_grad(); loss.mean().backward(); opt.step()
        out.append(loss.detach())
    return torch.cat(out).mean().item()


train_dl, val_dl = map(make, ("train", "val"))
for epoch in range(12):
    a, b = run(train_dl, True), run(val_dl, False)
    plateau.step(b)
    print(f"{epoch:>3} {a:.3f} {b:.3f}")
    if opt.param_groups[0]["lr"] < 1e-4:
        break
