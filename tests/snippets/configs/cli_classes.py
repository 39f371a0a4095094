"""LightningCLI imports the module of each class that it builds."""

import lightning
import torch


class Model(lightning.LightningModule):
    def __init__(self, head: torch.nn.Module, lr: float = 0.1):
        super().__init__()
        self.head, self.lr = head, lr


class Data(lightning.LightningDataModule):
    def __init__(self, root: str, size: int = 1):
        super().__init__()
        self.root, self.size = root, size
