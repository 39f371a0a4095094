"""A Dataset's table: its columns, and reading rows and batches from them."""

import collections
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from batchlens.modelled import PartlyModelled

from ._features import Features, Image, formatted, stacked


class Format(NamedTuple):
    kind: str | None = None
    transform: Callable[[Any], Any] | None = None
    columns: Sequence[str] | None = None
    keeps_other_columns: bool = False


class _Pending(NamedTuple):
    read: Callable[[], Any]


class LazyRow(collections.UserDict[str, Any]):
    """What `map` and `filter` hand to a function: an image is decoded only if the function reads it."""

    def __getitem__(self, key: str) -> Any:
        if type(value := self.data[key]) is _Pending:
            value = self.data[key] = value.read()
        return value


def written_cells(result: Mapping[str, Any]) -> dict[str, Any]:
    cells = result.data if isinstance(result, LazyRow) else result
    return {name: value for name, value in cells.items() if type(value) is not _Pending}


class Rows(PartlyModelled):
    features: Features
    _columns: dict[str, list[Any]]
    _format = Format()

    @property
    def column_names(self) -> list[str]:
        return list(self._columns)

    @property
    def num_rows(self) -> int:
        return len(self)

    @property
    def num_columns(self) -> int:
        return len(self._columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.num_columns

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def _cell(self, name: str, row: int) -> Any:
        value, feature = self._columns[name][row], self.features[name]
        decoded = feature.decode_example(value) if isinstance(feature, Image) else value
        is_chosen = self._format.columns is None or name in self._format.columns
        return formatted(decoded, self._format.kind if is_chosen else None)

    def _cells(self, name: str, rows: Sequence[int]) -> Any:
        return stacked([self._cell(name, row) for row in rows], self._format.kind)

    def _batch(self, rows: Sequence[int]) -> Any:
        _, transform, chosen, keeps_others = self._format
        batch = {name: self._cells(name, rows) for name in self._columns if chosen is None or name in chosen}
        batch = transform(batch) if transform else batch
        others = [name for name in self._columns if keeps_others and name not in (chosen or self._columns)]
        return {**batch, **{name: self._cells(name, rows) for name in others}} if others else batch

    def _lazily(self, rows: int | Sequence[int]) -> Any:
        if self._format != Format():
            return self[rows]
        read: Any = self._cell if isinstance(rows, int) else self._cells
        return LazyRow({name: _Pending(lambda name=name: read(name, rows)) for name in self._columns})  # type: ignore[misc]

    def _checked(self, key: Any) -> int:
        if not -len(self) <= int(key) < len(self):
            raise IndexError(f"Invalid key: {key} is out of bounds for size {len(self)}")
        return int(key)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self._columns:
                raise ValueError(f"Column '{key}' doesn't exist.")
            return _Column(self, key)
        if isinstance(key, slice):
            return self._batch(range(len(self))[key])
        if isinstance(key, Sequence) or getattr(key, "ndim", 0) > 0:
            return self._batch([self._checked(row) for row in key])
        return {name: cells[0] for name, cells in self._batch([self._checked(key)]).items()}

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))


class _Column(Sequence[Any]):
    def __init__(self, rows: Rows, name: str) -> None:
        self._rows, self._name = rows, name

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: Any) -> Any:
        rows = range(len(self))[key]
        return (
            self._rows._cell(self._name, rows)
            if isinstance(rows, int)
            else self._rows._cells(self._name, rows)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def _as_value(self) -> list[Any]:
        return list(self)
