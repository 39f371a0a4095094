"""Arithmetic and comparisons, cell by cell."""

import math
import operator
from collections.abc import Callable
from typing import Any

from batchlens import bridge
from numpy.exceptions import UFuncTypeError

from ._column import NAN, NUMERIC, Column, is_missing

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")


def operate(name: str, left: Any, right: Any) -> Column:
    """Each side is a Column or a scalar, and at least one is a Column."""
    length = len((left if isinstance(left, Column) else right).cells)
    sides = [side.cells if isinstance(side, Column) else [side] * length for side in (left, right)]
    kinds = [_kind(left), _kind(right)]
    if "unknown" in kinds:
        return Column([bridge.unknown("arithmetic on unknown pandas cells", left, right)] * length, "unknown")
    if "str" in kinds and NUMERIC.intersection(kinds):
        _refuse_text_with_numbers(name, left, right)
    function = getattr(operator, f"__{name}__")
    if name in COMPARISONS:
        pairs = zip(*sides, strict=True)
        return Column(
            [name == "ne" if is_missing(a) or is_missing(b) else function(a, b) for a, b in pairs], "bool"
        )
    result = [_arithmetic(function, a, b) for a, b in zip(*sides, strict=True)]
    if (
        isinstance(left, Column)
        and not isinstance(right, Column)
        and left.dtype != "object"
        and name != "truediv"
    ):
        return left.like(result)
    return Column.infer(result)


def _arithmetic(function: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if is_missing(left) or is_missing(right):
        return NAN
    try:
        return function(left, right)
    except ZeroDivisionError:
        return NAN if left == 0 or function is operator.mod else math.copysign(math.inf, left)


def _kind(side: Any) -> str:
    return side.dtype if isinstance(side, Column) else Column.infer([side]).dtype


def _refuse_text_with_numbers(name: str, left: Any, right: Any) -> None:
    column, other = (left, right) if isinstance(left, Column) else (right, left)
    if isinstance(other, Column):
        if name == "add" and column.dtype == "str":
            raise TypeError(f"operation 'add' not supported for dtype 'str' with dtype '{other.dtype}'")
    elif is_missing(other):
        return
    elif name in COMPARISONS[2:]:
        raise TypeError(f"Invalid comparison between dtype={column.dtype} and {type(other).__name__}")
    elif name == "add" and column.dtype == "str":
        verb = "add" if column is left else "radd"
        raise TypeError(f"operation '{verb}' not supported for dtype 'str' with object of type {type(other)}")
    elif name == "add":
        a, b = (side.dtype if side is column else f"<U{len(side)}" for side in (left, right))
        raise UFuncTypeError(
            f"ufunc 'add' did not contain a loop with signature matching types "
            f"(dtype('{a}'), dtype('{b}')) -> None"
        )
