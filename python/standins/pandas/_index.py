"""The labels of an axis. Several levels are kept as tuples."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from batchlens import bridge
from batchlens.modelled import NotModelled, known, modelled_methods

from ._column import Column, hashable, is_listlike, listed, plain, to_list
from ._operators import COMPARISONS, operate
from ._shaped import OneColumn
from ._strings import Strings


@modelled_methods
class Index(OneColumn):
    names: list[Any]
    # The file whose header this is.
    _header_of: Any = None

    def __init__(self, data: Any = (), dtype: Any = None, name: Any = None) -> None:
        self._column = Column.of(data) if dtype is None else Column.of(data).astype(dtype)
        self.names = list(data.names) if name is None and isinstance(data, Index) else [name]
        self._positions: dict[Any, list[int]] | None = None

    @staticmethod
    def _of_levels(levels: list[Column], names: list[Any]) -> Index:
        if len(levels) == 1:
            return Index(levels[0], name=names[0])
        index = Index(Column(list(zip(*(level.cells for level in levels), strict=True)), "object"))
        index.names = list(names)
        return index

    def _levels(self) -> list[Column]:
        if len(self.names) == 1:
            return [self._column]
        return [Column.infer([label[level] for label in self._labels]) for level in range(len(self.names))]

    @property
    def _labels(self) -> list[Any]:
        return self._column.cells

    def _take(self, positions: Iterable[int]) -> Index:
        index = Index(self._column.take(positions))
        index.names = list(self.names)
        return index

    def _find(self, label: Any) -> list[int]:
        """Every position of a label."""
        if self._positions is None:
            self._positions = {}
            for position, cell in enumerate(self._column.known_cells()):
                self._positions.setdefault(hashable(cell), []).append(position)
        if len(self.names) > 1 and not isinstance(label, tuple):
            raise NotModelled("a part of a MultiIndex")
        return self._positions.get(hashable(label), [])

    def _blamed(self, error: Exception, label: Any) -> Exception:
        """A header that hides the missing name, or that is really a title, is the table's fault."""
        headers = [str(header).casefold() for header in self._labels]
        is_misread = any(str(label).casefold() in re.split(r"[;|\s]", header) for header in headers) or (
            len(headers) > 1 and all(header.startswith("unnamed: ") for header in headers[1:])
        )
        return (
            bridge.blame(error, [self._header_of.path])
            if self._header_of is not None and is_misread
            else error
        )

    def _aligned_to(self, target: Index) -> list[int | None]:
        """Where each of `target`'s labels stands here."""
        found = [self._find(label) for label in target._labels]
        if any(len(positions) > 1 for positions in found):
            raise ValueError("cannot reindex on an axis with duplicate labels")
        return [positions[0] if positions else None for positions in found]

    @property
    def name(self) -> Any:
        return self.names[0] if len(self.names) == 1 else None

    @name.setter
    def name(self, name: Any) -> None:
        self.names = [name]

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._labels)

    def __contains__(self, label: Any) -> bool:
        return plain(label) in self._labels if len(self) < 64 else bool(self._find(plain(label)))

    def __getitem__(self, key: Any) -> Any:
        key = plain(known(key))
        if isinstance(key, slice):
            return self._take(range(len(self))[key])
        if is_listlike(key):
            keys = to_list(key)
            is_mask = bool(keys) and isinstance(keys[0], bool)
            return self._take([at for at, keep in enumerate(keys) if keep] if is_mask else keys)
        if -len(self) <= key < len(self):
            return self._labels[key]
        if self._column.dtype == "str":
            raise IndexError("index out of bounds")
        raise IndexError(f"index {key} is out of bounds for axis 0 with size {len(self)}")

    def __repr__(self) -> str:
        return f"Index({self._labels!r}, dtype='{self._column.dtype}')"

    def __getattr__(self, name: str) -> Any:
        if name == "str":
            return Strings(
                self._column, lambda column: column.array() if column.dtype == "bool" else Index(column)
            )
        return self._lacking("Index", name, self)

    def to_series(self) -> Any:
        return self._series_class(self._column, index=self, name=self.name)

    def copy(self) -> Index:
        return Index(self)

    def equals(self, other: Index) -> bool:
        return self._labels is other._labels or self._labels == other._labels

    def get_loc(self, label: Any) -> int:
        positions = self._find(plain(label))
        if not positions:
            raise self._blamed(KeyError(label), label)
        return positions[0]

    def get_level_values(self, level: Any) -> Index:
        position = self.names.index(level) if level in self.names else level
        return Index(self._levels()[position], name=self.names[position])

    def astype(self, dtype: Any) -> Index:
        return Index(self._column.astype(dtype), name=self.name)

    def map(self, mapper: Any) -> Index:
        return Index(self.to_series().map(mapper), name=self.name)

    def isin(self, values: Any) -> Any:
        return self.to_series().isin(values).values

    def duplicated(self, keep: Any = "first") -> Any:
        return self.to_series().duplicated(keep=keep).values

    def unique(self) -> Index:
        return Index(list(dict.fromkeys(self._labels)), name=self.name)

    def nunique(self) -> int:
        return len(self.unique())

    def sort_values(self, ascending: bool = True) -> Index:
        return Index(sorted(self._labels, reverse=not ascending), name=self.name)

    def drop(self, labels: Any, errors: str = "raise") -> Index:
        return self._take(self._without(labels, errors))

    def _without(self, labels: Any, errors: str) -> list[int]:
        found = {label: self._find(label) for label in listed(labels)}
        absent = [label for label, positions in found.items() if not positions]
        if absent and errors == "raise":
            raise KeyError(f"{absent} not found in axis")
        dropped = {position for positions in found.values() for position in positions}
        return [position for position in range(len(self)) if position not in dropped]

    def difference(self, other: Any) -> Index:
        return Index(sorted(set(self._labels).difference(to_list(other))))

    def union(self, other: Any) -> Index:
        return Index(sorted(set(self._labels).union(to_list(other))))

    def intersection(self, other: Any) -> Index:
        shared = set(to_list(other))
        return Index([label for label in self.unique() if label in shared])

    def repeat(self, repeats: Any) -> Index:
        counts = to_list(repeats) if is_listlike(repeats) else [repeats] * len(self)
        return self._take(position for position, count in enumerate(counts) for _ in range(count))

    def min(self) -> Any:
        return min(self._labels)

    def max(self) -> Any:
        return max(self._labels)


def _add_operator(name: str) -> None:
    def method(self: Index, other: Any) -> Any:
        result = operate(name, self._column, Column.of(other) if is_listlike(other) else plain(other))
        return result.array() if name in COMPARISONS else Index(result, name=self.name)

    setattr(Index, f"__{name}__", method)


for _name in (*COMPARISONS, "add", "sub", "mul", "floordiv", "mod"):
    _add_operator(_name)


def numbered(length: int) -> Index:
    return Index(Column(list(range(length)), "int64"))


def RangeIndex(*bounds: int) -> Index:
    return Index(Column(list(range(*bounds)), "int64"))


def joined_labels(indexes: list[Index], join: str) -> Index:
    if all(index.equals(indexes[0]) for index in indexes):
        return indexes[0]
    labels = dict.fromkeys(label for index in indexes for label in index)
    return Index([label for label in labels if join == "outer" or all(label in index for index in indexes)])
