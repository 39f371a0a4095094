"""torch.nn.modules, where scripts find the layers' base classes. Each of its parts offers every name."""

from collections.abc import Callable
from typing import Any

from torch import nn

from .._parts import is_each_part
from ._norms import _BatchNorm, _InstanceNorm, _NormBase
from ._plain import _Loss, _WeightedLoss
from ._weighted import _ConvNd, _ConvTransposeNd, each_axis

__all__ = [
    "_BatchNorm",
    "_ConvNd",
    "_ConvTransposeNd",
    "_InstanceNorm",
    "_Loss",
    "_NormBase",
    "_WeightedLoss",
]

_PARTS = (
    "activation batchnorm container conv dropout flatten instancenorm linear loss module normalization "
    "padding pixelshuffle pooling rnn sparse transformer upsampling utils"
)


def _ntuple(n: int, name: str = "") -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: each_axis(value, n)


_single, _pair, _triple, _quadruple = map(_ntuple, (1, 2, 3, 4))

is_each_part(__name__, _PARTS)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(nn, name)
