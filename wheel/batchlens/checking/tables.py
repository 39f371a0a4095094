"""Finds the lists and tables that a Dataset holds, and lines their rows up with its samples."""

import inspect
import itertools
import os
import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch.utils import data

from .cells import ABSENT, Embed, fields_of, to_cells, to_numpy
from .order import length_of
from .raised import library_folders
from .state import closure_of

INDEX = "#"
DEEPEST = 3
MOST_FIELDS = 64
MOST_ITEMS = 16
ROWS_AT_ONCE = 1000
# An array larger than this is known by its shape alone, since reading it could mean reading the disk.
MOST_ARRAY_BYTES = 1 << 30
KEYS_TRIED = 32
MOST_LINKS = 3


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

    def adopt(self, other: "Table", prefix: str) -> None:
        self.columns |= {prefix + name: cells for name, cells in other.columns.items()}
        self.only_opened |= {prefix + name for name in other.only_opened}
        self.parts = self.parts or other.parts
        self.unlinked += other.unlinked
        self.folders += other.folders


class TableReader:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._open: list[object] = []

    def read(self, dataset: Any) -> Table:
        self._open.append(dataset)
        try:
            return self._read(dataset)
        finally:
            self._open.pop()

    def _read(self, dataset: Any) -> Table:
        fetch = getattr(type(dataset), "__getitem__", None)
        if fetch is data.Subset.__getitem__:
            return self.read(dataset.dataset).take([int(index) for index in dataset.indices])
        if fetch is data.ConcatDataset.__getitem__:
            return _concatenate([self.read(part) for part in dataset.datasets])
        table = self._rows_of(dataset) or self._held_by(dataset)
        table.columns.setdefault(INDEX, list(range(table.length)))
        folder = sys.modules.get("torchvision.datasets.folder")
        if folder and fetch is folder.DatasetFolder.__getitem__:
            table.columns.pop("targets", None)
            table.only_opened.add("samples.0")
        return table

    def _held_by(self, dataset: Any) -> Table:
        table = Table(length_of(dataset))
        others: dict[str, Table] = {}
        lookups: dict[str, Mapping[Any, Any]] = {}
        seen = {id(held) for held in self._open}

        def visit(name: str, value: Any, depth: int) -> None:
            if id(value) in seen or callable(value) or isinstance(value, types.ModuleType):
                return
            seen.add(id(value))
            if isinstance(value, str | os.PathLike):
                table.folders += [os.fsdecode(value)] if os.path.isdir(value) else []
            elif (members := _members(value, table.length)) is not None:
                for key, member in members.items() if depth < DEEPEST else ():
                    visit(f"{name}.{key}", member, depth + 1)
            elif isinstance(value, dict):
                lookups[name] = value
            elif isinstance(value, data.Dataset) and not _is_hugging_face(value):
                others[name] = self.read(value)
            elif found := self._rows_of(value):
                others[name] = found

        for name, value in _attributes(dataset).items():
            visit(name, value, 0)
        _line_up(table, others, lookups)
        return table

    def _rows_of(self, value: Any) -> Table | None:
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
            return _frame(value.to_frame("") if value.ndim == 1 else value)
        if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            value = list(value)
        if _is_hugging_face(value):
            return self._arrow(value)
        if isinstance(value, np.ndarray | torch.Tensor) and value.ndim > 0:
            return Table(len(value), _split("", _array_rows(value)))
        if isinstance(value, list | tuple | range):
            return Table(len(value), _split("", list(value)))
        is_container = hasattr(value, "__getitem__") and not isinstance(value, data.Dataset | bytes)
        return self._container(value) if is_container else None

    def _container(self, value: Any) -> Table:
        """It is seen through if it keeps its rows in a list, as timm's readers do."""
        own = vars(value).values() if hasattr(value, "__dict__") and len(self._open) < DEEPEST + 2 else ()
        if not any(isinstance(held, list) and len(held) == length_of(value) > 0 for held in own):
            return Table(length_of(value), unlinked=[type(value).__name__])
        self._open.append(value)
        try:
            return self._held_by(value)
        finally:
            self._open.pop()

    def _arrow(self, dataset: Any) -> Table:
        """As stored, so that no picture is decoded. Embedded files are scanned a few at a time."""
        table = Table(len(dataset))
        for start, chunk in zip(
            itertools.count(0, ROWS_AT_ONCE), dataset.with_format("arrow").iter(ROWS_AT_ONCE)
        ):
            for name, values in chunk.to_pydict().items():
                cells = to_cells(values, name, self._embed, start)
                table.columns.setdefault(name, []).extend(cells)
        parts = [_split(name, cells) for name, cells in table.columns.items()]
        table.columns = {name: cells for part in parts for name, cells in part.items()}
        return table


