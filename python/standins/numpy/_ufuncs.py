"""The functions of two operands that also fold an array, as `np.maximum.reduce` does."""

import functools
import itertools
from typing import Any

from batchlens.modelled import PartlyModelled

from ._array import apply, function
from ._creation import asarray

NAMES = "add multiply maximum minimum logical_and logical_or bitwise_and bitwise_or"


class ufunc(PartlyModelled):
    def __init__(self, name: str) -> None:
        self.__name__, self._function = name, function(name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def reduce(self, array: Any, axis: int = 0) -> Any:
        return functools.reduce(self, apply("moveaxis", asarray(array), axis, 0))

    def accumulate(self, array: Any, axis: int = 0) -> Any:
        rows = apply("moveaxis", asarray(array), axis, 0)
        return apply("stack", list(itertools.accumulate(rows, self)), axis)

    def at(self, a: Any, indices: Any, b: Any) -> None:
        a[indices] = apply("forget_numbers", asarray(self(a[indices], b)))
