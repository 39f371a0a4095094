"""Fabric in a single process, where setting something up leaves it as it is."""

from collections.abc import Callable
from typing import Any

import _framework
from _inert import Inert, first_argument, ignore
from batchlens.modelled import PartlyModelled


class Fabric(PartlyModelled):
    global_rank = local_rank = node_rank = 0
    world_size = 1
    is_global_zero = True

    backward = barrier = call = clip_gradients = log = log_dict = print = save = ignore
    all_gather = all_reduce = broadcast = setup_module = to_device = first_argument
    autocast = init_module = no_backward_sync = rank_zero_first = Inert
    seed_everything = staticmethod(_framework.seed_everything)

    def __init__(self, *, accelerator: Any = "auto", devices: Any = "auto", **_options: object) -> None:
        self.device = _framework.device(wants_gpu=accelerator != "cpu")
        _framework.note_one_process("Fabric", devices if type(devices) is int else 1)

    def launch(self, function: Callable[..., Any] = ignore, *args: Any, **kwargs: Any) -> Any:
        return function(self, *args, **kwargs)

    def setup(self, *objects: Any, **_options: object) -> Any:
        return objects[0] if len(objects) == 1 else objects

    setup_dataloaders = setup_optimizers = setup
