"""What the stand-ins of training frameworks have in common."""

import importlib
import random
from collections.abc import Callable, Iterable
from typing import Any

import torch
from batchlens import bridge
from batchlens.loaders import loops
from batchlens.machine import computer


class PartlyModelled:
    """Whatever a subclass does not define is Unknown."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or bridge.names.real_may_have(self, name) is False:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return bridge.unknown(f"{type(self).__name__}.{name}")


def ignore(*_args: object, **_kwargs: object) -> None:
    pass


def first_argument(_self: object, value: Any, *_args: object, **_kwargs: object) -> Any:
    """A method that hands back what it is given, as gathering does in a single process."""
    return value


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
