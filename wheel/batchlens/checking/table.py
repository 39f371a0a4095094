"""Columns of cells, with a row for each sample."""

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .cells import ABSENT, fields_of
from .holdings import MOST_FIELDS

INDEX = "#"
DEEPEST = 3
MOST_ITEMS = 16


@dataclass
class Table:
    length: int
    columns: dict[str, list[Any]] = field(default_factory=dict)
    # For each row, which Dataset of a ConcatDataset it is from. None where there is only one.
    parts: list[int] | None = None
    # What is held in bulk, and could not be lined up with the rows.
    unlinked: list[str] = field(default_factory=list)
    # The columns of paths that a class we know does nothing with but open.
    only_opened: set[str] = field(default_factory=set)
    folders: list[str] = field(default_factory=list)
    _texts: dict[str, str] = field(default_factory=dict)

    def take(self, rows: Sequence[Any]) -> "Table":
        """A row that the table lacks is blank, and in a part of its own."""
        if len(rows) == self.length and list(rows) == list(range(self.length)):
            return self
        places = [row if type(row) is int and -self.length <= row < self.length else None for row in rows]
        columns = {
            name: [ABSENT if at is None else cells[at] for at in places]
            for name, cells in self.columns.items()
        }
        parts = [-1 if at is None else self.parts[at] if self.parts else 0 for at in places]
        return Table(len(rows), columns, parts, self.unlinked, self.only_opened, self.folders)

    def texts(self) -> dict[str, str]:
        """Each column of names or paths as one string, to be searched."""
        for name, cells in self.columns.items():
            if name not in self._texts:
                are_texts = all(issubclass(kind, str | os.PathLike) for kind in set(map(type, cells)))
                self._texts[name] = "\0".join(["", *map(os.fspath, cells), ""]) if are_texts else ""
        return self._texts

    def adopt(self, other: "Table", prefix: str) -> None:
        self.columns |= {prefix + name: cells for name, cells in other.columns.items()}
        self.only_opened |= {prefix + name for name in other.only_opened}
        self.parts = self.parts or other.parts
        self.unlinked += other.unlinked
        self.folders += other.folders


def split(name: str, values: list[Any], depth: int = 0) -> dict[str, list[Any]]:
    """Makes a column of each field of tuples and records."""
    kinds = set(map(type, values))
    fields: dict[Any, list[Any]] = {}
    if depth >= DEEPEST or kinds <= {str, int, float}:
        return {name: values}
    if all(issubclass(kind, list | tuple) for kind in kinds):
        is_even = len(set(map(len, values))) == 1 and len(values[0]) <= MOST_ITEMS
        if is_even and not set(map(type, values[0])) <= {int, float}:
            # `zip(*values)` would make an iterator for each row, and so set off the garbage collector.
            fields = {at: [value[at] for value in values] for at in range(len(values[0]))}
    elif len(records := list(itertools.takewhile(_is_record, map(fields_of, values)))) == len(values):
        keys = dict.fromkeys(itertools.chain.from_iterable(filter(None, records)))
        if len(keys) <= MOST_FIELDS:
            fields = {key: [(record or {}).get(key, ABSENT) for record in records] for key in keys}
    parts = [split(f"{name}.{key}" if name else str(key), cells, depth + 1) for key, cells in fields.items()]
    return {name: cells for part in parts for name, cells in part.items()} or {name: values}


def _is_record(fields: Mapping[Any, Any] | None) -> bool:
    return fields is not None and "$" not in fields
