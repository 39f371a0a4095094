import logging
from functools import partial
from multiprocessing import Pool
from os import listdir
from os.path import splitext

import numpy as np
import torch
from PIL import Image
from torch.utils.data import Dataset
from tqdm import tqdm


def open_one(folder, stem):
    found = list(folder.glob(stem + '.*'))
    assert len(found) == 1, f'{len(found)} files for {stem}'
    return Image.open(found[0])


def values_in(stem, folder):
    mask = np.asarray(open_one(folder, stem + '_mask'))
    if mask.ndim != 2:
        raise ValueError(f'a mask should have 2 dimensions, found {mask.ndim}')
    return np.unique(mask)


class RoadDataset(Dataset):
    def __init__(self, photos, masks, scale=1.0):
        self.photos, self.masks, self.scale = photos, masks, scale
        self.ids = sorted(splitext(f)[0] for f in listdir(photos) if not f.startswith(('.', 'README')))
        if not self.ids:
            raise RuntimeError(f'nothing in {photos}')
        with Pool(2) as pool:
            seen = list(tqdm(pool.imap(partial(values_in, folder=masks), self.ids), total=len(self.ids)))
        self.mask_values = sorted(np.unique(np.concatenate(seen), axis=0).tolist())
        logging.info(f'mask values: {self.mask_values}')

    def __len__(self):
        return len(self.ids)

    def shrink(self, picture, how):
        w, h = picture.size
        return np.asarray(picture.resize((int(w * self.scale), int(h * self.scale)), resample=how))

    def __getitem__(self, i):
        photo, mask = open_one(self.photos, self.ids[i]), open_one(self.masks, self.ids[i] + '_mask')
        assert photo.size == mask.size, f'{self.ids[i]}: {photo.size} against {mask.size}'
        pixels = self.shrink(photo, Image.BICUBIC).transpose((2, 0, 1))
        if (pixels > 1).any():
            pixels = pixels / 255.0
        levels = self.shrink(mask, Image.NEAREST)
        classes = np.zeros(levels.shape, dtype=np.int64)
        for index, value in enumerate(self.mask_values):
            classes[levels == value] = index
        return {'image': torch.as_tensor(pixels.copy()).float().contiguous(),
                'mask': torch.as_tensor(classes.copy()).long().contiguous()}
