"""torch.nn.utils: changes to gradients and weights, which change no shape."""

import sys
from typing import Any

from batchlens import bridge

from ... import random
from ..._tensor import apply


def clip_grad_norm_(parameters: object, *_args: object, **_kwargs: object) -> Any:
    return bridge.call("nn.learnt", apply("rand", ()))


def spectral_norm(module: Any, *_args: object, **_kwargs: object) -> Any:
    random.spend()
    return module


def weight_norm(module: Any, *_args: object, **_kwargs: object) -> Any:
    return module


clip_grad_norm = clip_grad_value_ = clip_grad_norm_
remove_weight_norm = remove_spectral_norm = weight_norm
parametrizations = clip_grad = sys.modules[__name__]
for _part in ("parametrizations", "clip_grad", "spectral_norm", "weight_norm"):
    sys.modules[f"{__name__}.{_part}"] = sys.modules[__name__]

__getattr__ = bridge.fallback(__name__)
