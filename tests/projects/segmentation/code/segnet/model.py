from .blocks import *


class TinyUNet(nn.Module):
    def __init__(self, n_channels, n_classes):
        super().__init__()
        self.n_channels, self.n_classes = n_channels, n_classes
        self.stem = block(n_channels, 8)
        self.fall = nn.Sequential(nn.MaxPool2d(2), block(8, 16))
        self.rise = Rise(16, 8)
        self.head = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        top = self.stem(x)
        return self.head(self.rise(self.fall(top), top))
