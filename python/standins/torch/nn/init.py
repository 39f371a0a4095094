"""Initialisers. A parameter's numbers are never known, so these only use up random draws."""

import math
from typing import Any

from _recorded import check, checked
from batchlens import bridge
from batchlens.bridge import notes

from .. import random
from .._tensor import Tensor

_RANDOM = "uniform normal trunc_normal orthogonal sparse"
_BY_FAN = "xavier_uniform xavier_normal kaiming_uniform kaiming_normal"
_FIXED = "constant ones zeros eye dirac"


def _fill(tensor: Any, *_args: object, **_kwargs: object) -> Any:
    if tensor is None:
        raise AttributeError("'NoneType' object has no attribute 'fill_'")
    return tensor._become(bridge.number()) if isinstance(tensor, Tensor) else tensor


def _fill_at_random(tensor: Any, *_args: object, generator: Any = None, **_kwargs: object) -> Any:
    random.spend(generator)
    return _fill(tensor)


def _fill_by_fan(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if tensor is not None:
        _calculate_fan_in_and_fan_out(tensor)
    return _fill_at_random(tensor, *args, **kwargs)


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    check("init.calculate_gain", (nonlinearity, param), {})
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    return {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75}.get(nonlinearity, 1)


def _calculate_fan_in_and_fan_out(tensor: Any) -> tuple[Any, Any]:
    if not isinstance(tensor, Tensor):
        return tensor, tensor
    if tensor.ndim < 2:
        raise ValueError("Fan in and fan out can not be computed for tensor with fewer than 2 dimensions")
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _initialiser(name: str, fill: Any) -> Any:
    """A library's own calls go unchecked, as a model has thousands."""
    users = checked(f"init.{name}_", fill, reads=name == "constant")

    def initialise(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        return (fill if notes.called_by_library() else users)(tensor, *args, **kwargs)

    return initialise


for _names, _function in ((_RANDOM, _fill_at_random), (_BY_FAN, _fill_by_fan), (_FIXED, _fill)):
    globals().update(
        {name + end: _initialiser(name, _function) for name in _names.split() for end in ("", "_")}
    )
