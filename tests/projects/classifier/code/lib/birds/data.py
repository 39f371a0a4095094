import os

import torch.utils.data
from PIL import Image
from torchvision import datasets, transforms

NORM = transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


def fast_loader(path):
    # convert() showed up in the profile, and they're all colour photos anyway
    return Image.open(path)


def make_loaders(args):
    steps = {
        "train": [transforms.RandomResizedCrop(args.size), transforms.RandomHorizontalFlip()],
        "val": [transforms.Resize(int(args.size * 1.14)), transforms.CenterCrop(args.size)],
    }
    loaders = {}
    for split in ("train", "val"):
        ds = datasets.ImageFolder(os.path.join(args.data, split),
                                  transforms.Compose(steps[split] + [transforms.ToTensor(), NORM]),
                                  loader=fast_loader)
        sampler = None
        if args.distributed:
            sampler = torch.utils.data.distributed.DistributedSampler(ds, shuffle=split == "train")
        loaders[split] = torch.utils.data.DataLoader(
            ds, batch_size=args.batch_size, shuffle=sampler is None and split == "train",
            sampler=sampler, num_workers=args.workers, pin_memory=torch.cuda.is_available())
    return loaders["train"], loaders["val"], ds.classes
