"""Initialisers. A parameter's numbers are never known, so these only use up random draws."""

import math
from typing import Any

from batchlens import bridge

from .. import random
from .._tensor import Tensor

_RANDOM = (
    "uniform normal trunc_normal xavier_uniform xavier_normal kaiming_uniform kaiming_normal orthogonal "
    "sparse"
)
_FIXED = "constant ones zeros eye dirac"


def _fill(tensor: Any, *_args: object, **_kwargs: object) -> Any:
    if tensor is None:
        raise AttributeError("'NoneType' object has no attribute 'fill_'")
    return tensor._become(bridge.number()) if isinstance(tensor, Tensor) else tensor


def _fill_at_random(tensor: Any, *_args: object, generator: Any = None, **_kwargs: object) -> Any:
    random.spend(generator)
    return _fill(tensor)


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    return {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75}.get(nonlinearity, 1)


def _calculate_fan_in_and_fan_out(tensor: Any) -> tuple[Any, Any]:
    if not isinstance(tensor, Tensor):
        return tensor, tensor
    return tensor[0].numel(), tensor[:, 0].numel()


for _names, _function in ((_RANDOM, _fill_at_random), (_FIXED, _fill)):
    globals().update({name + suffix: _function for name in _names.split() for suffix in ("", "_")})

__getattr__ = bridge.fallback(__name__)
