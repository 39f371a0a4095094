"""The base of tv_tensors. Most operations on one give a plain tensor; a few keep its class."""

from collections.abc import Callable
from typing import Any

import torch
from batchlens import bridge


class TVTensor(torch.Tensor):
    def __init__(self, *_args: object, **_kwargs: object) -> None:
        pass

    @staticmethod
    def _to_tensor(data: Any, dtype: Any = None, device: object = None, requires_grad: object = None) -> Any:
        return torch.as_tensor(data, dtype=dtype)

    @classmethod
    def wrap(cls, tensor: Any, like: TVTensor, **_kwargs: object) -> Any:
        return tensor.as_subclass(cls)

    def _make_repr(self, **_attributes: object) -> str:
        return super().__repr__()


class CoreTensor(TVTensor):
    """The core tells an Image and a Mask from a plain tensor, as its transforms do."""

    _maker: str

    def __new__(cls, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: Any = None) -> Any:
        return bridge.call(cls._maker, data, dtype)

    @classmethod
    def _holding(cls, tensor: Any) -> Any:
        return bridge.update(object.__new__(cls), bridge.call(cls._maker, tensor, None))


def _keeping_class(name: str) -> Callable[..., Any]:
    def method(self: TVTensor, *args: Any, **kwargs: Any) -> Any:
        result = getattr(torch.Tensor, name)(self, *args, **kwargs)
        return result if isinstance(result, TVTensor | bridge.Unknown) else type(self).wrap(result, self)

    return method


for _name in ("clone", "to", "detach"):
    setattr(TVTensor, _name, _keeping_class(_name))

__getattr__ = bridge.fallback(__name__)
