"""A DataFrame's storage: how it is built, read and written. Its verbs are in `_frame`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
from batchlens import bridge
from batchlens.modelled import NotModelled, known, modelled_methods

from ._column import (
    NAN,
    NUMERIC,
    Column,
    common_dtype,
    is_listlike,
    key_rows,
    listed,
    plain,
    to_list,
)
from ._index import Index, joined_labels, numbered
from ._indexing import Selection, by_label, masked
from ._labelled import Labelled, is_across, relabelled
from ._reductions import reduce
from ._series import Series, column_for

Parts = tuple[list[Column], Index, Index]


def _from_columns(data: Mapping[Any, Any], index: Any, names: Any) -> Parts:
    names = list(data) if names is None else to_list(names)
    values = [data.get(name, NAN) for name in names]
    values = [Series(value) if isinstance(value, Mapping) else value for value in values]
    values = [
        Column.of(value) if is_listlike(value) and not isinstance(value, Series) else value
        for value in values
    ]
    labelled = [value._index for value in values if isinstance(value, Series)]
    lengths = {len(value.cells) for value in values if isinstance(value, Column)}
    if len(lengths) > 1:
        raise ValueError("All arrays must be of the same length")
    if index is None and labelled:
        index = joined_labels(labelled, "outer")
    elif index is None and values and not lengths:
        for value in values:
            known(value)
        raise ValueError("If using all scalar values, you must pass an index")
    index = numbered(max(lengths, default=0)) if index is None else Index(index)
    return [column_for(index, value) for value in values], Index(names), index


def _from_rows(data: Any, index: Any, names: Any) -> Parts:
    rows = [known(row) for row in to_list(data)]
    if rows and isinstance(rows[0], Series) and index is None and all(row.name is not None for row in rows):
        index = [row.name for row in rows]
    if rows and isinstance(rows[0], (Mapping, Series)):
        records = [dict(row.items()) for row in rows]
        names = (
            list(dict.fromkeys(key for record in records for key in record))
            if names is None
            else to_list(names)
        )
        rows = [[record.get(name, NAN) for name in names] for record in records]
    elif rows and names is None and hasattr(rows[0], "_fields"):
        names = rows[0]._fields
    rows = [to_list(row) if is_listlike(row) else [row] for row in rows]
    width = max(map(len, rows), default=0)
    header = numbered(width) if names is None else Index(names)
    if rows and len(header) != width:
        raise ValueError(f"{len(header)} columns passed, passed data had {width} columns")
    index = numbered(len(rows)) if index is None else Index(index)
    cells = [
        [row[at] if at < len(row) else None for row in rows] if rows else NAN for at in range(len(header))
    ]
    return [column_for(index, column) for column in cells], header, index


@modelled_methods
class Grid(Labelled):
    ndim = 2
    _columns: list[Column]
    _header: Index
    _values: Any = None

    def __new__(
        cls, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None, copy: Any = None
    ) -> Any:
        try:
            if isinstance(known(data), Series):
                data = data.to_frame(None if columns is None else to_list(columns)[0])
            if isinstance(data, Grid):
                table = data.copy() if columns is None else data[to_list(columns)]
            else:
                build: Callable[..., Parts] = _from_columns if isinstance(data, Mapping) else _from_rows
                table = cls._of(*build([] if data is None else data, known(index), known(columns)), None)
            return table if dtype is None else table.astype(dtype)
        except NotModelled as gap:
            return bridge.unknown(f"pandas.DataFrame with {gap}", data)

    @classmethod
    def _of(cls, columns: list[Column], header: Index, index: Index, source: Any) -> Self:
        table = object.__new__(cls)
        for column in columns:
            column.is_shared = True
        vars(table).update(_columns=columns, _header=header, _index=index, _source=source, _values=None)
        return table

    def _take(self, positions: Iterable[int]) -> Self:
        positions = list(positions)
        columns = [column.take(positions) for column in self._columns]
        return self._of(columns, self._header, self._index._take(positions), self._source)

    def _take_columns(self, positions: list[int]) -> Self:
        columns = [self._columns[position] for position in positions]
        return self._of(columns, self._header._take(positions), self._index, self._source)

    def _map_columns(self, change: Callable[[Column], Column]) -> Self:
        return self._of([change(column) for column in self._columns], self._header, self._index, self._source)

    def _by_column(self, argument: Any, change: Callable[[Column, Any], Column]) -> Self:
        if not isinstance(argument, (Mapping, Series)):
            return super()._by_column(argument, change)
        named = zip(self._header, self._columns, strict=True)
        columns = [change(column, argument[name]) if name in argument else column for name, column in named]
        return self._of(columns, self._header, self._index, self._source)

    def _named(self, name: Any) -> Column:
        """A column or, failing that, a level of the index."""
        if name not in self._header and name is not None and name in self._index.names:
            return self._index.get_level_values(name)._column
        return self._columns[known(self._header.get_loc(known(name)))]

    def _subset(self, subset: Any) -> list[Column]:
        if subset is None:
            return self._columns
        absent = [name for name in listed(subset) if name not in self._header]
        if absent:
            raise KeyError(absent)
        return [self._named(name) for name in listed(subset)]

    def _keys(self, subset: Any) -> list[Any]:
        return key_rows(self._subset(subset))

    def _operand(self, other: Any) -> Any:
        if isinstance(other, Series) and other._index.equals(self._header):
            return other.to_dict()
        if is_listlike(other):
            raise NotModelled("a table or list as the other operand")
        return plain(other)

    def _reduce(self, name: str, axis: Any, numeric_only: bool) -> Any:
        numeric = [
            at for at, column in enumerate(self._columns) if column.dtype in NUMERIC or not numeric_only
        ]
        table = self._take_columns(numeric)
        if axis is None:
            raise NotModelled("axis=None")
        if is_across(axis):
            return Series([reduce(row._column, name) for row in table._rows()], index=table._index)
        return Series([reduce(column, name) for column in table._columns], index=table._header)

    def _series(self, position: int) -> Series:
        return Series._of(self._columns[position], self._index, self._header._labels[position], self._source)

    def _row(self, position: int, boxes_numbers: bool = True) -> Series:
        """`iloc` hands out NumPy scalars where `iterrows` and `apply` hand out Python's numbers."""
        self._note_read()
        dtype = common_dtype(self._columns)
        if dtype not in NUMERIC and boxes_numbers:
            cells = [column.scalar(position) for column in self._columns]
        else:
            cells = [column.cells[position] for column in self._columns]
        row = Column([float(cell) for cell in cells] if dtype == "float64" else cells, dtype)
        return Series._of(row, self._header, self._index._labels[position], self._source)

    def _rows(self) -> Iterator[Series]:
        return (self._row(position, boxes_numbers=False) for position in range(len(self)))

    def _get(self, rows: Selection, columns: Selection | None) -> Any:
        if isinstance(columns, int):
            return self._series(columns)._get(rows, None)
        table = self if columns is None else self._take_columns(columns)
        return table._row(rows) if isinstance(rows, int) else table._take(rows)

    def _set(self, rows: Selection, columns: Selection | None, value: Any) -> None:
        across = list(range(len(self._columns))) if columns is None else listed(columns)
        if isinstance(columns, int):
            values = [value]
        elif isinstance(rows, int):
            values = column_for(self._header._take(across), value).cells
        else:
            values = _spread(value, len(across))
        for position, new in zip(across, values, strict=True):
            cells = [new] if isinstance(rows, int) else column_for(self._index._take(rows), new).cells
            self._columns[position] = self._columns[position].written(listed(rows), cells)
        self._values = None

    def _make_room(self, label: Any, names: Any, value: Any) -> None:
        """`loc` adds the row and the columns that it is asked to write."""
        is_whole_row = isinstance(names, slice)
        is_whole_column = isinstance(label, slice) and label == slice(None)
        for name in () if is_whole_row else listed(names):
            if not isinstance(name, bool) and name not in self._header:
                self._store(name, value if is_whole_column and not is_listlike(names) else NAN)
        if isinstance(label, (str, int)) and not self._index._find(label):
            fillers = column_for(self._header, value if is_whole_row else NAN).cells
            if is_whole_row and isinstance(value, (list, tuple)):
                fillers = list(value)
            pairs = zip(self._columns, fillers, strict=True)
            self._columns = [Column.joined([column, Column.infer([cell])]) for column, cell in pairs]
            self._index = Index([*self._index, label], name=self._index.name)

    def _store(self, name: Any, value: Any) -> None:
        if isinstance(value, Grid):
            value = value._series(0)
        if len(self) == 0 and is_listlike(value):
            value = value if isinstance(value, Series) else Series(value)
            self._index = value._index
            self._columns = [column_for(self._index, NAN) for _ in self._columns]
        column = column_for(self._index, value)
        if name in self._header:
            self._columns[self._header.get_loc(name)] = column
        else:
            self._columns.append(column)
            self._header = Index([*self._header, name], name=self._header.name)
        if self._source is None and isinstance(value, Series):
            self._source = value._source
        self._values = None

    @property
    def columns(self) -> Index:
        return self._header

    @columns.setter
    def columns(self, labels: Any) -> None:
        self._header = relabelled(self._header, labels)

    @property
    def values(self) -> Any:
        self._note_read()
        dtype = common_dtype(self._columns)
        if dtype == "unknown":
            return bridge.unknown("the values of a pandas table that holds unknown cells")
        if self._values is None:
            rows = [list(row) for row in zip(*(column.cells for column in self._columns), strict=True)]
            self._values = np.array(rows, dtype=dtype if dtype in NUMERIC else object)
        return self._values

    def __iter__(self) -> Iterator[Any]:
        return iter(self._header)

    def __contains__(self, name: Any) -> bool:
        return name in self._header

    def __getitem__(self, key: Any) -> Any:
        key = key(self) if callable(known(key)) else key
        if isinstance(key, slice):
            return self.iloc[key]
        if isinstance(key, Grid):
            raise NotModelled("a table as a mask")
        if is_listlike(key) and not isinstance(key, tuple):
            is_series = isinstance(key, Series)
            key = key if is_series else to_list(key)
            if not is_series and key and type(key[0]) is bool and len(key) != len(self):
                raise ValueError(f"Item wrong length {len(key)} instead of {len(self)}.")
            kept = [] if len(self) == 0 and is_series else masked(self._index, key)
            if kept is not None:
                return self._take(kept)
        found = by_label(self._header, key, "columns")
        return self._series(found) if isinstance(found, int) else self._take_columns(found)

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            if isinstance(key, Grid):
                raise NotModelled("a table as a mask")
            if isinstance(known(key), slice):
                self.iloc[key] = value
            elif isinstance(key, tuple) or not is_listlike(key):
                self._store(plain(key), value)
            elif masked(self._index, key) is not None:
                self.loc[key] = value
            else:
                for name, column in zip(to_list(key), _spread(value, len(key)), strict=True):
                    self._store(name, column)
        except NotModelled as gap:
            self._become(bridge.unknown(f"assignment to a pandas table with {gap}"))

    def __delitem__(self, name: Any) -> None:
        gone = self._header.get_loc(name)
        self._become(self._take_columns([at for at in range(len(self._columns)) if at != gone]))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and not hasattr(type(self), name) and name in self._header:
            self[name] = value
        else:
            object.__setattr__(self, name, value)


def _spread(value: Any, width: int) -> list[Any]:
    """What each of several columns is given by one assignment."""
    if isinstance(value, Grid):
        parts: list[Any] = [value._series(position) for position in range(len(value._columns))]
    elif not is_listlike(value):
        parts = [value] * width
    elif isinstance(value, np.ndarray) and isinstance(cells := value.tolist(), bridge.Unknown):
        parts = [cells] * width
    else:
        rows = to_list(value)
        parts = [list(part) for part in zip(*rows, strict=True)] if rows and is_listlike(rows[0]) else rows
    if len(parts) != width:
        raise ValueError("Columns must be same length as key")
    return parts
