"""What a Dataset holds for each sample, as JSON. "$" names the type of a value that JSON lacks."""

import math
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch

from .forms import finite, is_pil_image
from .raised import Json
from .watching import with_slashes

ABSENT: Json = {"$": "absent"}
DEEPEST = 6
# A longer list of numbers is given by its range. A table of boxes is given whole.
MOST_LISTED = 16
MOST_IN_TABLE = 4096
LEAST_FILE_BYTES = 64

# Has a file that is held in memory scanned, and gives the name that it will go by.
Embed = Callable[[bytes, str], str]


def to_cells(values: list[Any], name: str, embed: Embed, first_row: int = 0) -> list[Any]:
    kinds = set(map(type, values))
    if kinds <= {int} and all(abs(extreme(values, default=0)) < 2**63 for extreme in (min, max)):
        return values
    if kinds <= {str} and os.sep == "/":
        return values
    return [_cell(value, f"{name}/{row}", embed, 0) for row, value in enumerate(values, first_row)]


def _cell(value: Any, name: str, embed: Embed, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else finite(value)
    if isinstance(value, float):
        return {"$": "nan"} if math.isnan(value) else finite(value)
    if isinstance(value, str | os.PathLike):
        return with_slashes(os.fsdecode(value))
    if isinstance(value, bytes):
        if len(value) < LEAST_FILE_BYTES and b"/" in value:
            return os.fsdecode(value)
        return {"$": "file", "path": embed(value, name)}
    if isinstance(value, np.generic):
        return _cell(value.item(), name, embed, depth)
    if isinstance(value, np.ndarray | torch.Tensor):
        return _array(value, name, embed, depth)
    if is_pil_image(value):
        if getattr(value, "fp", None) is not None and getattr(value, "filename", None):
            return with_slashes(os.fsdecode(value.filename))
        return {"$": f"PIL {value.mode}", "shape": value.size[::-1]}
    if depth < DEEPEST and isinstance(value, list | tuple | set):
        if len(value) > MOST_LISTED and set(map(type, value)) <= {int, float}:
            return _summary(np.array(list(value)))
        return [_cell(item, f"{name}/{at}", embed, depth + 1) for at, item in enumerate(value)]
    fields = fields_of(value) if depth < DEEPEST else None
    if fields is None:
        return {"$": type(value).__name__}
    if "$" in fields:
        return fields
    # A Hugging Face picture keeps the name of the file that its bytes came from.
    if isinstance(fields.get("bytes"), bytes) and isinstance(fields.get("path"), str):
        return _cell(fields["bytes"], f"{name}/{os.path.basename(fields['path'])}", embed, depth)
    return {str(key): _cell(item, f"{name}/{key}", embed, depth + 1) for key, item in fields.items()}


def fields_of(value: Any) -> Mapping[Any, Any] | None:
    """A record's fields, whether it is a dict or an object."""
    if isinstance(value, Mapping):
        return value
    is_special = isinstance(value, torch.Tensor | os.PathLike | str) or is_pil_image(value) or callable(value)
    return None if is_special else getattr(value, "__dict__", None)


def to_numpy(value: Any) -> Any:
    """None for a tensor that NumPy cannot view."""
    try:
        return value.detach().numpy() if isinstance(value, torch.Tensor) else value
    except (TypeError, RuntimeError):
        return None


def _array(value: Any, name: str, embed: Embed, depth: int) -> Any:
    array = to_numpy(value)
    if array is None:
        return {"$": str(value.dtype), "shape": list(value.shape)}
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        return _cell(array.tolist(), name, embed, depth + 1)
    is_table = array.ndim == 2 and array.shape[1] <= 8 and array.size <= MOST_IN_TABLE
    if array.size <= MOST_LISTED or is_table:
        return {**_summary(array), "rows": _cell(array.tolist(), name, embed, depth + 1)}
    return _summary(array)


def _summary(array: Any) -> Json:
    summary: Json = {"$": str(array.dtype), "shape": array.shape}
    if array.size and array.dtype.kind in "biuf":
        low, high = float(array.min()), float(array.max())
        summary["range"] = {"$": "nan"} if math.isnan(low) else [finite(low), finite(high)]
    if array.size and array.ndim == 1 and array.dtype.kind in "iu":
        summary["last"] = float(array[-1])
    return summary
