"""Layers and losses that keep their arguments and hand them to one function, declared in a table."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any, ClassVar

from .._tensor import Tensor, apply
from . import functional
from ._module import Module

_REQUIRED = object()
_REDUCTION = "size_average=None reduce=None reduction='mean'"
_MAX_POOL = "kernel_size stride=None padding=0 dilation=1 return_indices=False ceil_mode=False"
_AVG_POOL = "kernel_size stride=None padding=0 ceil_mode=False count_include_pad=True divisor_override=None"
_UPSAMPLE = "size=None scale_factor=None mode='nearest' align_corners=None recompute_scale_factor=None"

# Each class with its function and its parameters. `{n}` makes one class for each number of spatial axes.
_LAYERS = {
    "ReLU": ("relu", "inplace=False"),
    "ReLU6": ("relu6", "inplace=False"),
    "LeakyReLU": ("leaky_relu", "negative_slope=0.01 inplace=False"),
    "RReLU": ("rrelu", "lower=0.125 upper=0.333 inplace=False"),
    "ELU": ("elu", "alpha=1.0 inplace=False"),
    "CELU": ("celu", "alpha=1.0 inplace=False"),
    "SELU": ("selu", "inplace=False"),
    "GELU": ("gelu", "approximate='none'"),
    "SiLU": ("silu", "inplace=False"),
    "Mish": ("mish", "inplace=False"),
    "Hardswish": ("hardswish", "inplace=False"),
    "Hardsigmoid": ("hardsigmoid", "inplace=False"),
    "Hardtanh": ("hardtanh", "min_val=-1.0 max_val=1.0 inplace=False"),
    "Softplus": ("softplus", "beta=1.0 threshold=20.0"),
    "Softsign": ("softsign", ""),
    "Threshold": ("threshold", "threshold value inplace=False"),
    "Sigmoid": ("sigmoid", ""),
    "LogSigmoid": ("logsigmoid", ""),
    "Tanh": ("tanh", ""),
    "GLU": ("glu", "dim=-1"),
    "Softmax": ("softmax", "dim=None"),
    "LogSoftmax": ("log_softmax", "dim=None"),
    "LocalResponseNorm": ("local_response_norm", "size alpha=0.0001 beta=0.75 k=1.0"),
    "MaxPool{n}d": ("max_pool{n}d", _MAX_POOL),
    "AvgPool{n}d": ("avg_pool{n}d", _AVG_POOL),
    "AdaptiveMaxPool{n}d": ("adaptive_max_pool{n}d", "output_size return_indices=False"),
    "AdaptiveAvgPool{n}d": ("adaptive_avg_pool{n}d", "output_size"),
    "Upsample": ("interpolate", _UPSAMPLE),
    "UpsamplingNearest2d": ("upsample_nearest", "size=None scale_factor=None"),
    "UpsamplingBilinear2d": ("upsample_bilinear", "size=None scale_factor=None"),
    "PixelShuffle": ("pixel_shuffle", "upscale_factor"),
    "PixelUnshuffle": ("pixel_unshuffle", "downscale_factor"),
    "Unfold": ("unfold", "kernel_size dilation=1 padding=0 stride=1"),
    "CosineSimilarity": ("cosine_similarity", "dim=1 eps=1e-8"),
    "PairwiseDistance": ("pairwise_distance", "p=2.0 eps=1e-6 keepdim=False"),
}
_LOSSES = {
    "CrossEntropyLoss": (
        "cross_entropy",
        "weight=None size_average=None ignore_index=-100 reduce=None reduction='mean' label_smoothing=0.0",
    ),
    "NLLLoss": ("nll_loss", "weight=None size_average=None ignore_index=-100 reduce=None reduction='mean'"),
    "BCELoss": ("binary_cross_entropy", f"weight=None {_REDUCTION}"),
    "BCEWithLogitsLoss": ("binary_cross_entropy_with_logits", f"weight=None {_REDUCTION} pos_weight=None"),
    "MSELoss": ("mse_loss", _REDUCTION),
    "L1Loss": ("l1_loss", _REDUCTION),
    "SmoothL1Loss": ("smooth_l1_loss", f"{_REDUCTION} beta=1.0"),
    "HuberLoss": ("huber_loss", "reduction='mean' delta=1.0"),
    "KLDivLoss": ("kl_div", f"{_REDUCTION} log_target=False"),
}
_DROPOUTS = "Dropout Dropout1d Dropout2d Dropout3d AlphaDropout"
_PADDING_MODES = {
    "Zero": "constant",
    "Reflection": "reflect",
    "Replication": "replicate",
    "Circular": "circular",
}


class _Plain(Module):
    _function: ClassVar[Callable[..., Any]]
    _defaults: ClassVar[dict[str, Any]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        for position, (name, default) in enumerate(self._defaults.items()):
            value = args[position] if position < len(args) else kwargs.get(name, default)
            if value is _REQUIRED:
                owner = type(self).__name__
                raise TypeError(f"{owner}.__init__() missing 1 required positional argument: '{name}'")
            (self._buffers if isinstance(value, Tensor) else vars(self))[name] = value

    def forward(self, input: Any, *others: Any, **named: Any) -> Any:
        return self._function(
            input, *others, **named, **{name: getattr(self, name) for name in self._defaults}
        )


class _Loss(Module):
    """The base that scripts take for losses of their own."""

    def __init__(self, size_average: object = None, reduce: object = None, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = reduction


class _WeightedLoss(_Loss):
    def __init__(self, weight: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register_buffer("weight", weight)


class _Dropout(Module):
    def __init__(self, p: Any = 0.5, inplace: bool = False) -> None:
        super().__init__()
        self.p, self.inplace = p, inplace

    def forward(self, input: Any) -> Any:
        return functional._dropout(input, self.p, self.training)


class _Pad(Module):
    _mode: ClassVar[str]
    _sides: ClassVar[int]

    def __init__(self, padding: Any, value: Any = 0.0) -> None:
        super().__init__()
        self.padding = tuple(padding) if isinstance(padding, list | tuple) else (padding,) * self._sides
        self.value = value

    def forward(self, input: Any) -> Any:
        return functional.pad(input, self.padding, self._mode, self.value)


class Identity(Module):
    def __init__(self, *_args: object, **_kwargs: object) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Flatten(Module):
    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Any) -> Any:
        return apply("flatten", input, self.start_dim, self.end_dim)


class Unflatten(Module):
    def __init__(self, dim: int, unflattened_size: Any) -> None:
        super().__init__()
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Any) -> Any:
        return apply("unflatten", input, self.dim, self.unflattened_size)


def _declared(name: str, function: str, parameters: str, *bases: type) -> type:
    pairs = (parameter.partition("=") for parameter in parameters.split())
    defaults = {key: ast.literal_eval(default) if default else _REQUIRED for key, _, default in pairs}
    members = {"_function": staticmethod(getattr(functional, function)), "_defaults": defaults}
    return type(name, (_Plain, *bases), members)


def classes() -> list[type]:
    made: list[type] = [Identity, Flatten, Unflatten]
    for name, (function, parameters) in _LAYERS.items():
        for n in (1, 2, 3) if "{n}" in name else (0,):
            made.append(_declared(name.format(n=n), function.format(n=n), parameters))
    made += [_declared(name, *declaration, _Loss) for name, declaration in _LOSSES.items()]
    made += [type(name, (_Dropout,), {}) for name in _DROPOUTS.split()]
    for kind, mode in (_PADDING_MODES | {"Constant": "constant"}).items():
        made += [type(f"{kind}Pad{n}d", (_Pad,), {"_mode": mode, "_sides": 2 * n}) for n in (1, 2, 3)]
    return made
