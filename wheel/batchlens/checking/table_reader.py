"""Reads the lists and tables that a Dataset holds into one, with a row for each sample."""

import itertools
import os
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch.utils import data

from .cells import ABSENT, Embed, to_cells, to_numpy
from .holdings import Holdings
from .linking import Rows, line_up
from .order import length_of
from .table import Table, split

MOST_NESTED = 5
ROWS_AT_ONCE = 1000
# An array larger than this is known by its shape alone, since reading it could mean reading the disk.
MOST_ARRAY_BYTES = 1 << 30


class TableReader:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._open: list[object] = []

    def read(self, dataset: Any, collate: object = None, step: object = None) -> Table:
        """The collate function and the step may look a sample up in tables of their own."""
        self._open.append(dataset)
        try:
            return self._read(dataset, collate, step)
        finally:
            self._open.pop()

    def _read(self, dataset: Any, collate: object, step: object) -> Table:
        fetch = getattr(type(dataset), "__getitem__", None)
        if fetch is data.Subset.__getitem__:
            return self.read(dataset.dataset, collate, step).take([int(index) for index in dataset.indices])
        if fetch is data.ConcatDataset.__getitem__:
            return _concatenate([self.read(part, collate, step) for part in dataset.datasets])
        own = self._rows_of(dataset)
        table = own or Table(length_of(dataset))
        holdings = Holdings(table.length, self._open)
        if _is_hugging_face(dataset):
            found = holdings.of_code("transform", dataset.format["format_kwargs"].get("transform"))
        else:
            found = iter(()) if own else holdings.of_dataset(dataset)
        needed = self._tables(table, itertools.chain(found, holdings.of_code("collate_fn", collate)))
        # Most of what a step holds, such as its history or its weights, is no sample's.
        optional = self._tables(table, holdings.of_code("step", step))
        line_up(table, needed, {f"step {name}": held for name, held in optional.items()})
        folder = sys.modules.get("torchvision.datasets.folder")
        if folder and fetch is folder.DatasetFolder.__getitem__:
            table.columns.pop("targets", None)
            table.only_opened.add("samples.0")
        return table

    def _tables(self, table: Table, holdings: Iterable[tuple[str, Any]]) -> dict[str, Rows]:
        tables: dict[str, Rows] = {}
        for name, value in holdings:
            while name in tables:
                name += "'"
            if isinstance(value, str | os.PathLike) and os.path.isdir(value):
                table.folders.append(os.fsdecode(value))
            elif isinstance(value, str | bytes) and len(value) == table.length:
                tables[name] = Table(len(value), {"": list(value)})
            elif isinstance(value, str):
                continue
            elif isinstance(value, dict | set | frozenset):
                tables[name] = value if isinstance(value, dict) else dict.fromkeys(value, 1)
            elif isinstance(value, data.Dataset) and not _is_hugging_face(value):
                tables[name] = self.read(value)
            elif found := self._rows_of(value):
                tables[name] = found
        return tables

    def _rows_of(self, value: Any) -> Table | None:
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(value, pandas.core.groupby.DataFrameGroupBy):
            value = value.obj
        if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
            return _frame(value.to_frame("") if value.ndim == 1 else value)
        if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            value = list(value)
        if _is_hugging_face(value):
            return self._arrow(value)
        if isinstance(value, np.ndarray | torch.Tensor) and value.ndim > 0:
            return Table(len(value), split("", _array_rows(value)))
        if isinstance(value, list | tuple | range):
            return Table(len(value), split("", list(value)))
        is_container = hasattr(value, "__getitem__") and not isinstance(value, data.Dataset)
        return self._container(value) if is_container else None

    def _container(self, value: Any) -> Table:
        """It is seen through if it keeps its rows in a list, as timm's readers do."""
        own = vars(value).values() if hasattr(value, "__dict__") and len(self._open) < MOST_NESTED else ()
        if not any(isinstance(held, list) and len(held) == length_of(value) > 0 for held in own):
            return Table(length_of(value), unlinked=[type(value).__name__])
        self._open.append(value)
        try:
            table = Table(length_of(value))
            line_up(table, self._tables(table, Holdings(table.length, self._open).of_dataset(value)), {})
            return table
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
        parts = [split(name, cells) for name, cells in table.columns.items()]
        table.columns = {name: cells for part in parts for name, cells in part.items()}
        return table


def _is_hugging_face(value: object) -> bool:
    module = sys.modules.get("datasets.arrow_dataset")
    return module is not None and isinstance(value, module.Dataset)


def _frame(frame: Any) -> Table:
    def columns(frame: Any, prefix: str) -> dict[str, list[Any]]:
        parts = [split(f"{prefix}{name}", column.tolist()) for name, column in frame.items()]
        return {name: cells for part in parts for name, cells in part.items()}

    table = Table(len(frame), columns(frame, ""))
    positions = list(range(len(frame)))
    if frame.index.tolist() != positions:
        table.columns |= split("index", frame.index.tolist())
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
