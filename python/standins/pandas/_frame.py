"""The DataFrame's verbs."""

import sys
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from batchlens import bridge
from batchlens.modelled import NotModelled, known, modelled_methods

from ._column import (
    FLOATS,
    INTEGERS,
    Column,
    DType,
    dtype_name,
    is_listlike,
    is_missing,
    listed,
    sort_order,
    to_list,
)
from ._combine import concat, merge
from ._grid import Grid
from ._index import Index, numbered
from ._labelled import is_across
from ._query import evaluate
from ._series import Series, column_for, exploded, renamed
from ._shaped import Shaped


@modelled_methods
class DataFrame(Grid):
    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._columns)

    @property
    def dtypes(self) -> Series:
        return Series([DType(column.dtype) for column in self._columns], index=self._header)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._header and not bridge.names.class_has("pandas", "DataFrame", name):
            return self[name]
        if name in _REMOVED:
            release, instead, function = _REMOVED[name]
            error = AttributeError(f"'DataFrame' object has no attribute '{name}'")
            bridge.removed(f"DataFrame.{name}", release, instead, raises=error)
            return function(self)
        return self._lacking("DataFrame", name, self._header)

    def __repr__(self) -> str:
        rows = zip(self._index[:10], *(column.cells for column in self._columns), strict=False)
        return "\n".join("  ".join(map(str, row)) for row in (("", *self._header), *rows))

    def __reduce__(self) -> tuple[Any, ...]:
        return DataFrame._of, (self._columns, self._header, self._index, None)

    @classmethod
    def from_dict(
        cls, data: Mapping[Any, Any], orient: str = "columns", dtype: Any = None, columns: Any = None
    ) -> Any:
        if orient == "index":
            return cls(list(data.values()), index=list(data), columns=columns, dtype=dtype)
        return cls(data, dtype=dtype)

    @classmethod
    def from_records(cls, data: Any, index: Any = None, columns: Any = None) -> Any:
        table = cls(data, columns=columns)
        return table if index is None else table.set_index(index)

    def transpose(self) -> Self:
        return self._of([row._column for row in self._rows()], self._index, self._header, self._source)

    T = property(transpose)

    def keys(self) -> Index:
        return self._header

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if all(name in self for name in listed(key)) else default

    def items(self) -> Iterator[tuple[Any, Series]]:
        return ((name, self._series(position)) for position, name in enumerate(self._header))

    def iterrows(self) -> Iterator[tuple[Any, Series]]:
        return ((row.name, row) for row in self._rows())

    def itertuples(self, index: bool = True, name: str | None = "Pandas") -> Iterator[tuple[Any, ...]]:
        self._note_read()
        fields = ["Index"] * index + [str(label) for label in self._header]
        rows = zip(*[self._index] * index, *(column.cells for column in self._columns), strict=True)
        return rows if name is None else map(namedtuple(name, fields, rename=True)._make, rows)  # type: ignore[attr-defined]

    def to_dict(self, orient: str = "dict") -> Any:
        if orient in ("records", "index"):
            records = [
                dict(zip(self._header, row, strict=True)) for row in self.itertuples(index=False, name=None)
            ]
            return records if orient == "records" else dict(zip(self._index, records, strict=True))
        if orient not in ("dict", "list"):
            raise NotModelled(f"orient={orient!r}")
        return {
            name: series.to_dict() if orient == "dict" else series.tolist() for name, series in self.items()
        }

    def squeeze(self, axis: Any = None) -> Any:
        rows = 0 if len(self) == 1 and not is_across(axis) else slice(None)
        return self.iloc[rows, 0 if len(self._columns) == 1 and axis not in (0, "index") else slice(None)]

    def assign(self, **columns: Any) -> Self:
        table = self.copy()
        for name, value in columns.items():
            table[name] = value(table) if callable(value) and not isinstance(value, bridge.Unknown) else value
        return table

    def insert(self, loc: int, column: Any, value: Any) -> None:
        if column in self:
            raise ValueError(f"cannot insert {column}, already exists")
        self[column] = value
        order = list(range(len(self._columns) - 1))
        order.insert(loc, len(order))
        self._become(self._take_columns(order))

    def pop(self, item: Any) -> Any:
        series = self[item]
        del self[item]
        return series

    def rename(self, mapper: Any = None, *, index: Any = None, columns: Any = None, axis: Any = 0) -> Self:
        if mapper is not None:
            index, columns = (None, mapper) if is_across(axis) else (mapper, None)
        header = self._header if columns is None else renamed(self._header, columns)
        labels = self._index if index is None else renamed(self._index, index)
        return self._of(list(self._columns), header, labels, self._source)

    def drop(
        self,
        labels: Any = None,
        axis: Any = 0,
        *,
        index: Any = None,
        columns: Any = None,
        errors: str = "raise",
    ) -> Self:
        if labels is not None:
            index, columns = (None, labels) if is_across(axis) else (labels, None)
        table = self if index is None else self._take(self._index._without(index, errors))
        return table if columns is None else table._take_columns(self._header._without(columns, errors))

    def dropna(
        self, axis: Any = 0, how: str = "any", *, subset: Any = None, ignore_index: bool = False
    ) -> Self:
        spoils = all if how == "all" else any
        columns = [column.known_cells() for column in self._subset(subset)]
        lines = columns if is_across(axis) else zip(*columns, strict=True)
        kept = [at for at, line in enumerate(lines) if not spoils(map(is_missing, line))]
        return self._take_columns(kept) if is_across(axis) else self._take(kept)._renumbered(ignore_index)

    def filter(self, items: Any = None, like: str | None = None, regex: str | None = None) -> Any:
        if items is not None:
            return self[[name for name in to_list(items) if name in self]]
        return self.loc[:, self._header.astype(str).str.contains(like or regex, regex=like is None)]

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Self:
        def dtypes(wanted: Any) -> set[str]:
            names = {
                dtype_name(dtype) for dtype in (wanted if isinstance(wanted, (list, tuple)) else [wanted])
            }
            return (
                names
                | (INTEGERS | FLOATS if "number" in names else set())
                | ({"str"} if "object" in names else set())
            )

        present = [column.dtype for column in self._columns]
        allowed = (set(present) if include is None else dtypes(include)) - dtypes(exclude)
        return self._take_columns([at for at, dtype in enumerate(present) if dtype in allowed])

    def reset_index(self, *, drop: bool = False, names: Any = None) -> Self:
        if drop:
            return self.copy()._renumbered()
        levels = self._index.names if names is None else listed(names)
        is_first = len(levels) == 1 and "index" not in self
        levels = [
            name if name is not None else "index" if is_first else f"level_{at}"
            for at, name in enumerate(levels)
        ]
        for name in reversed(levels):
            if name in self:
                raise ValueError(f"cannot insert {name}, already exists")
        columns = [*self._index._levels(), *self._columns]
        return self._of(columns, Index([*levels, *self._header]), numbered(len(self)), self._source)

    def set_index(self, keys: Any, *, drop: bool = True) -> Self:
        if is_listlike(keys) and not isinstance(keys, list):
            return self._of(
                list(self._columns), self._header, Index(keys, name=getattr(keys, "name", None)), self._source
            )
        names = listed(keys)
        absent = [name for name in names if name not in self]
        if absent:
            raise KeyError(f"None of {absent} are in the columns")
        table = self.drop(columns=names) if drop else self.copy()
        table._index = Index._of_levels([self._named(name) for name in names], names)
        return table

    def reindex(self, index: Any = None, *, columns: Any = None) -> Any:
        labels = self._index if index is None else Index(index)
        names = self._header if columns is None else to_list(columns)
        return DataFrame(dict(self.items()), index=labels, columns=names)

    def sort_values(
        self, by: Any, *, ascending: Any = True, kind: str = "quicksort", ignore_index: bool = False
    ) -> Self:
        keys = [self._named(name).known_cells() for name in listed(by)]
        directions = to_list(ascending) if is_listlike(ascending) else [ascending] * len(keys)
        return self._take(sort_order(keys, directions))._renumbered(ignore_index)

    def nlargest(self, n: int, columns: Any) -> Self:
        return self.sort_values(columns, ascending=False).head(n)

    def nsmallest(self, n: int, columns: Any) -> Self:
        return self.sort_values(columns).head(n)

    def idxmax(self, axis: Any = 0) -> Any:
        return self.apply(Series.idxmax, axis=axis)

    def idxmin(self, axis: Any = 0) -> Any:
        return self.apply(Series.idxmin, axis=axis)

    def value_counts(self, subset: Any = None) -> Any:
        sizes = self.groupby(list(self._header) if subset is None else subset, sort=False).size()
        return sizes.rename("count").sort_values(ascending=False)

    def apply(
        self,
        func: Any,
        axis: Any = 0,
        *,
        result_type: str | None = None,
        args: tuple[Any, ...] = (),
        **kwargs: Any,
    ) -> Any:
        if not callable(func) or result_type not in (None, "expand", "reduce"):
            raise NotModelled("these arguments")
        across = is_across(axis)
        lines = self._rows() if across else (series for _, series in self.items())
        results = [func(line, *args, **kwargs) for line in lines]
        labels = self._index if across else self._header
        if not results or not (isinstance(results[0], Series) or result_type == "expand"):
            return Series._of(Column.infer(results), labels, None, self._source)
        table = (
            DataFrame(results, index=labels) if across else DataFrame(dict(zip(labels, results, strict=True)))
        )
        table._source = self._source
        return table

    # What `tqdm.pandas()` adds.
    progress_apply = apply

    def map(self, func: Callable[[Any], Any]) -> Self:
        return self._map_columns(lambda column: Column.infer([func(cell) for cell in column.cells]))

    def explode(self, column: Any, ignore_index: bool = False) -> Self:
        if is_listlike(column):
            raise NotModelled("several columns")
        positions, cells = exploded(self._named(column))
        table = self._take(positions)
        table[column] = column_for(table._index, cells)
        return table._renumbered(ignore_index)

    def query(
        self, expr: str, *, engine: str | None = None, local_dict: Mapping[str, Any] | None = None
    ) -> Any:
        # One frame up is `modelled`; two is the user's.
        caller = sys._getframe(2)
        return self[
            evaluate(self, known(expr), {**caller.f_globals, **caller.f_locals, **(local_dict or {})})
        ]

    merge = merge

    def join(
        self, other: Any, on: Any = None, how: str = "left", lsuffix: str = "", rsuffix: str = ""
    ) -> Any:
        return self.merge(
            other, how, left_on=on, left_index=on is None, right_index=True, suffixes=(lsuffix, rsuffix)
        )


def _append(table: DataFrame) -> Callable[..., Any]:
    def append(other: Any, ignore_index: bool = False, **_: Any) -> Any:
        others = other if isinstance(other, list) else [other]
        tables = [DataFrame([rows]) if isinstance(rows, (Mapping, Series)) else rows for rows in others]
        return concat([table, *tables], ignore_index=ignore_index)

    return append


_REMOVED: dict[str, tuple[str, str, Callable[[DataFrame], Any]]] = {
    "append": ("pandas 2.0", "pd.concat", _append),
    "iteritems": ("pandas 2.0", "items", lambda table: table.items),
    "applymap": ("pandas 3.0", "map", lambda table: table.map),
    "as_matrix": ("pandas 1.0", "to_numpy", lambda table: table.to_numpy),
    "ix": ("pandas 1.0", "loc or iloc", lambda table: bridge.unknown("pandas.DataFrame.ix")),
}


Shaped._frame_class = DataFrame
