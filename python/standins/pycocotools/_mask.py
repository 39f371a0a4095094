"""The compiled part of pycocotools. A run-length encoding keeps its size, and no pixels."""

from typing import Any

import numpy as np
from batchlens import bridge

Rle = dict[str, Any]


def _blank(height: int, width: int) -> Rle:
    return {"size": [height, width], "counts": b""}


def frPyObjects(pyobj: Any, h: int, w: int) -> Any:
    if isinstance(pyobj, np.ndarray):
        return [_blank(h, w) for _ in range(len(pyobj))]
    if isinstance(pyobj, dict) and {"counts", "size"} <= pyobj.keys():
        return _blank(*pyobj["size"])
    if isinstance(pyobj, bridge.Unknown):
        return pyobj
    if not isinstance(pyobj, list):
        raise Exception("input type is not supported.")
    if not pyobj:
        raise IndexError("list index out of range")
    if not hasattr(first := pyobj[0], "__len__"):
        raise TypeError(f"object of type '{type(first).__name__}' has no len()")
    if isinstance(first, dict) and len(first) < 4 and {"counts", "size"} <= first.keys():
        return [_blank(*one["size"]) for one in pyobj]
    # A first polygon of two points is taken for a box.
    if len(first) == 4:
        raise TypeError("Argument 'bb' has incorrect type (expected numpy.ndarray, got list)")
    if len(first) < 4:
        raise Exception("input type is not supported.")
    return [_blank(h, w) for _ in pyobj]


def merge(rleObjs: list[Rle], intersect: int = 0) -> Rle:
    return _blank(*(rleObjs[0]["size"] if rleObjs else (0, 0)))


def encode(mask: Any) -> list[Rle]:
    return [_blank(*mask.shape[:2]) for _ in range(mask.shape[2])]


def decode(rleObjs: list[Rle]) -> Any:
    return np.empty((*(rleObjs[0]["size"] if rleObjs else (0, 0)), len(rleObjs)), np.uint8)


def area(rleObjs: list[Rle]) -> Any:
    return np.empty(len(rleObjs), np.uint32)


def toBbox(rleObjs: list[Rle]) -> Any:
    return np.empty((len(rleObjs), 4), np.float64)


__getattr__ = bridge.fallback(__name__)
