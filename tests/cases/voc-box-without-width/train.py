import glob
import os
from xml.etree import ElementTree as et

import albumentations as A
import cv2
import numpy as np
import torch
from albumentations.pytorch.transforms import ToTensorV2

CLASSES = ["__background__", "helmet", "head"]


class Helmets(torch.utils.data.Dataset):
    def __init__(self, root, transforms=None):
        self.root, self.transforms = root, transforms
        self.xmls = sorted(glob.glob(f"{root}/Annotations/*.xml"))

    def __getitem__(self, idx):
        tree = et.parse(self.xmls[idx]).getroot()
        image = cv2.imread(os.path.join(self.root, "JPEGImages", tree.findtext("filename")))
        image = cv2.cvtColor(image, cv2.COLOR_BGR2RGB).astype(np.float32)
        image /= 255.0
        boxes, labels = [], []
        for member in tree.findall("object"):
            labels.append(CLASSES.index(member.find("name").text))
            boxes.append([int(member.find("bndbox").find(k).text) for k in ("xmin", "ymin", "xmax", "ymax")])
        sample = self.transforms(image=image, bboxes=boxes, labels=labels)
        boxes = torch.as_tensor(sample["bboxes"], dtype=torch.float32).reshape(-1, 4)
        target = {
            "boxes": boxes,
            "labels": torch.as_tensor(sample["labels"], dtype=torch.int64),
            "area": (boxes[:, 3] - boxes[:, 1]) * (boxes[:, 2] - boxes[:, 0]),
            "iscrowd": torch.zeros((boxes.shape[0],), dtype=torch.int64),
            "image_id": torch.tensor([idx]),
        }
        return sample["image"], target

    def __len__(self):
        return len(self.xmls)


tf = A.Compose([A.Resize(32, 32), A.HorizontalFlip(p=0.5), ToTensorV2(p=1.0)],
               bbox_params={"format": "pascal_voc", "label_fields": ["labels"]})
loader = torch.utils.data.DataLoader(Helmets("data", tf), batch_size=2, collate_fn=lambda b: tuple(zip(*b)))
for images, targets in loader:
    images = list(image.to("cpu") for image in images)
    targets = [{k: v.to("cpu") for k, v in t.items()} for t in targets]