def _is_hugging_face(value: object) -> bool:
    module = sys.modules.get("datasets.arrow_dataset")
    return module is not None and isinstance(value, module.Dataset)


def _attributes(dataset: Any) -> dict[str, Any]:
    """Its own, its class's, and the variables outside it that its methods name."""
    found: dict[str, Any] = {}
    for owner in reversed(type(dataset).__mro__):
        for name, value in vars(owner).items():
            if not inspect.isfunction(value):
                found |= {} if name.startswith("_") else {name: value}
            elif name != "__init__" and not value.__code__.co_filename.startswith(library_folders()):
                named = {
                    name: value.__globals__[name]
                    for name in value.__code__.co_names
                    if name in value.__globals__
                }
                found |= named | closure_of(value)
    return dict(getattr(dataset, "__dict__", {})) | {f"({name})": value for name, value in found.items()}


def _members(value: Any, samples: int) -> Mapping[Any, Any] | None:
    """The contents of what only holds tables together, such as a tuple of tensors or a config."""
    if hasattr(type(value), "loadAnns"):
        return {"imgs": value.imgs, "imgToAnns": value.imgToAnns}
    if isinstance(value, list | tuple | dict):
        if len(value) > MOST_FIELDS or len(value) == samples:
            return None
        items = value if isinstance(value, dict) else dict(enumerate(value))
        is_bulk = [length_of(item) >= samples / 2 and not isinstance(item, str) for item in items.values()]
        return items if any(is_bulk) else None
    return None if hasattr(value, "__getitem__") else fields_of(value)


def _frame(frame: Any) -> Table:
    def columns(frame: Any, prefix: str) -> dict[str, list[Any]]:
        parts = [_split(f"{prefix}{name}", column.tolist()) for name, column in frame.items()]
        return {name: cells for part in parts for name, cells in part.items()}

    table = Table(len(frame), columns(frame, ""))
    positions = list(range(len(frame)))
    if frame.index.tolist() != positions:
        table.columns |= _split("index", frame.index.tolist())
        # `.loc[i]` gives another row than `.iloc[i]`, or none.
        if frame.index.is_unique and frame.index.dtype.kind in "iu":
            rows = [None if row < 0 else row for row in frame.index.get_indexer(positions).tolist()]
            table.adopt(Table(len(frame), table.take(rows).columns), "loc.")
    return table


def _array_rows(value: Any) -> list[Any]:
    array = to_numpy(value)
    if array is None or array.nbytes > MOST_ARRAY_BYTES and array.dtype.kind in "biuf":
        return [{"$": str(value.dtype), "shape": list(value.shape[1:])}] * len(value)
    return array.tolist() if array.ndim == 1 or array.dtype.kind not in "biuf" else list(array)


def _split(name: str, values: list[Any], depth: int = 0) -> dict[str, list[Any]]:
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
    parts = [_split(f"{name}.{key}" if name else str(key), cells, depth + 1) for key, cells in fields.items()]
    return {name: cells for part in parts for name, cells in part.items()} or {name: values}


def _is_record(fields: Mapping[Any, Any] | None) -> bool:
    return fields is not None and "$" not in fields


def _concatenate(tables: list[Table]) -> Table:
    whole = Table(sum(table.length for table in tables))
    for name in dict.fromkeys(name for table in tables for name in table.columns):
        whole.columns[name] = [
            x for table in tables for x in table.columns.get(name, [ABSENT] * table.length)
        ]
    numbers: dict[tuple[int, int], int] = {}
    whole.parts = [
        numbers.setdefault((outer, inner), len(numbers))
        for outer, table in enumerate(tables)
        for inner in table.parts or [0] * table.length
    ]
    whole.only_opened = set.intersection(*(table.only_opened for table in tables))
    whole.unlinked = [name for table in tables for name in table.unlinked]
    whole.folders = [folder for table in tables for folder in table.folders]
    return whole


