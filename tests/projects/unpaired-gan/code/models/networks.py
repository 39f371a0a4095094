import functools

import torch
import torch.nn as nn
from torch.nn import init

Norm = functools.partial(nn.InstanceNorm2d, affine=False)


class Residual(nn.Module):
    def __init__(self, c):
        super(Residual, self).__init__()
        self.body = nn.Sequential(nn.ReflectionPad2d(1), nn.Conv2d(c, c, 3), Norm(c), nn.ReLU(True))

    def forward(self, x):
        return x + self.body(x)


def generator(c):
    layers = [nn.ReflectionPad2d(3), nn.Conv2d(3, c, 7), Norm(c), nn.ReLU(True), nn.Conv2d(c, 2 * c, 3, 2, 1)]
    layers += [Residual(2 * c) for _ in range(2)]
    layers += [nn.ConvTranspose2d(2 * c, c, 3, 2, 1, output_padding=1), nn.Conv2d(c, 3, 3, padding=1), nn.Tanh()]
    return nn.Sequential(*layers)


def critic(c):
    return nn.Sequential(nn.Conv2d(3, c, 4, 2, 1), nn.LeakyReLU(0.2, True), nn.Conv2d(c, c, 4, 2, 1),
                         nn.BatchNorm2d(c), nn.Conv2d(c, 1, 4, 1, 1))


def prepare(net, gpu_ids):
    def fill(m):
        kind = m.__class__.__name__
        if kind.find('Conv') != -1:
            init.normal_(m.weight.data, 0.0, 0.02)
            if m.bias is not None:
                init.constant_(m.bias.data, 0.0)
        elif 'BatchNorm' in kind:
            init.normal_(m.weight.data, 1.0, 0.02)

    if gpu_ids:
        assert torch.cuda.is_available()
        net = nn.DataParallel(net.to(gpu_ids[0]), gpu_ids)
    return net.apply(fill)
