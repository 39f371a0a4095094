"""Tensors that belong to a model."""

from typing import Any, Self

from batchlens import bridge

from .._tensor import Tensor, apply, declared


class Parameter(Tensor):
    is_leaf = True

    def __new__(cls, data: Any = None, requires_grad: bool = True) -> Any:
        data = apply("empty", 0) if data is None else data
        # Training changes the numbers, whatever they start as.
        held = bridge.call("nn.learnt", data) if requires_grad is not False else data
        if not isinstance(held, Tensor):
            return held
        made = bridge.update(object.__new__(cls), held)
        return declared(made) if requires_grad is True else made.requires_grad_(requires_grad)

    def _is_data(self) -> bool:
        return False

    def _become(self, result: Any) -> Self:
        only_numbers_change = not isinstance(result, Tensor) or result._info.shape == self._info.shape
        Tensor._weights_revision += not only_numbers_change
        return self if only_numbers_change and self.requires_grad else super()._become(result)


class Buffer(Tensor):
    persistent: bool

    def __new__(cls, data: Any = None, *, persistent: bool = True) -> Any:
        buffer = bridge.update(object.__new__(cls), apply("empty", 0) if data is None else data)
        buffer.persistent = persistent
        return buffer


class UninitializedTensorMixin:
    """A lazy layer's tensor, until the first input gives its shape."""

    cls_to_become: type

    def materialize(self: Any, shape: Any, device: object = None, dtype: Any = None) -> None:
        self.data = weights(*shape, dtype=dtype or self.dtype)
        self.__class__ = self.cls_to_become


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    cls_to_become = Parameter

    def __new__(cls, requires_grad: bool = True, device: object = None, dtype: Any = None) -> Any:
        return super().__new__(cls, apply("empty", 0, dtype=dtype), requires_grad)


class UninitializedBuffer(UninitializedTensorMixin, Tensor):
    cls_to_become = Tensor

    def __new__(cls, requires_grad: bool = False, device: object = None, dtype: Any = None) -> Any:
        return apply("empty", 0, dtype=dtype).as_subclass(cls)


def is_lazy(param: object) -> bool:
    return isinstance(param, UninitializedTensorMixin)


def weights(*shape: Any, dtype: Any = None) -> Any:
    """A layer's own parameter."""
    return Parameter(apply("rand", shape, dtype=dtype))
