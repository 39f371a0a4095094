"""What the stand-ins of training frameworks have in common."""

import importlib
import os
import random
from collections.abc import Callable, Iterable
from typing import Any

import torch
from batchlens import bridge
from batchlens.loaders import loops
from batchlens.machine import computer


def steered(items: Iterable[Any], body: Callable[[Any], bool]) -> None:
    """A `for` loop as the script's own are run. `body` says whether to go on."""
    with loops.loop() as loop:
        for item in loop.over(items):
            try:
                if not body(item):
                    break
            except BaseException:
                if not loop.carries_on():
                    raise


def seed_all(seed: Any) -> None:
    random.seed(seed)
    importlib.import_module("numpy.random").seed(seed)
    torch.manual_seed(seed)


def device(*, wants_gpu: bool = True) -> Any:
    return torch.device("cuda", 0) if wants_gpu and computer.gpus() else torch.device("cpu")


def note_one_process(framework: str, devices: int) -> None:
    if devices > 1:
        bridge.assume(
            f"{framework} runs as one process; with {devices}, each would get a share of the samples."
        )


def seed_everything(seed: Any = None, workers: bool = False, verbose: bool = True) -> Any:
    if not isinstance(seed, bridge.Unknown):
        seed = int(os.environ.get("PL_GLOBAL_SEED", 0) if seed is None else seed)
        os.environ["PL_GLOBAL_SEED"] = str(seed)
    seed_all(seed)
    return seed
