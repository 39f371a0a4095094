"""A column to one value, by the name that `agg` takes."""

import statistics
from collections.abc import Callable
from typing import Any

from batchlens.modelled import NotModelled

from ._column import NAN, NUMERIC, Column, boxed, dtype_name

Cells = list[Any]


def _or_nan(function: Callable[[Cells], Any], fewest: int = 1) -> Callable[[Cells], Any]:
    return lambda cells: function(cells) if len(cells) >= fewest else NAN


def _sum(cells: Cells) -> Any:
    return sum(cells[1:], cells[0]) if cells and not isinstance(cells[0], (int, float)) else sum(cells)


REDUCTIONS: dict[str, Callable[[Cells], Any]] = {
    "sum": _sum,
    "min": _or_nan(min),
    "max": _or_nan(max),
    "mean": _or_nan(statistics.fmean),
    "median": _or_nan(lambda cells: float(statistics.median(cells))),
    "std": _or_nan(lambda cells: statistics.stdev(map(float, cells)), fewest=2),
    "var": _or_nan(lambda cells: statistics.variance(map(float, cells)), fewest=2),
    "any": any,
    "all": all,
    "count": len,
    "nunique": lambda cells: len(set(cells)),
    "first": _or_nan(lambda cells: cells[0]),
    "last": _or_nan(lambda cells: cells[-1]),
}
_NEED_NUMBERS = ("mean", "median", "std", "var")


def reduce(column: Column, name: str) -> Any:
    """A plain Python value. Missing cells are skipped."""
    if name == "size":
        return len(column.cells)
    if name not in REDUCTIONS or (name in _NEED_NUMBERS and column.dtype not in NUMERIC):
        raise NotModelled(f"{name!r} of {column.dtype} values")
    return REDUCTIONS[name](column.present())


def as_scalar(value: Any) -> Any:
    return boxed(value, dtype_name(type(value))) if type(value) in (int, float, bool) else value
