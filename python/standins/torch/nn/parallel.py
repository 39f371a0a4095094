"""Wrappers that spread a model over devices. Here the whole batch goes to the one model."""

from typing import Any

from _inert import Inert, ignore
from _submodules import also_known_as

from .modules.module import Module


class _Wrapper(Module):
    def __init__(self, module: Any, device_ids: Any = None, *_args: object, **_kwargs: object) -> None:
        super().__init__()
        self.module = module
        self.device_ids = [0] if device_ids is None else device_ids

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)


class DataParallel(_Wrapper):
    pass


class DistributedDataParallel(_Wrapper):
    require_backward_grad_sync = True
    no_sync = join = Inert
    register_comm_hook = _set_static_graph = ignore


def data_parallel(module: Any, inputs: Any, *_args: object, **_kwargs: object) -> Any:
    return module(*inputs) if isinstance(inputs, tuple) else module(inputs)


also_known_as(__name__, "distributed data_parallel")
