"""Rows in groups."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from batchlens import bridge
from batchlens.modelled import NotModelled, known, modelled, modelled_methods
from numpy.random import _generator_for

from ._column import (
    NAN,
    Column,
    is_listlike,
    is_missing,
    key_rows,
    listed,
    plain,
    sort_order,
    to_array,
    to_list,
)
from ._combine import concat
from ._frame import DataFrame
from ._index import Index
from ._labelled import Labelled
from ._reductions import REDUCTIONS, reduce
from ._series import Series, column_for

_SERIES_METHODS = ("unique", "idxmax", "idxmin")


class Grouping:
    """Which rows make up each group, and how the results are labelled."""

    def __init__(
        self, data: Any, by: Any, sort: bool, dropna: bool, as_index: bool, group_keys: bool
    ) -> None:
        if by is None or callable(known(by)) or isinstance(by, Mapping):
            raise NotModelled("this kind of key")
        keys = by if isinstance(by, list) and (data.ndim == 2 or is_listlike(by[0])) else [by]
        levels = [column_for(data._index, key) if is_listlike(key) else data._named(key) for key in keys]
        self.names = [getattr(key, "name", None) if is_listlike(key) else key for key in keys]
        self.key_columns = [key for key in keys if not is_listlike(key)]
        self.as_index, self.group_keys, self.has_tuple_keys = as_index, group_keys, keys is by
        found: dict[tuple[Any, ...], list[int]] = {}
        for position, key in enumerate(key_rows(levels)):
            if not (dropna and any(map(is_missing, key))):
                found.setdefault(key, []).append(position)
        self.rows = list(found.values())
        if sort:
            firsts = [[level.cells[rows[0]] for rows in self.rows] for level in levels]
            self.rows = [self.rows[group] for group in sort_order(firsts, [True] * len(levels))]
        self.index = Index._of_levels(
            [level.take(rows[0] for rows in self.rows) for level in levels], self.names
        )


@modelled_methods
class GroupBy:
    def __init__(self, data: Any, grouping: Grouping, is_selection: bool = False) -> None:
        self._data = data
        self._grouping = grouping
        self._is_selection = is_selection

    def _values(self) -> Any:
        """The data without the columns that it is grouped by."""
        if self._data.ndim == 1 or self._is_selection:
            return self._data
        return self._data.drop(columns=self._grouping.key_columns, errors="ignore")

    def _series(self, cells: list[Any], index: Index) -> Series:
        name = self._data.name if self._data.ndim == 1 else None
        return Series._of(Column.infer(cells), index, name, self._data._source)

    def _groups(self, data: Any) -> list[Any]:
        return [data._take(rows) for rows in self._grouping.rows]

    def _aggregate(self, series: Series, how: Any) -> Series:
        if isinstance(how, str) and how not in _SERIES_METHODS:
            cells = [reduce(series._column.take(rows), how) for rows in self._grouping.rows]
        elif isinstance(how, str) or callable(how):
            cells = [
                (getattr(Series, how) if isinstance(how, str) else how)(group)
                for group in self._groups(series)
            ]
        else:
            raise NotModelled("several functions for one column")
        return Series._of(Column.infer(cells), self._grouping.index, series.name, series._source)

    def _labelled(self, result: Any) -> Any:
        return result if self._grouping.as_index else result.reset_index()

    def _by_row(self, cells_of: Callable[[int, list[int]], list[Any]]) -> Series:
        cells = [NAN] * len(self._data)
        for group, rows in enumerate(self._grouping.rows):
            for position, cell in zip(rows, cells_of(group, rows), strict=True):
                cells[position] = cell
        return self._series(cells, self._data._index)

    def _keep(self, choose: Callable[[list[int]], list[int]]) -> Any:
        return self._data._take(sorted(itertools.chain.from_iterable(map(choose, self._grouping.rows))))

    def __len__(self) -> int:
        return len(self._grouping.rows)

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        wraps = self._grouping.has_tuple_keys and len(self._grouping.names) == 1
        keys = [(key,) if wraps else key for key in self._grouping.index]
        return zip(keys, self._groups(self._data), strict=True)

    def __getitem__(self, key: Any) -> GroupBy:
        if not is_listlike(key) and key not in self._data:
            raise KeyError(f"Column not found: {key}")
        return GroupBy(self._data[key], self._grouping, is_selection=True)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in REDUCTIONS or name in _SERIES_METHODS:
            return modelled(lambda numeric_only=False: self._reduce(name, numeric_only), f"pandas {name}()")
        if self._data.ndim == 2 and name in self._data:
            return self[name]
        return bridge.unknown(f"pandas groupby().{name}")

    def _reduce(self, name: str, numeric_only: bool) -> Any:
        if numeric_only and self._data.ndim == 2:
            return self[list(self._values().select_dtypes(["number", "bool"]))].agg(name)
        return self.agg(name)

    @property
    def ngroups(self) -> int:
        return len(self)

    @property
    def groups(self) -> dict[Any, Index]:
        return dict(zip(self._grouping.index, self._groups(self._data._index), strict=True))

    @property
    def indices(self) -> dict[Any, Any]:
        return {
            key: to_array(rows, "int64")
            for key, rows in zip(self._grouping.index, self._grouping.rows, strict=True)
        }

    def get_group(self, name: Any) -> Any:
        key = name[0] if isinstance(name, tuple) and len(name) == 1 else plain(name)
        return self._data._take(self._grouping.rows[self._grouping.index.get_loc(key)])

    def size(self) -> Any:
        sizes = self._series([len(rows) for rows in self._grouping.rows], self._grouping.index)
        return sizes if self._grouping.as_index else sizes.rename("size").reset_index()

    def agg(self, func: Any = None, **named: Any) -> Any:
        data = self._data
        if data.ndim == 1 and not named and not isinstance(func, list):
            return self._labelled(self._aggregate(data, func))
        if data.ndim == 1:
            named = named or {getattr(how, "__name__", how): how for how in func}
            plan = {name: (data, how) for name, how in named.items()}
        elif named:
            plan = {name: (data[column], how) for name, (column, how) in named.items()}
        else:
            hows = func if isinstance(func, Mapping) else dict.fromkeys(self._values(), func)
            plan = {name: (data[name], how) for name, how in hows.items()}
        columns = [self._aggregate(series, how)._column for series, how in plan.values()]
        return self._labelled(DataFrame._of(columns, Index(list(plan)), self._grouping.index, data._source))

    aggregate = agg

    def transform(self, func: Any) -> Any:
        if self._data.ndim == 2:
            return DataFrame({name: self[name].transform(func) for name in self._values()})

        def cells_of(_: int, rows: list[int]) -> list[Any]:
            group = self._data._take(rows)
            return column_for(
                group._index, func(group) if callable(func) else reduce(group._column, func)
            ).cells

        return self._by_row(cells_of)

    def apply(self, func: Callable[..., Any], *args: Any, include_groups: bool = False, **kwargs: Any) -> Any:
        grouping = self._grouping
        groups = self._groups(self._values())
        for key, group in zip(grouping.index, groups, strict=True):
            object.__setattr__(group, "name", key)
        results = [known(func(group, *args, **kwargs)) for group in groups]
        if not results or not isinstance(results[0], (Series, DataFrame)):
            return self._labelled(self._series(results, grouping.index))
        if (
            self._data.ndim == 2
            and isinstance(results[0], Series)
            and not results[0]._index.equals(groups[0]._index)
        ):
            return self._labelled(DataFrame(results, index=grouping.index))
        joined = concat(results)
        if grouping.group_keys:
            keys = grouping.index.repeat([len(result) for result in results])
            joined._index = Index._of_levels(
                [*keys._levels(), *joined._index._levels()], keys.names + joined._index.names
            )
        elif all(result._index.equals(group._index) for result, group in zip(results, groups, strict=True)):
            joined = joined._take(sort_order([list(itertools.chain.from_iterable(grouping.rows))], [True]))
        return joined

    # What `tqdm.pandas()` adds.
    progress_apply = apply

    def filter(self, func: Callable[[Any], Any]) -> Any:
        return self._keep(lambda rows: rows if known(func(self._data._take(rows))) else [])

    def head(self, n: int = 5) -> Any:
        return self._keep(lambda rows: rows[:n])

    def tail(self, n: int = 5) -> Any:
        return self._keep(lambda rows: rows[-n:] if n else [])

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        *,
        random_state: Any = None,
    ) -> Any:
        random = _generator_for(random_state)
        positions = []
        for rows in self._grouping.rows:
            size = round(frac * len(rows)) if frac is not None else 1 if n is None else int(n)
            positions += [rows[drawn] for drawn in to_list(random.choice(len(rows), size, replace))]
        return self._data._take(positions)

    def cumcount(self) -> Series:
        return self._by_row(lambda _, rows: list(range(len(rows)))).rename(None)

    def ngroup(self) -> Series:
        return self._by_row(lambda group, rows: [group] * len(rows)).rename(None)

    def value_counts(self, normalize: bool = False) -> Any:
        if self._data.ndim == 2:
            raise NotModelled("a whole table")
        counts = self.apply(lambda group: group.rename(self._data.name).value_counts(normalize))
        return counts.rename_axis([*listed(self._grouping.names), self._data.name])


def groupby(
    data: Labelled,
    by: Any = None,
    *,
    as_index: bool = True,
    sort: bool = True,
    group_keys: bool = True,
    observed: bool = True,
    dropna: bool = True,
) -> GroupBy:
    return GroupBy(data, Grouping(data, by, sort, dropna, as_index, group_keys))


Labelled.groupby = modelled(groupby, "pandas groupby()")
