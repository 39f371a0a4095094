import os

import cv2 as cv
import numpy as np
import torch


def imread(path):
    # works with non-ascii paths on Windows too
    return cv.imdecode(np.fromfile(path, dtype=np.uint8), cv.IMREAD_COLOR)


def letterbox(im, new=32, color=(114, 114, 114)):
    h, w = im.shape[:2]
    if (h, w) == (new, new):
        return im
    r = min(new / h, new / w)
    nw, nh = int(round(w * r)), int(round(h * r))
    im = cv.resize(im, (nw, nh), interpolation=cv.INTER_LINEAR)
    top, left = (new - nh) // 2, (new - nw) // 2
    return cv.copyMakeBorder(im, top, new - nh - top, left, new - nw - left, cv.BORDER_CONSTANT, value=color)


class Signs(torch.utils.data.Dataset):
    def __init__(self, root):
        self.samples = []
        for label, d in enumerate(sorted(os.listdir(root))):
            for f in sorted(os.listdir(os.path.join(root, d))):
                self.samples += [(os.path.join(root, d, f), label)]

    def __getitem__(self, i):
        path, label = self.samples[i]
        im = letterbox(imread(path)[:, :, ::-1])  # BGR to RGB
        return torch.from_numpy(im).permute(2, 0, 1).float() / 255, label

    def __len__(self):
        return len(self.samples)


loader = torch.utils.data.DataLoader(Signs("data/signs"), batch_size=2, num_workers=2)
for i, (ims, labels) in enumerate(loader):
    print(i, ims.shape, ims.min(), ims.max(), labels.tolist())
