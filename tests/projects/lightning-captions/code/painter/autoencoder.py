import pytorch_lightning as pl
import torch
from einops import rearrange
from torch import nn

from painter.util import build


class Autoencoder(pl.LightningModule):
    def __init__(self, widths, loss, image_key="jpg"):
        super().__init__()
        self.save_hyperparameters(ignore=["loss"])
        sizes = [3] + list(widths)
        self.down = nn.ModuleList(nn.Conv2d(a, b, 4, 2, 1) for a, b in zip(sizes, sizes[1:]))
        self.up = nn.Sequential(nn.Upsample(scale_factor=2 ** len(widths)), nn.Conv2d(sizes[-1], 3, 3, padding=1))
        self.loss = build(loss)
        self.register_buffer("scale", torch.tensor(0.18))

    def forward(self, x):
        for layer in self.down:
            x = torch.nn.functional.silu(layer(x))
        return self.up(x * self.scale)

    def shared_step(self, batch):
        x = rearrange(batch[self.hparams.image_key], "b h w c -> b c h w")
        x = x.to(memory_format=torch.contiguous_format).float()
        assert len(batch["caption"]) == x.shape[0]
        return self.loss(self(x), x)

    def training_step(self, batch, batch_idx):
        loss = self.shared_step(batch)
        self.log_dict({"train/loss": loss, "step": float(self.global_step)}, prog_bar=True)
        return loss

    def validation_step(self, batch, batch_idx):
        self.log("val/loss", self.shared_step(batch), batch_size=len(batch["caption"]))

    def configure_optimizers(self):
        return [torch.optim.AdamW(self.parameters(), lr=self.learning_rate)], []