def _line_up(table: Table, others: dict[str, Table], lookups: dict[str, Mapping[Any, Any]]) -> None:
    """Gives `table` the columns of all that has a row for each sample, or that such a column leads to."""
    lengths = [other.length for other in others.values() if other.length]
    # A Dataset may go round its list several times, or stop short of its end.
    length = table.length if table.length in lengths or not lengths else max(lengths)
    table.columns[INDEX] = list(range(table.length))
    aligned = {name: other for name, other in others.items() if other.length == length}
    for name, other in aligned.items():
        table.adopt(other.take([row % length for row in range(table.length)]), _prefix(name, other))
    for name, other in aligned.items():
        if len(aligned) > 1 and len(other.columns) > 1:
            _link_by_value(table, name, other, only_if_reordered=True)

    waiting: dict[str, Any] = {name: other for name, other in others.items() if name not in aligned} | lookups
    # What is linked may hold the keys of the rest.
    for _ in range(2):
        waiting = {name: held for name, held in waiting.items() if not _link(table, name, held)}
    for name, held in waiting.items():
        size = held.length if isinstance(held, Table) else len(held)
        table.unlinked += [name] if size >= max(table.length / 2, MOST_FIELDS) else []


def _prefix(name: str, table: Table) -> str:
    return name if "" in table.columns else f"{name}."


def _link(table: Table, name: str, held: Any) -> bool:
    if isinstance(held, Table):
        by_position = _link_by_position(table, name, held)
        return _link_by_value(table, name, held, only_if_reordered=False) or by_position
    links = list(itertools.islice(_keys_into(table, held), MOST_LINKS))
    for column, keys in links:
        table.columns |= _split(f"{name}[{column}]", [held[key] if key in held else ABSENT for key in keys])  # noqa: SIM401
    return bool(links)


def _link_by_position(table: Table, name: str, other: Table) -> bool:
    def leads_there(cells: list[Any]) -> bool:
        are_rows = set(map(type, cells)) == {int} and min(cells) >= 0 and max(cells) < other.length
        return are_rows and len(set(cells)) * 2 > min(table.length, other.length) > MOST_FIELDS

    found = [(c, cells) for c, cells in table.columns.items() if not c.endswith(INDEX) and leads_there(cells)]
    for column, rows in found[:MOST_LINKS]:
        table.adopt(other.take(rows), _prefix(f"{name}[{column}]", other))
    return bool(found)


def _link_by_value(table: Table, name: str, other: Table, only_if_reordered: bool) -> bool:
    """Gives each sample the rows that name it, as a table of boxes does."""
    if len(other.columns) < 2:
        return False
    links = 0
    for own, cells in other.columns.items():
        if not set(map(type, cells)) <= ({str} if only_if_reordered else {str, int}) or own.endswith(INDEX):
            continue
        for column, keys in _keys_into(table, set(cells)):
            if links == MOST_LINKS or len(set(_spread(keys))) * 2 <= len(_spread(keys)) or keys == cells:
                continue
            groups: dict[Any, list[dict[str, Any]]] = {}
            for key, row in zip(cells, zip(*other.columns.values(), strict=True), strict=True):
                groups.setdefault(key, []).append(dict(zip(other.columns, row, strict=True)))
            table.columns[f"{name}[{own}={column}]"] = [groups.get(key, []) for key in keys]
            links += 1
    return links > 0


def _spread(cells: list[Any]) -> list[Any]:
    return cells[:: len(cells) // KEYS_TRIED + 1]


def _stem(path: Any) -> str:
    return str(os.path.splitext(os.path.basename(path))[0])


def _folder_name(path: Any) -> str:
    return str(os.path.basename(os.path.dirname(path)))


def _keys_into(table: Table, keyed: Any) -> Iterator[tuple[str, list[Any]]]:
    """The columns that hold keys of `keyed`, as they are or as a part of a path. The index comes last."""
    for column, cells in sorted(table.columns.items(), key=lambda item: item[0].endswith(INDEX)):
        tried = _spread(cells)
        are_paths = all(isinstance(cell, str | os.PathLike) for cell in tried)
        if not are_paths and set(map(type, tried)) != {int}:
            continue
        kinds = (str, os.PathLike) if are_paths else int
        spellings: list[Any] = [
            lambda cell: cell,
            str,
            *((os.path.basename, _stem, _folder_name) * are_paths),
        ]
        for spell in spellings:
            if sum(spell(cell) in keyed for cell in tried) * 4 >= len(tried) > 0:
                yield column, [spell(cell) if isinstance(cell, kinds) else None for cell in cells]
                break
