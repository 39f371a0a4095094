import argparse, datetime, os, sys
from functools import partial

import pytorch_lightning as pl
import torch
from omegaconf import OmegaConf
from packaging import version
from pytorch_lightning import seed_everything
from pytorch_lightning.callbacks import Callback, ModelCheckpoint
from pytorch_lightning.trainer import Trainer
from pytorch_lightning.utilities import rank_zero_only
from torch.utils.data import DataLoader

from painter.util import build


class DataModuleFromConfig(pl.LightningDataModule):
    def __init__(self, batch_size, num_workers=None, **splits):
        super().__init__()
        self.batch_size = batch_size
        self.num_workers = batch_size * 2 if num_workers is None else num_workers
        self.configs = splits
        if "train" in splits:
            self.train_dataloader = partial(self._loader, "train", shuffle=True)
        if "validation" in splits:
            self.val_dataloader = partial(self._loader, "validation")

    def prepare_data(self):
        for config in self.configs.values():
            build(config)

    def setup(self, stage=None):
        self.datasets = {name: build(config) for name, config in self.configs.items()}

    def _loader(self, split, shuffle=False):
        return DataLoader(self.datasets[split], batch_size=self.batch_size, num_workers=self.num_workers,
                          shuffle=shuffle, generator=torch.Generator().manual_seed(11))


class KeepConfig(Callback):
    def __init__(self, logdir, config):
        self.logdir, self.config = logdir, config

    @rank_zero_only
    def on_fit_start(self, trainer, pl_module):
        os.makedirs(self.logdir, exist_ok=True)
        OmegaConf.save(self.config, os.path.join(self.logdir, "project.yaml"))


if __name__ == "__main__":
    sys.path.append(os.getcwd())
    parser = argparse.ArgumentParser()
    parser.add_argument("-b", "--base", nargs=2, default=[])
    parser.add_argument("-s", "--seed", type=int, default=23)
    opt, rest = parser.parse_known_args()
    seed_everything(opt.seed)

    config = OmegaConf.merge(*[OmegaConf.load(path) for path in opt.base], OmegaConf.from_dotlist(rest))
    settings = config.pop("trainer", OmegaConf.create())
    logdir = os.path.join("logs", datetime.datetime.now().strftime("%Y-%m-%dT%H-%M-%S"))
    if version.parse(pl.__version__) < version.parse("2.0.0"):
        raise RuntimeError("this needs Lightning 2")

    model = build(config.model)
    model.learning_rate = (settings.get("accumulate_grad_batches", 1) * config.data.params.batch_size
                           * config.model.base_learning_rate)
    data = build(config.data)
    trainer = Trainer(**settings, callbacks=[KeepConfig(logdir, config), ModelCheckpoint(logdir, save_last=True)])
    try:
        trainer.fit(model, data)
    except Exception:
        if trainer.global_rank == 0:
            trainer.save_checkpoint(os.path.join(logdir, "rescued.ckpt"))
        raise
