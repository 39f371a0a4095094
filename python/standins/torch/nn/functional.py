"""torch.nn.functional. Kernels are forwarded to the core under their own name; the rest is the real code."""

import math
from collections.abc import Callable
from typing import Any

from _arraylike import cells_of, operations
from _recorded import as_numbers
from batchlens import bridge

from .. import random
from .._tensor import apply, function

_LOSSES = "binary_cross_entropy_with_logits cross_entropy huber_loss kl_div l1_loss mse_loss smooth_l1_loss"
_DROPOUTS = "dropout dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout"
# Calls that serve the layers and are no functions of the real module.
_INTERNAL = ("learnt", "pad_sequence", "detector")


def _forwarded(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: bridge.call(f"nn.{name}", *args, **kwargs)


def _loss(name: str) -> Callable[..., Any]:
    def forward(*args: Any, **kwargs: Any) -> Any:
        target = args[1] if len(args) > 1 else kwargs.get("target")
        info = target._info if isinstance(target, bridge.Tracked) else None
        if name == "cross_entropy" and getattr(kwargs.get("weight"), "requires_grad", False) is True:
            bridge.unchecked("class weights that require grad")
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


def _dropout(name: str) -> Callable[..., Any]:
    def forward(input: Any, p: Any = 0.5, training: Any = True, inplace: bool = False) -> Any:
        dropped = bridge.call(
            f"nn.{name}", input, as_numbers(p), True if isinstance(training, bridge.Unknown) else training
        )
        if training is False:
            return input
        random.spend()
        return dropped

    return forward


def relu(input: Any, inplace: bool = False) -> Any:
    return apply("relu", input)


def _shares(name: str) -> Callable[..., Any]:
    def forward(input: Any, dim: Any = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
        is_implied = dim is None and isinstance(input, bridge.Tracked)
        return apply(name, input, int(input.ndim not in (0, 1, 3)) if is_implied else dim, dtype=dtype)

    return forward


softmax, log_softmax = _shares("softmax"), _shares("log_softmax")
pairwise_distance, cosine_similarity = function("pairwise_distance"), function("cosine_similarity")
sigmoid, tanh, relu_ = function("sigmoid"), function("tanh"), relu

globals().update(
    {name: _forwarded(name) for name in operations("nn") if not name.startswith(_INTERNAL)},
    **{name: _loss(name) for name in _LOSSES.split()},
    **{name: _dropout(name) for name in _DROPOUTS.split()},
)

__getattr__ = bridge.fallback(__name__, original=True)
