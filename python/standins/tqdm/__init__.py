"""Every flavour of tqdm is the same silent bar."""

import sys

from batchlens import bridge

from . import std
from .std import tqdm, tqdm_notebook, trange

__all__ = ["tnrange", "tqdm", "tqdm_notebook", "trange"]
__version__ = bridge.Version("4.70.2")

tnrange = trange
for _flavour in ("_tqdm_notebook", "asyncio", "auto", "autonotebook", "notebook", "rich"):
    globals()[_flavour] = sys.modules[f"{__name__}.{_flavour}"] = std

__getattr__ = bridge.fallback(__name__)
