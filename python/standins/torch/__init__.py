"""torch. Most functions are forwarded to the core under their own name."""

import math as _math
from typing import Any as _Any

import _inert
from _arraylike import operations as _operations
from _recorded import constants as _constants
from batchlens import bridge as _bridge

from . import _eager, _grad, _sampling, _tensor, _types
from ._tensor import Tensor as Tensor
from ._types import Size as Size
from ._types import device as device
from ._types import dtype as dtype
from ._types import finfo as finfo
from ._types import iinfo as iinfo
from .random import Generator as Generator
from .random import default_generator as default_generator
from .random import get_rng_state as get_rng_state
from .random import initial_seed as initial_seed
from .random import manual_seed as manual_seed
from .random import seed as seed
from .random import set_rng_state as set_rng_state
from .serialization import load as load
from .serialization import save as save

_METHODS_TOO = "numel is_floating_point is_complex detach"
_RANDOM = "rand randn rand_like randn_like randint randint_like poisson randperm normal bernoulli multinomial"
_SETTINGS = (
    "set_num_threads set_num_interop_threads set_printoptions set_float32_matmul_precision "
    "set_default_device use_deterministic_algorithms set_flush_denormal set_default_tensor_type"
)
_FORMATS = "contiguous_format channels_last channels_last_3d preserve_format strided"
_LARGEST_KNOWN_GRID = 1 << 14

_from_numpy = _bridge.Op("torch.from_numpy")


def tensor(data: _Any, **options: _Any) -> _Any:
    return _tensor.apply("tensor", _tensor.prepared(data), **options)


def as_tensor(data: _Any, dtype: _Any = None, device: object = None) -> _Any:
    return _tensor.apply("as_tensor", _tensor.prepared(data), dtype=dtype)


def from_numpy(ndarray: _Any) -> _Any:
    if isinstance(ndarray, _bridge.Tracked) or not hasattr(type(ndarray), "__array__"):
        return _from_numpy(ndarray)
    raise TypeError(f"expected np.ndarray (got {type(ndarray).__name__})")


def frombuffer(buffer: _Any, *, dtype: _Any, count: int = -1, offset: int = 0) -> _Any:
    import numpy

    arrays: _Any = numpy
    return from_numpy(arrays.frombuffer(buffer, dtype._name, count, offset))


def meshgrid(*tensors: _Any, **options: _Any) -> _Any:
    """A detector's anchors have millions of numbers, which would take minutes to work with."""
    grids, state = _tensor.apply("meshgrid", *tensors, **options), _bridge.state
    is_in_model = state.batch_in_hand and not state.data_depth
    if not (is_in_model and type(grids) is tuple and grids[0].numel() > _LARGEST_KNOWN_GRID):
        return grids
    state.blank_grid = _bridge.unknowns.gap_here("the numbers of a large grid, by which data may be picked")
    return tuple(_tensor.apply("forget_numbers", grid) for grid in grids)


def is_tensor(obj: object) -> bool:
    return isinstance(obj, Tensor)


def _method(name: str) -> _Any:
    return lambda input, *args, **kwargs: getattr(input, name)(*args, **kwargs)


def _each_in_place(tensors: _Any, *_args: object, **_kwargs: object) -> None:
    """The `_foreach` kernels, with which weights are averaged."""
    for tensor in filter(is_tensor, tensors):
        tensor._become(_tensor.apply("forget_numbers", tensor))


no_grad, enable_grad, inference_mode, set_grad_enabled = map(_grad.switch, _grad.SWITCHES)

_names: dict[str, _Any] = {
    **{
        name: _tensor.function(name)
        for name in _operations("torch")
        if not _bridge.names.module_lacks(__name__, name)
    },
    **{name: _method(name) for name in _METHODS_TOO.split()},
    **{f"_foreach_{name}_": _each_in_place for name in ("add", "copy", "lerp", "mul")},
    **{name: getattr(_sampling, name) for name in _RANDOM.split()},
    "is_grad_enabled": _grad.is_enabled,
    "autocast": _inert.Inert,
    "_assert": _eager.check,
    "_check": _eager.check,
    "_check_with": lambda kind, condition, message=None: _eager.check(condition, message, kind),
    "_check_value": lambda condition, message=None: _eager.check(condition, message, ValueError),
    "_sample_dirichlet": _sampling.dirichlet,
    "get_default_device": lambda: device("cpu"),
    **dict.fromkeys(_SETTINGS.split(), _inert.ignore),
    **{name: f"torch.{name}" for name in _FORMATS.split()},
    **{name: getattr(_math, name) for name in ("pi", "e", "inf", "nan")},
    **{alias: _types.DTYPES[name] for alias, name in _constants("torch")["spellings"].items()},
    **_tensor.LEGACY_TYPES,
    "scalar_tensor": lambda s, dtype=None, **_options: tensor(s, dtype=dtype or _types.DTYPES["float32"]),
    "typename": lambda o: o.type() if isinstance(o, Tensor) else _bridge.values.class_name(type(o)),
    "compile": _inert.unchanged,
    "get_default_dtype": lambda: _types.DTYPES["float32"],
    "get_num_threads": lambda: 1,
    **dict.fromkeys(["is_autocast_enabled", "are_deterministic_algorithms_enabled"], _inert.never),
}
globals().update({name: value for name, value in _names.items() if name not in globals()})

_eager.install()


__getattr__ = _bridge.fallback(__name__)
