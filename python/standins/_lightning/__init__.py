"""Lightning's classes, which `pytorch_lightning` and `lightning` both offer."""

from collections.abc import Callable
from typing import Any

from _framework import seed_everything
from _inert import ignore
from _submodules import submodule
from batchlens import bridge

from .fabric import Fabric
from .modules import AttributeDict, Callback, LightningDataModule, LightningModule
from .trainer import Trainer

VERSION = bridge.Version(bridge.names.version("lightning"))


def rank_zero_only(fn: Callable[..., Any], default: object = None) -> Callable[..., Any]:
    return fn


rank_zero_only.rank = 0  # type: ignore[attr-defined]

NAMES = {
    one.__name__: one for one in (Callback, LightningDataModule, LightningModule, Trainer, seed_everything)
}
FABRIC_NAMES = {"Fabric": Fabric, "seed_everything": seed_everything}


def _retired(module: str, release: str, **members: object) -> None:
    """A module whose every name was removed."""
    gone = {name: (member, release) for name, member in members.items()}
    vars(submodule(module)).update(__getattr__=bridge.fallback(module, removed=gone))


def _command_line() -> type:
    from .cli import LightningCLI

    return LightningCLI


def add_submodules(package: str) -> None:
    printers = dict.fromkeys(("rank_zero_info", "rank_zero_warn", "rank_zero_debug"), ignore)
    rank_zero = {"rank_zero_only": rank_zero_only, **printers}
    # The command line needs OmegaConf, which takes a while to import.
    cli = vars(submodule(f"{package}.cli"))
    missing = cli["__getattr__"]
    cli["__getattr__"] = lambda name: _command_line() if name == "LightningCLI" else missing(name)
    submodule(f"{package}.callbacks", Callback=Callback)
    submodule(f"{package}.trainer", Trainer=Trainer, seed_everything=seed_everything)
    submodule(f"{package}.trainer.trainer", Trainer=Trainer)
    submodule(f"{package}.core", LightningModule=LightningModule, LightningDataModule=LightningDataModule)
    submodule(f"{package}.core.module", LightningModule=LightningModule)
    submodule(f"{package}.core.datamodule", LightningDataModule=LightningDataModule)
    submodule(f"{package}.utilities", AttributeDict=AttributeDict, **rank_zero)
    submodule(f"{package}.utilities.rank_zero", **rank_zero)
    _retired(f"{package}.core.lightning", "Lightning 1.9", LightningModule=LightningModule)
    _retired(f"{package}.utilities.distributed", "Lightning 2.0", **rank_zero)
    _retired(f"{package}.utilities.seed", "Lightning 2.0", seed_everything=seed_everything)
