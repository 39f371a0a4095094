"""torch.nn.functional. Kernels are forwarded to the core under their own name; the rest is the real code."""

import math
from collections.abc import Callable
from typing import Any

from _arraylike import cells_of, operations
from batchlens import bridge

from .. import random
from .._rare import cosine_similarity as cosine_similarity
from .._tensor import apply, function

_ACTIVATIONS = (
    "leaky_relu_ elu_ softmin "
    "relu6 leaky_relu elu selu celu gelu silu mish hardswish hardsigmoid hardtanh softplus softsign "
    "logsigmoid prelu rrelu threshold softshrink hardshrink tanhshrink local_response_norm gumbel_softmax"
)
_LOSSES = "binary_cross_entropy_with_logits cross_entropy huber_loss kl_div l1_loss mse_loss smooth_l1_loss"
_DROPOUTS = "dropout dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout"
# Calls that serve the layers and are no functions of the real module.
_INTERNAL = ("learnt", "activation", "pad_sequence", "detector")


def _forwarded(name: str) -> Callable[..., Any]:
    def forward(*args: Any, **kwargs: Any) -> Any:
        return bridge.call(f"nn.{name}", *args, **kwargs)

    forward.__name__ = name
    return forward


def _loss(name: str) -> Callable[..., Any]:
    def forward(*args: Any, **kwargs: Any) -> Any:
        target = args[1] if len(args) > 1 else kwargs.get("target")
        info = target._info if isinstance(target, bridge.Tracked) else None
        # Without a reduction, the script may yet mask them out.
        is_summed = kwargs.get("reduction") != "none"
        if (
            info
            and info.has_data
            and "float" in info.dtype
            and is_summed
            and any(map(math.isnan, cells_of(info)))
        ):
            bridge.hazard("nan_target", name, files=bridge.state.tables)
        return bridge.call(f"nn.{name}", *args, **kwargs)

    return forward


def _activation(name: str) -> Callable[..., Any]:
    return lambda input, *_args, **_kwargs: bridge.call("nn.activation", input, name)


def _dropout(input: Any, p: Any = 0.5, training: Any = True, inplace: bool = False) -> Any:
    if isinstance(p, int | float) and not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")
    if training is False:
        return input
    random.spend()
    return bridge.call("nn.activation", input, "dropout")


def relu(input: Any, inplace: bool = False) -> Any:
    return apply("relu", input)


def softmax(input: Any, dim: Any = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return apply("softmax", input, dim, dtype=dtype)


def log_softmax(input: Any, dim: Any = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return apply("log_softmax", input, dim, dtype=dtype)


def glu(input: Any, dim: int = -1) -> Any:
    values, gates = input.chunk(2, dim)
    return values * gates.sigmoid()


def normalize(input: Any, p: Any = 2.0, dim: Any = 1, eps: float = 1e-12, out: object = None) -> Any:
    return input / input.norm(p, dim, keepdim=True).clamp_min(eps)


def pairwise_distance(x1: Any, x2: Any, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Any:
    return (x1 - x2 + eps).norm(p, -1, keepdim=keepdim)


def upsample_nearest(input: Any, size: Any = None, scale_factor: Any = None) -> Any:
    return interpolate(input, size, scale_factor)


def upsample_bilinear(input: Any, size: Any = None, scale_factor: Any = None) -> Any:
    return interpolate(input, size, scale_factor, "bilinear", True)


interpolate = upsample = _forwarded("interpolate")
sigmoid, tanh, relu_ = function("sigmoid"), function("tanh"), relu

globals().update(
    {name: _forwarded(name) for name in operations("nn") if not name.startswith(_INTERNAL)},
    **{name: _loss(name) for name in _LOSSES.split()},
    **{name: _activation(name) for name in _ACTIVATIONS.split()},
    **dict.fromkeys(_DROPOUTS.split(), _dropout),
)

__getattr__ = bridge.fallback(__name__, original=True)
