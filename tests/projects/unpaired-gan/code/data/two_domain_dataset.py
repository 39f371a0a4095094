import os
import random

from PIL import Image

from data.base import BaseDataset, list_pictures, pipeline


class TwoDomainDataset(BaseDataset):
    @staticmethod
    def add_options(parser):
        parser.add_argument('--in_order', action='store_true', help='do not shuffle domain A')
        return parser

    def __init__(self, opt):
        BaseDataset.__init__(self, opt)
        self.a = list_pictures(os.path.join(self.root, opt.phase + 'A'))
        self.b = list_pictures(os.path.join(self.root, opt.phase + 'B'))
        self.transform = pipeline(opt)

    def __getitem__(self, index):
        a = self.a[index % len(self.a)]
        b = self.b[random.randint(0, len(self.b) - 1)]
        return {'A': self.transform(Image.open(a).convert('RGB')), 'A_path': a,
                'B': self.transform(Image.open(b).convert('RGB')), 'B_path': b}

    def __len__(self):
        return max(len(self.a), len(self.b))
