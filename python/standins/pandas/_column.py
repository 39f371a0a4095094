"""A column's cells, which are plain Python values, and its dtype."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from batchlens import bridge
from batchlens.modelled import NotModelled, known

from .errors import IntCastingNaNError

NAN = math.nan
INTEGERS = frozenset(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
FLOATS = frozenset(("float16", "float32", "float64"))
NUMERIC = INTEGERS | FLOATS | {"bool"}
_PLAIN = frozenset((int, float, bool, str, type(None)))
_ALIASES = {
    "int": "int64",
    "float": "float64",
    "bool_": "bool",
    "O": "object",
    "string": "str",
    "str_": "str",
}


class DType:
    """Equal to the names and types that spell it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kind = name[0] if name in NUMERIC else "O"

    def __eq__(self, other: object) -> bool:
        return self.name == dtype_name(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name


def dtype_name(dtype: Any) -> str:
    name = dtype if isinstance(dtype, str) else getattr(dtype, "__name__", None) or str(dtype)
    return _ALIASES.get(name, name) if isinstance(name, str) else "unknown"


def is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it holds."""
    return value.item() if type(value) not in _PLAIN and isinstance(value, np.generic) else value


def is_listlike(value: Any) -> bool:
    if type(value) in _PLAIN or isinstance(value, (str, bytes, bridge.Unknown, np.generic)):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0


def to_list(values: Any) -> list[Any]:
    if hasattr(known(values), "tolist"):
        return list(known(values.tolist()))
    return [plain(value) for value in values]


def listed(value: Any) -> list[Any]:
    """One label or several, as a list."""
    return to_list(value) if is_listlike(value) else [plain(known(value))]


def hashable(cell: Any) -> Any:
    """A key under which all missing cells meet."""
    return NAN if is_missing(cell) else cell


class Column:
    """Columns are shared between frames until one is written to, as in pandas 3."""

    __slots__ = ("_array", "categories", "cells", "dtype", "is_shared")

    def __init__(self, cells: list[Any], dtype: str, categories: list[Any] | None = None) -> None:
        self.cells = cells
        self.dtype = dtype
        self.categories = categories
        self.is_shared = True
        self._array: Any = None

    @staticmethod
    def infer(cells: list[Any]) -> Column:
        types = set(map(type, cells))
        if not types <= _PLAIN:
            cells = [plain(cell) for cell in cells]
            types = set(map(type, cells))
        if any(issubclass(kind, bridge.Unknown) for kind in types):
            return Column(cells, "unknown")
        if types in ({int}, {bool}, {float}, {str}):
            return Column(cells, dtype_name(types.pop()))
        if types & {int, float} and types <= {int, float, type(None)}:
            return Column([NAN if cell is None else float(cell) for cell in cells], "float64")
        if str in types and all(type(cell) is str or is_missing(cell) for cell in cells):
            return Column([hashable(cell) for cell in cells], "str")
        return Column(cells, "object")

    @staticmethod
    def of(values: Any) -> Column:
        """From a list, an array, an Index or a Series."""
        if isinstance(values, Column):
            return values
        if isinstance(getattr(known(values), "_column", None), Column):
            column: Column = values._column
            column.is_shared = True
            return column
        if not isinstance(values, np.ndarray):
            return Column.infer(list(values))
        cells = values.tolist()
        if isinstance(cells, bridge.Unknown):
            return Column([cells] * len(values), "unknown")
        dtype = dtype_name(values.dtype)
        return Column(cells, dtype) if dtype in NUMERIC and values.ndim == 1 else Column.infer(cells)

    @staticmethod
    def joined(columns: list[Column]) -> Column:
        cells = [cell for column in columns for cell in column.cells]
        dtypes = {column.dtype for column in columns if column.cells}
        if len(dtypes) == 1 and "category" not in dtypes:
            return Column(cells, dtypes.pop())
        return Column.infer(cells)

    def known_cells(self) -> list[Any]:
        if self.dtype == "unknown":
            raise NotModelled("a column of unknown values")
        return self.cells

    def present(self) -> list[Any]:
        return [cell for cell in self.known_cells() if not is_missing(cell)]

    def scalar(self, position: int) -> Any:
        """A cell as pandas hands it out: a NumPy scalar from a numeric column."""
        cell = self.cells[position]
        return boxed(cell, self.dtype) if self.dtype in NUMERIC else cell

    def take(self, positions: Iterable[int]) -> Column:
        return Column([self.cells[position] for position in positions], self.dtype, self.categories)

    def take_or_missing(self, positions: list[int | None]) -> Column:
        cells = [NAN if position is None else self.cells[position] for position in positions]
        return self.like(cells) if None in positions else Column(cells, self.dtype, self.categories)

    def like(self, cells: list[Any]) -> Column:
        """These cells under this column's dtype, if they fit it."""
        inferred = Column.infer(cells)
        if self.dtype == "object" and inferred.dtype != "unknown":
            return Column(cells, "object")
        if self.dtype in FLOATS and inferred.dtype in ("int64", "float64"):
            return Column([float(cell) for cell in inferred.cells], self.dtype)
        if not cells or (self.dtype in INTEGERS and inferred.dtype == "int64"):
            return Column(inferred.cells, self.dtype)
        return inferred

    def written(self, positions: list[int], cells: list[Any]) -> Column:
        """This column, or a copy if it is shared, with some cells replaced."""
        target = Column(self.cells.copy(), self.dtype, self.categories) if self.is_shared else self
        new = self.like(cells)
        keeps_dtype = new.dtype == self.dtype or (self.dtype == "str" and all(map(is_missing, cells)))
        for position, cell in zip(positions, new.cells, strict=True):
            target.cells[position] = cell
        target = target if keeps_dtype else self.like(target.cells)
        target.is_shared, target._array = False, None
        return target

    def array(self) -> Any:
        if self._array is None:
            self._array = to_array(self.cells, self.dtype)
        return self._array

    def astype(self, dtype: Any) -> Column:
        name = dtype_name(dtype)
        if self.dtype in (name, "unknown"):
            return self
        if name == "category":
            return Column(self.cells, name, sorted(set(self.present())))
        if name == "object":
            return Column(self.cells, name)
        if name == "str":
            return Column([NAN if is_missing(cell) else str(cell) for cell in self.cells], name)
        if name not in NUMERIC:
            raise NotModelled(f"the dtype {name}")
        if name in INTEGERS and self.dtype in FLOATS and not all(map(math.isfinite, self.cells)):
            raise IntCastingNaNError(
                "Cannot convert non-finite values (NA or inf) to integer. Replace or remove non-finite "
                "values or cast to an integer type that supports these values (e.g. 'Int64')"
            )
        if name in INTEGERS and self.dtype == "str" and any(map(is_missing, self.cells)):
            raise ValueError("cannot convert float NaN to integer")
        convert = int if name in INTEGERS else float if name in FLOATS else bool
        try:
            cells = [convert(hashable(cell)) for cell in self.cells]
        except (TypeError, ValueError) as error:
            raise error from None
        return Column(_wrapped(cells, name) if name in INTEGERS else cells, name)


def _wrapped(cells: list[Any], dtype: str) -> list[Any]:
    """Integers as a narrow dtype holds them."""
    span = 2 ** int(dtype.lstrip("uint"))
    lowest = 0 if dtype.startswith("u") else -span // 2
    return [(cell - lowest) % span + lowest for cell in cells]


def boxed(cell: Any, dtype: str) -> Any:
    return getattr(np, "bool_" if dtype == "bool" else dtype)(cell)


def to_array(cells: list[Any], dtype: str) -> Any:
    if dtype == "unknown":
        return bridge.unknown("the values of a pandas column that holds unknown cells")
    if dtype in NUMERIC:
        return np.array(cells, dtype=dtype)
    if cells and isinstance(cells[0], (list, tuple, Mapping, np.ndarray)):
        # NumPy would otherwise take the cells for a further axis.
        array = np.array([None] * len(cells), dtype=object)
        for position, cell in enumerate(cells):
            array[position] = cell
        return array
    return np.array(cells, dtype=object)


def common_dtype(columns: list[Column]) -> str:
    """The dtype of a row across these columns."""
    dtypes = {column.dtype for column in columns}
    if "unknown" in dtypes:
        return "unknown"
    if len(dtypes) == 1 and "category" not in dtypes:
        return dtypes.pop()
    if dtypes and dtypes <= INTEGERS:
        return "int64"
    return "float64" if dtypes and dtypes <= INTEGERS | FLOATS else "object"


def sort_order(keys: list[list[Any]], ascending: list[bool]) -> list[int]:
    """Positions sorted by each key in turn, stably, with missing cells last."""
    order = list(range(len(keys[0])))
    for cells, ascends in reversed(list(zip(keys, ascending, strict=True))):
        present = [position for position in order if not is_missing(cells[position])]
        present.sort(key=cells.__getitem__, reverse=not ascends)
        order = present + [position for position in order if is_missing(cells[position])]
    return order


def key_rows(columns: list[Column]) -> list[tuple[Any, ...]]:
    """Each row's cells, as a key."""
    return list(zip(*(map(hashable, column.known_cells()) for column in columns), strict=True))
