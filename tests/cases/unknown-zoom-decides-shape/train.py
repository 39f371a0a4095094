import glob

import imageio.v2 as imageio
import numpy as np
import torch
from scipy import ndimage
from torch.utils import data


def window(a, lo=10, hi=240):
    return (np.clip(a, lo, hi) - lo) / float(hi - lo)


class Scans(data.Dataset):
    def __init__(self, pattern, factor=0.5):
        self.paths = sorted(glob.glob(pattern))
        self.factor = factor
        assert len(self.paths) > 0, "no scans in %s" % pattern

    def __getitem__(self, index):
        a = window(imageio.imread(self.paths[index]).astype(np.float32))
        if self.factor != 1:
            a = ndimage.zoom(a, self.factor, order=1)
        return {"image": torch.from_numpy(a)[None], "name": self.paths[index], "idx": index}

    def __len__(self):
        return len(self.paths)


if __name__ == "__main__":
    for i_batch, sampled in enumerate(data.DataLoader(Scans("data/scans/*.png"), batch_size=4)):
        print(i_batch, sampled["image"].size(), sampled["name"])
