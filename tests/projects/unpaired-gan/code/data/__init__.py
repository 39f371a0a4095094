"""A dataset mode `foo` lives in data/foo_dataset.py, as a class named FooDataset."""
import importlib

import torch.utils.data

from data.base import BaseDataset


def find_dataset(mode):
    members = vars(importlib.import_module('data.%s_dataset' % mode))
    wanted = mode.replace('_', '') + 'dataset'
    found = [c for n, c in members.items() if n.lower() == wanted and issubclass(c, BaseDataset)]
    if not found:
        raise NotImplementedError('no dataset class for ' + mode)
    return found[0]


class Capped:
    def __init__(self, opt):
        self.opt = opt
        self.dataset = find_dataset(opt.dataset_mode)(opt)
        self.inner = torch.utils.data.DataLoader(self.dataset, batch_size=opt.batch_size,
                                                 shuffle=not opt.in_order, num_workers=opt.num_threads)

    def __len__(self):
        return min(len(self.dataset), self.opt.max_size)

    def __iter__(self):
        for i, batch in enumerate(self.inner):
            if i * self.opt.batch_size >= self.opt.max_size:
                break
            yield batch


def create_loader(opt):
    return Capped(opt)
