#!/usr/bin/env python
import argparse, os, sys, time, copy
from pathlib import Path

import torch
import torch.nn as nn
import torch.optim as optim
import torchvision
from PIL import Image
from torchvision import transforms as T
from tqdm import tqdm

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def get_args():
    p = argparse.ArgumentParser("insects")
    p.add_argument("--data-dir", required=True, type=Path)
    p.add_argument("-b", "--batch-size", type=int, default=64)
    p.add_argument("--size", type=int, default=224)
    p.add_argument("--epochs", type=int, default=2)
    p.add_argument("--amp", action="store_true")
    p.add_argument("--resume", default="")
    return p.parse_args()


class Insects(torch.utils.data.Dataset):
    def __init__(self, root, phase, size):
        self.phase = phase
        self.files = sorted((root / phase).rglob("*.jpg"))
        self.classes = sorted({f.parent.name for f in self.files})
        if phase == "train":
            tf = [T.RandomResizedCrop(size), T.RandomHorizontalFlip(), T.ColorJitter(.2, .2, .2)]
        else:
            tf = [T.Resize(int(size * 1.14)), T.CenterCrop(size)]
        self.tf = T.Compose(tf + [T.ToTensor(), T.Normalize(MEAN, STD)])

    def __len__(self): return len(self.files)

    def __getitem__(self, i):
        img = Image.open(self.files[i])
        if self.phase == "train" and img.mode != "RGB":  # ColorJitter needs it
            img = img.convert("RGB")
        return self.tf(img), self.classes.index(self.files[i].parent.name)


def main(args):
    device = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")
    sets = {x: Insects(args.data_dir, x, args.size) for x in ["train", "val"]}
    loaders = {x: torch.utils.data.DataLoader(sets[x], batch_size=args.batch_size, shuffle=x == "train",
                                              drop_last=x == "train", pin_memory=True) for x in sets}
    model = torchvision.models.resnet18(weights=None)
    model.fc = nn.Linear(model.fc.in_features, len(sets["train"].classes))
    model = model.to(device)
    if args.resume and os.path.isfile(args.resume):
        model.load_state_dict(torch.load(args.resume))
    criterion = nn.CrossEntropyLoss(label_smoothing=0.1)
    opt = optim.SGD(model.parameters(), lr=1e-3, momentum=.9)
    sched = optim.lr_scheduler.StepLR(opt, 7, 0.1)
    scaler = torch.amp.GradScaler(enabled=args.amp and device.type == "cuda")
    best, since = 0., time.time()
    for epoch in range(args.epochs):
        for phase in ["train", "val"]:
            model.train() if phase == "train" else model.eval()
            running, correct = 0.0, 0
            for x, y in tqdm(loaders[phase], desc=phase, file=sys.stdout):
                x, y = x.to(device, non_blocking=True), y.to(device)
                opt.zero_grad()
                with torch.set_grad_enabled(phase == "train"), torch.autocast(device.type, enabled=scaler.is_enabled()):
                    out = model(x)
                    _, pred = torch.max(out, 1)
                    loss = criterion(out, y)
                if phase == "train":
                    scaler.scale(loss).backward(); scaler.step(opt); scaler.update()
                running += loss.item() * x.size(0)
                correct += torch.sum(pred == y.data)
            acc = correct.double() / len(sets[phase])
            print(f"{phase} loss {running / len(sets[phase]):.4f} acc {acc:.4f}")
            if phase == "val" and acc > best:
                best, weights = acc, copy.deepcopy(model.state_dict())
        sched.step()
    print("done in {:.0f}s".format(time.time() - since))


if __name__ == "__main__":
    main(get_args())
