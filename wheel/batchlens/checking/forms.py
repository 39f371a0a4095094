"""A real sample as facts: its containers, shapes, dtypes and the range of its numbers."""

import dataclasses
import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from .raised import Json

DEEPEST = 8
# A float array larger than this, unless it is a single plane, is a picture. Its range decides nothing.
MOST_TARGET_NUMBERS = 4096
LEVELS_SAMPLED = 16_384
MOST_CLASSES = 256


def is_pil_image(value: object) -> bool:
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(value, module.Image)


def describe(value: Any, depth: int = 0) -> Any:
    if value is None:
        return "none"
    if isinstance(value, torch.Tensor | np.ndarray | np.generic) and not isinstance(value, str | bytes):
        return {"array": _array(value)}
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int):
        return {"int": finite(value)}
    if isinstance(value, float):
        return "nan" if math.isnan(value) else {"float": finite(value)}
    if isinstance(value, str | bytes):
        return "str" if isinstance(value, str) else "bytes"
    if is_pil_image(value):
        return {"pil": {"mode": value.mode, "size": value.size, "class": _class_name(value)}}
    if depth < DEEPEST:
        if isinstance(value, list | tuple):
            return {"list" if isinstance(value, list) else "tuple": [describe(x, depth + 1) for x in value]}
        tensordict = sys.modules.get("tensordict")
        if tensordict and isinstance(value, tensordict.TensorDictBase):
            fields = _fields({key: value[key] for key in value.keys()}, depth)  # noqa: SIM118
            return {"tensordict": [list(value.batch_size), fields]}
        if isinstance(value, Mapping):
            return {"dict": _fields(value, depth)}
        if dataclasses.is_dataclass(value) or hasattr(value, "__dict__") and not callable(value):
            held = _fields(getattr(value, "__dict__", {}), max(depth, DEEPEST - 2))
            return {"object": [_class_name(value), held]}
    return {"object": [_class_name(value), []]}


def outline(form: Any) -> Any:
    """A form without the numbers that augmentation changes."""
    if isinstance(form, list | tuple):
        return [outline(item) for item in form]
    if not isinstance(form, dict):
        return form
    holds_classes = str(form.get("dtype")).endswith(("int32", "int64"))
    dropped = ("float", "classes") if holds_classes else ("float", "numbers")
    return {key: outline(item) for key, item in form.items() if key not in dropped}


def finite(number: float) -> float:
    """JSON has no infinity."""
    return float(max(min(number, 1e38), -1e38))


def _fields(mapping: Mapping[Any, Any], depth: int) -> list[tuple[str, Any]]:
    return sorted(
        ((str(key), describe(item, depth + 1)) for key, item in mapping.items()), key=lambda x: x[0]
    )


def _class_name(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__qualname__}"


def _array(value: Any) -> Json:
    if not isinstance(value, torch.Tensor):
        form = {
            "class": "Numpy" if isinstance(value, np.ndarray) else "NumpyScalar",
            "dtype": "str" if value.dtype.kind in "US" else str(value.dtype),
            "reversed": any(stride < 0 for stride in value.strides),
        }
        return {**form, "shape": value.shape, "numbers": _numbers(np.asarray(value))}
    tv = sys.modules.get("torchvision.tv_tensors")
    is_mask, is_image = (tv and isinstance(value, tv.Mask)), (tv and isinstance(value, tv.Image))
    try:
        shape, numbers = list(value.shape), _numbers(value.detach().numpy())
    except (TypeError, RuntimeError):  # Sparse, nested, bfloat16, or on a GPU.
        shape, numbers = [] if value.is_nested else list(value.shape), None
    return {
        "class": "TvMask" if is_mask else "TvImage" if is_image else "Tensor",
        "dtype": str(value.dtype),
        "reversed": False,
        "shape": shape,
        "numbers": numbers,
    }


def _numbers(array: Any) -> Json | None:
    is_plane = array.squeeze().ndim == 2
    is_picture = array.size > MOST_TARGET_NUMBERS and not is_plane and array.dtype.kind != "i"
    if is_picture and array.dtype.kind == "f":
        return {"low": 0, "high": 0, "has_nan": not np.isfinite(array).all(), "levels": 0}
    if array.size == 0 or array.dtype.kind not in "biuf" or is_picture:
        return None
    low, high = float(np.fmin.reduce(array, None)), float(np.fmax.reduce(array, None))
    sampled = array.ravel()[:: array.size // LEVELS_SAMPLED | 1]
    levels = np.unique(sampled) if is_plane else sampled[:0]
    return {
        "classes": _classes(array, levels),
        "low": 0 if math.isnan(low) else finite(low),
        "high": 0 if math.isnan(high) else finite(high),
        "has_nan": array.dtype.kind == "f" and bool(np.isnan(array).any()),
        "levels": len(levels),
    }


def _classes(array: Any, sampled: Any) -> list[float]:
    """All of a mask's values, since a class may have too few pixels to be among those sampled."""

    def are_classes(values: Any) -> bool:
        are_whole = values.dtype.kind != "f" or (np.floor(values) == values).all()
        return bool(0 < len(values) <= MOST_CLASSES and are_whole)

    if not are_classes(sampled):
        return []
    # A mask is mostly runs of one value, so their starts leave little to sort.
    flat = array.ravel()
    values = np.union1d(sampled, flat[1:][flat[1:] != flat[:-1]])
    return [finite(float(value)) for value in values] if are_classes(values) else []
