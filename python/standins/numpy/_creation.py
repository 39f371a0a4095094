"""np.array and its kin, which decide whether the elements go to the core or stay in Python."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from _arraylike import ArrayLike
from batchlens import bridge

from . import _dtypes
from ._array import apply, ndarray, prepared, read_only

_NUMBER_TYPES = frozenset([int, float, bool])
_copy = bridge.Op("numpy.array")


def _is_numeric(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return _NUMBER_TYPES.issuperset(map(type, data)) or all(map(_is_numeric, data))
    if isinstance(data, ndarray):
        return data._items is None
    return isinstance(data, int | float | range | ArrayLike | bridge.Unknown)


def _convert(name: str, data: Any, dtype: Any, **options: Any) -> Any:
    if isinstance(data, bytearray | memoryview):
        return frombuffer(data, "uint8")
    data, dtype = prepared(data), _dtypes.for_core(dtype)
    if isinstance(dtype, bridge.Unknown):
        return dtype
    if dtype not in ("str", "object") and _is_numeric(data):
        return apply(name, data, dtype=dtype, **options)
    if isinstance(data, Sequence) and not isinstance(data, str | bytes | list | tuple):
        return _convert(name, list(data), dtype, **options)
    if hasattr(type(data), "__getitem__") and not isinstance(data, Sequence | Mapping | ArrayLike):
        return bridge.unknown(f"an array made from a {type(data).__name__}")
    from . import _objects

    return _objects.convert(data, dtype)


def array(object: Any, dtype: Any = None, **options: Any) -> Any:
    if dtype is None and not options and isinstance(object, bridge.Tracked):
        source = prepared(object)
        if type(source) is ndarray and source._items is None:
            return _copy(source)
    return _convert("array", object, dtype, **options)


def asarray(a: Any, dtype: Any = None, order: str | None = None, **options: Any) -> Any:
    if dtype is None and order is None and not options and isinstance(a, bridge.Tracked):
        a = prepared(a)
        if type(a) is ndarray:
            return a
    return _convert("asarray", a, dtype, order=order, **options)


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return _convert("ascontiguousarray", a, dtype)


def fromiter(iter: Iterable[Any], dtype: Any, count: int = -1) -> Any:
    items = list(iter)
    if len(items) < count:
        raise ValueError(f"iterator too short: Expected {count} but iterator had only {len(items)} items.")
    return array(items if count < 0 else items[:count], dtype)


def undecoded(source: bridge.Source, dtype: Any, count: int = -1, offset: int = 0) -> Any:
    """A file's bytes as an array that remembers the file, for `cv2.imdecode`."""
    dtype = _dtypes.dtype(dtype)
    length = count if count >= 0 else (source.size - offset) // dtype.itemsize
    return bridge.adopt(apply("opaque", (length,), dtype=dtype), source)


def frombuffer(buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0) -> Any:
    if not isinstance(buffer, bytes | bytearray | memoryview):
        return bridge.unknown("numpy.frombuffer")
    if count < 0 and (len(buffer) - offset) % _dtypes.dtype(dtype).itemsize:
        raise ValueError("buffer size must be a multiple of element size")
    read = undecoded(bridge.source(bytes(buffer)), dtype, count, offset)
    return read_only(read) if isinstance(buffer, bytes) else read
