from pathlib import Path

import torch
from tensordict import TensorDict
from torch.utils.data import DataLoader, Dataset
from torchvision import tv_tensors
from torchvision.io import ImageReadMode, decode_image
from torchvision.transforms import v2

ROOT = Path(__file__).resolve().parent / "data"
aug = v2.Compose([
    v2.RandomShortestSize([36, 44]),
    v2.RandomCrop(32, pad_if_needed=True, fill={tv_tensors.Mask: 255, "others": 0}),
    v2.RandomHorizontalFlip(),
    v2.RandomPhotometricDistort(p=0.5),
    v2.ToDtype({tv_tensors.Image: torch.float32, tv_tensors.Mask: torch.int64, "others": None}, scale=True),
    v2.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
    v2.ToPureTensor(),
])


class Seg(Dataset):
    names = sorted(p.name for p in (ROOT / "img").glob("*.png"))

    def __len__(self):
        return len(self.names)

    def __getitem__(self, i):
        image = tv_tensors.Image(decode_image(str(ROOT / "img" / self.names[i]), ImageReadMode.RGB))
        mask = tv_tensors.Mask(decode_image(str(ROOT / "ann" / self.names[i]))[0])
        image, mask = aug(image, mask)
        return TensorDict({"image": image, "mask": mask, "name": self.names[i]}, batch_size=[])


head = torch.nn.Conv2d(3, 3, 3, stride=2, padding=1)
for td in DataLoader(Seg(), batch_size=4, shuffle=True, collate_fn=torch.stack):
    td = td.to("cpu")
    logits = torch.nn.functional.interpolate(head(td["image"]), size=td["mask"].shape[-2:], mode="bilinear")
    print(td.batch_size, torch.nn.functional.cross_entropy(logits, td["mask"], ignore_index=255))
