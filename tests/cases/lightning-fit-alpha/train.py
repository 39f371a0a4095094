import pytorch_lightning as pl
import torch
from PIL import Image
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader
from torchvision import datasets, transforms


class Lit(pl.LightningModule):
    def __init__(self, n_classes, lr=1e-3):
        super().__init__()
        self.save_hyperparameters()
        self.net = nn.Sequential(
            nn.Conv2d(3, 8, 5), nn.ReLU(), nn.MaxPool2d(2),
            nn.Conv2d(8, 8, 3), nn.ReLU(), nn.MaxPool2d(2),
            nn.Flatten(), nn.Linear(8 * 5 * 5, n_classes))

    def forward(self, x):
        return F.log_softmax(self.net(x), dim=1)

    def training_step(self, batch, batch_idx):
        x, y = batch
        logits = self(x)
        loss = F.nll_loss(logits, y)
        self.log_dict({"loss": loss, "acc": (logits.argmax(-1) == y).float().mean()}, prog_bar=True)
        return loss

    def configure_optimizers(self):
        opt = torch.optim.Adam(self.parameters(), lr=self.hparams.lr)
        return [opt], [torch.optim.lr_scheduler.CosineAnnealingLR(opt, 10)]


def fast_loader(path):
    # skips the convert(), which showed up in the profile
    with open(path, "rb") as f:
        img = Image.open(f)
        img.load()
    return img


pl.seed_everything(7)
ds = datasets.ImageFolder("data", loader=fast_loader, transform=transforms.Compose([
    transforms.Resize(32), transforms.CenterCrop(28), transforms.ToTensor()]))
dl = DataLoader(ds, batch_size=3)

trainer = pl.Trainer(max_epochs=10, accelerator="auto", devices=1, logger=False, enable_checkpointing=False)
trainer.fit(Lit(len(ds.classes)), dl)
