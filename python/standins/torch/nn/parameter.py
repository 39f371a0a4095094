"""Tensors that belong to a model."""

from __future__ import annotations

from typing import Any, Self

from batchlens import bridge

from .._tensor import Tensor, apply


class Parameter(Tensor):
    def __new__(cls, data: Any = None, requires_grad: bool = True) -> Any:
        data = apply("empty", 0) if data is None else data
        # Training changes the numbers, whatever they start as.
        held = bridge.call("nn.learnt", data) if requires_grad is not False else data
        if not isinstance(held, Tensor):
            return held
        parameter = held.as_subclass(cls)
        parameter.requires_grad = requires_grad
        return parameter

    def _become(self, result: Any) -> Self:
        only_numbers_change = not isinstance(result, Tensor) or result.shape == self.shape
        return self if only_numbers_change and self.requires_grad is not False else super()._become(result)


def weights(*shape: Any, dtype: Any = None) -> Any:
    """A layer's own parameter."""
    return Parameter(apply("rand", shape, dtype=dtype))


__getattr__ = bridge.fallback(__name__)
