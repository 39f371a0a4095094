"""NumPy functions that are written in terms of others."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

from _recorded import check
from batchlens import bridge

from . import _dtypes, _scalars
from ._array import apply, ndarray
from ._creation import array, asarray

_MOST_LANES = 4096


def shape(a: Any) -> Any:
    return asarray(a).shape


def ndim(a: Any) -> Any:
    return asarray(a).ndim


def size(a: Any, axis: int | None = None) -> Any:
    return asarray(a).size if axis is None else shape(a)[axis]


def isscalar(element: object) -> bool:
    return isinstance(element, int | float | complex | str | bytes | _scalars.generic)


def iterable(y: object) -> bool:
    return y.ndim > 0 if isinstance(y, ndarray) else getattr(type(y), "__iter__", None) is not None


def issubdtype(arg1: Any, arg2: Any) -> bool:
    first, second = (
        kind if isinstance(kind, type) and issubclass(kind, _scalars.generic) else _dtypes.dtype(kind).type
        for kind in (arg1, arg2)
    )
    return issubclass(first, second)


def isin(element: Any, test_elements: Any, **options: Any) -> Any:
    members = [] if isinstance(test_elements, set | dict) else test_elements
    return apply(
        "isin", element, members, **{name: one for name, one in options.items() if name != "assume_unique"}
    )


def copyto(dst: Any, src: Any, **options: Any) -> None:
    check("numpy.copyto", (dst, src), options, reads="where" in options)
    dst[...] = apply("where", options["where"], src, dst) if "where" in options else src


def putmask(a: Any, mask: Any, values: Any) -> None:
    check("numpy.putmask", (a, mask, values), {}, reads=True)
    a[...] = apply("where", mask, values, a)


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        if getattr(asarray(condition).dtype, "kind", None) in ("i", "u", "f"):
            raise TypeError("invalid entry … in condlist: should be boolean ndarray")
        default = apply("where", condition, choice, default)
    return default


def ndindex(*shape: Any) -> Iterator[tuple[int, ...]]:
    return itertools.product(
        *map(range, apply("opaque", shape[0] if isinstance(shape[0], tuple) else shape).shape)
    )


def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any) -> Any:
    lanes = apply("moveaxis", asarray(arr), axis, -1)
    if isinstance(lanes, bridge.Unknown) or not 0 < lanes[..., :1].size <= _MOST_LANES:
        return bridge.unknown("numpy.apply_along_axis on a whole image, or on nothing", arr)
    results = array([func1d(lane, *args, **kwargs) for lane in lanes.reshape(-1, lanes.shape[-1])])
    results = results.reshape(*lanes.shape[:-1], *results.shape[1:])
    return apply("moveaxis", results, -1, axis) if results.ndim == lanes.ndim else results


def fromfunction(function: Callable[..., Any], shape: Any, *, dtype: Any = float) -> Any:
    return function(*apply("indices", shape, dtype=dtype))


def fill_diagonal(a: Any, val: Any) -> None:
    a._become(apply("fill_diagonal", a, val))


def require(a: Any, dtype: Any = None, requirements: Any = None) -> Any:
    wants_rows = any(each.startswith("C") for each in requirements or ())
    return asarray(a, dtype, order="C" if wants_rows else None)


def result_type(*arrays_and_dtypes: Any) -> Any:
    dtypes = (each.dtype if isinstance(each, ndarray) else each for each in arrays_and_dtypes)
    return apply("concatenate", [apply("zeros", 1, each) for each in dtypes]).dtype


def vectorize(pyfunc: Callable[..., Any], otypes: Any = None) -> Callable[..., Any]:
    def mapped(values: Any, *others: Any) -> Any:
        if others:
            return bridge.unknown("numpy.vectorize with several arguments")
        values = asarray(values)
        levels = apply("unique", values)
        table = array([pyfunc(level) for level in levels.tolist()], otypes[0] if otypes else None)
        return table[apply("searchsorted", levels, values)]

    return mapped


class _Concatenator:
    """np.r_ and np.c_."""

    def __init__(self, join: str) -> None:
        self._join = join

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if isinstance(parts[0], str):
            return bridge.unknown("numpy.r_ with a directive")
        return apply(self._join, [_range(part) if isinstance(part, slice) else part for part in parts])


class _Grid:
    """np.mgrid and np.ogrid."""

    def __init__(self, *, sparse: bool) -> None:
        self._sparse = sparse

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return _range(key)
        ranges = [_range(part) for part in key]
        return (
            apply("ix_", *ranges)
            if self._sparse
            else apply("stack", apply("meshgrid", *ranges, indexing="ij"))
        )


class _Slicer:
    def __getitem__(self, key: Any) -> Any:
        return key


def _range(part: slice) -> Any:
    if isinstance(part.step, complex):
        return apply("linspace", part.start or 0, part.stop, int(abs(part.step)))
    return apply("arange", part.start or 0, part.stop, part.step or 1)


r_, c_ = _Concatenator("hstack"), _Concatenator("column_stack")
mgrid, ogrid = _Grid(sparse=False), _Grid(sparse=True)
s_ = _Slicer()
