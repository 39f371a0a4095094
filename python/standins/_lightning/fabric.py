"""Fabric in a single process, where setting something up leaves it as it is."""

import contextlib
from collections.abc import Callable
from typing import Any

import _framework
from _framework import PartlyModelled, first_argument, ignore


class Fabric(PartlyModelled):
    global_rank = local_rank = node_rank = 0
    world_size = 1
    is_global_zero = True

    backward = barrier = call = clip_gradients = log = log_dict = print = save = ignore
    all_gather = all_reduce = broadcast = setup_module = to_device = first_argument

    def __init__(self, *, accelerator: Any = "auto", devices: Any = "auto", **_options: object) -> None:
        self.device = _framework.device(wants_gpu=accelerator != "cpu")
        _framework.note_one_process("Fabric", devices if type(devices) is int else 1)

    def launch(self, function: Callable[..., Any] = ignore, *args: Any, **kwargs: Any) -> Any:
        return function(self, *args, **kwargs)

    def setup(self, *objects: Any, **_options: object) -> Any:
        return objects[0] if len(objects) == 1 else objects

    setup_dataloaders = setup_optimizers = setup

    def autocast(self, *_args: object, **_kwargs: object) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    init_module = no_backward_sync = rank_zero_first = autocast

    @staticmethod
    def seed_everything(seed: Any = 0, **_options: object) -> Any:
        _framework.seed_all(seed)
        return seed
