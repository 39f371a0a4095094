"""pandas 3 in plain Python. Tables hold their real cells, since these decide which files are read."""

import types
from typing import Any

from batchlens import bridge
from batchlens.modelled import modelled

from . import _groupby as _groupby
from . import errors
from ._binning import cut, qcut
from ._column import NAN, NUMERIC, Column, is_listlike, is_missing, plain
from ._combine import concat, get_dummies, merge
from ._frame import DataFrame
from ._index import Index, RangeIndex
from ._labelled import Labelled
from ._reading import read_csv, read_json, read_table
from ._series import Categorical, Series

__all__ = [
    "Categorical",
    "DataFrame",
    "Index",
    "RangeIndex",
    "Series",
    "concat",
    "cut",
    "errors",
    "get_dummies",
    "merge",
    "qcut",
    "read_csv",
    "read_json",
    "read_table",
]

NA = NAN
options = types.SimpleNamespace(
    **{group: types.SimpleNamespace() for group in ("display", "mode", "plotting", "future")}
)


def set_option(*args: Any, **kwargs: Any) -> None:
    """Options change how tables print, which nothing here depends on."""


reset_option = set_option


@modelled
def isna(obj: Any) -> Any:
    if isinstance(obj, (Labelled, bridge.Unknown)):
        return obj.isna()
    return (
        Series(obj).isna().values
        if is_listlike(obj) and not isinstance(obj, (dict, tuple))
        else is_missing(plain(obj))
    )


@modelled
def notna(obj: Any) -> Any:
    missing = isna(obj)
    return not missing if isinstance(missing, bool) else ~missing


isnull = isna
notnull = notna


@modelled
def unique(values: Any) -> Any:
    return Series(values).unique()


@modelled
def factorize(values: Any, sort: bool = False) -> Any:
    codes, uniques = Series(values).factorize(sort)
    return codes, uniques if isinstance(values, (Series, Index)) else uniques.values


@modelled
def to_numeric(arg: Any, errors: str = "raise") -> Any:
    if not isinstance(arg, Series):
        numbers = to_numeric(Series(arg), errors) if not isinstance(arg, bridge.Unknown) else arg
        return numbers.values if is_listlike(arg) else numbers.iloc[0]
    if arg._column.dtype in NUMERIC:
        return arg
    cells = [_number(cell, position, errors) for position, cell in enumerate(arg._column.known_cells())]
    return arg._with(Column.infer(cells))


def _number(cell: Any, position: int, errors: str) -> Any:
    if not isinstance(cell, str):
        return cell
    try:
        return int(cell) if cell.strip().lstrip("+-").isdigit() else float(cell or "nan")
    except ValueError:
        if errors == "coerce":
            return NAN
        raise ValueError(f"Unable to parse string {cell!r} at position {position}") from None
