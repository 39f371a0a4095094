import os
from abc import ABC, abstractmethod

import torch.utils.data as data
import torchvision.transforms as T

SUFFIXES = ('.jpg', '.jpeg', '.png', '.bmp')


class BaseDataset(data.Dataset, ABC):
    def __init__(self, opt):
        self.opt = opt
        self.root = opt.dataroot

    @staticmethod
    def add_options(parser):
        return parser

    @abstractmethod
    def __getitem__(self, index):
        pass


def list_pictures(folder):
    assert os.path.isdir(folder), '%s is not a directory' % folder
    return sorted(os.path.join(top, name) for top, _, names in os.walk(folder)
                  for name in names if name.lower().endswith(SUFFIXES))


def pipeline(opt):
    steps = [T.Resize([opt.load_size] * 2, T.InterpolationMode.BICUBIC), T.RandomCrop(opt.crop_size)]
    if opt.phase == 'train':
        steps.append(T.RandomHorizontalFlip())
    return T.Compose(steps + [T.ToTensor(), T.Normalize((0.5,) * 3, (0.5,) * 3)])
