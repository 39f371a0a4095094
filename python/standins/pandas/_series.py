"""One labelled column."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

from batchlens import bridge
from batchlens.modelled import NotModelled, PartlyModelled, known, modelled_methods

from ._column import (
    NAN,
    Column,
    hashable,
    is_listlike,
    is_missing,
    plain,
    sort_order,
    to_array,
    to_list,
)
from ._index import Index, numbered
from ._indexing import Selection
from ._labelled import Labelled
from ._reductions import as_scalar, reduce
from ._shaped import OneColumn, Shaped
from ._strings import Strings


def column_for(index: Index, values: Any) -> Column:
    """What assigning `values` along `index` stores: a Series by its labels, a scalar repeated."""
    if isinstance(values, Series) and not values._index.equals(index):
        return values._column.take_or_missing(values._index._aligned_to(index))
    if isinstance(values, Mapping):
        return column_for(index, Series(values))
    if not is_listlike(values) and not isinstance(values, Column):
        one = Column.infer([values])
        return Column(one.cells * len(index), one.dtype)
    column = Column.of(values)
    if len(column.cells) != len(index):
        raise ValueError(
            f"Length of values ({len(column.cells)}) does not match length of index ({len(index)})"
        )
    return column


@modelled_methods
class Series(Labelled, OneColumn):
    name: Any

    def __new__(cls, data: Any = None, *args: Any, **kwargs: Any) -> Any:
        return data if isinstance(data, bridge.Unknown) else super().__new__(cls)

    def __init__(self, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None) -> None:
        if isinstance(data, Series):
            index, name = data._index if index is None else index, data.name if name is None else name
            self._source = data._source
        elif isinstance(data, Mapping) and index is None:
            index, data = list(data), list(data.values())
        if index is None:
            data = Column.of(
                data if is_listlike(data) or isinstance(data, Column) else [] if data is None else [data]
            )
            index = numbered(len(data.cells))
        self._index = Index(index)
        self._column = column_for(self._index, NAN if data is None else data)
        self._column = self._column if dtype is None else self._column.astype(dtype)
        self.name = name

    @classmethod
    def _of(cls, column: Column, index: Index, name: Any, source: Any) -> Self:
        series = object.__new__(cls)
        column.is_shared = True
        series._column, series._index, series.name, series._source = column, index, name, source
        return series

    def _with(self, column: Column, index: Index | None = None) -> Self:
        return self._of(column, self._index if index is None else index, self.name, self._source)

    def _take(self, positions: Iterable[int]) -> Self:
        positions = list(positions)
        return self._with(self._column.take(positions), self._index._take(positions))

    def _map_columns(self, change: Callable[[Column], Column]) -> Self:
        return self._with(change(self._column))

    def _keys(self, subset: Any) -> list[Any]:
        return [hashable(cell) for cell in self._column.known_cells()]

    def _operand(self, other: Any) -> Any:
        if not is_listlike(other):
            return plain(other)
        if isinstance(other, Labelled) and (other.ndim == 2 or set(other._index) != set(self._index)):
            raise NotModelled("operands whose labels differ")
        if len(other) != len(self):
            raise NotModelled("operands whose lengths differ")
        return column_for(self._index, other)

    def _reduce(self, name: str, axis: Any, numeric_only: bool) -> Any:
        value = reduce(self._column, name)
        return value if name == "nunique" else as_scalar(value)

    def _get(self, rows: Selection, columns: None) -> Any:
        self._note_read()
        return self._column.scalar(rows) if isinstance(rows, int) else self._take(rows)

    def _set(self, rows: Selection, columns: None, value: Any) -> None:
        if isinstance(rows, int):
            self._column = self._column.written([rows], [value])
        else:
            self._column = self._column.written(rows, column_for(self._index._take(rows), value).cells)

    def _make_room(self, label: Any, columns: Any, value: Any) -> None:
        if isinstance(label, (str, int)) and not self._index._find(label):
            self._index = Index([*self._index, label], name=self._index.name)
            self._column = (
                self._column.like([*self._column.cells, value]) if len(self) > 1 else Column.infer([value])
            )

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __contains__(self, label: Any) -> bool:
        return label in self._index

    def _is_positional(self, key: Any) -> bool:
        if isinstance(key, slice):
            return not isinstance(key.start, str) and not isinstance(key.stop, str)
        if type(plain(key)) is int and self._index._column.dtype == "str":
            bridge.removed(
                "series[position] on text labels",
                "pandas 3.0",
                "series.iloc[position]",
                raises=KeyError(plain(key)),
            )
            return True
        return False

    def __getitem__(self, key: Any) -> Any:
        if type(key) is str and len(positions := self._index._find(key)) == 1:
            return self._get(positions[0], None)
        return self.iloc[key] if self._is_positional(key) else self.loc[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        (self.iloc if self._is_positional(key) else self.loc)[key] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "str":
            return Strings(self._column, self._with)
        if name == "cat" and self._column.dtype == "category":
            return Categorical(self)
        if name in self._index and not bridge.names.class_has("pandas", "Series", name):
            return self[name]
        return self._lacking("Series", name, self._index)

    def __repr__(self) -> str:
        return "\n".join(f"{label}    {cell}" for label, cell in itertools.islice(self.items(), 10))

    def to_dict(self) -> dict[Any, Any]:
        return {label: plain(cell) for label, cell in self.items()}

    def to_frame(self, name: Any = None) -> Any:
        label = name if name is not None else self.name if self.name is not None else 0
        return self._frame_class._of([self._column], Index([label]), self._index, self._source)

    def items(self) -> Iterator[tuple[Any, Any]]:
        return zip(self._index, self.tolist(), strict=True)

    def keys(self) -> Index:
        return self._index

    def get(self, key: Any, default: Any = None) -> Any:
        return self.loc[key] if key in self._index else default

    def item(self) -> Any:
        if len(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.tolist()[0]

    def squeeze(self) -> Any:
        return self.iloc[0] if len(self) == 1 else self

    def rename(self, index: Any) -> Self:
        if callable(index) or isinstance(index, Mapping):
            return self._with(self._column, renamed(self._index, index))
        return self._of(self._column, self._index, index, self._source)

    def reset_index(self, *, drop: bool = False, name: Any = None) -> Any:
        return self.copy()._renumbered() if drop else self.to_frame(name).reset_index()

    def reindex(self, index: Any, *, fill_value: Any = NAN) -> Self:
        found = self._index._aligned_to(Index(index))
        return self._with(
            self._column.like([fill_value if at is None else self._column.cells[at] for at in found]),
            Index(index),
        )

    def drop(self, labels: Any = None, *, index: Any = None, errors: str = "raise") -> Self:
        return self._take(self._index._without(labels if index is None else index, errors))

    def dropna(self, *, ignore_index: bool = False) -> Self:
        kept = [at for at, cell in enumerate(self._column.known_cells()) if not is_missing(cell)]
        return self._take(kept)._renumbered(ignore_index)

    def map(self, arg: Any, na_action: str | None = None) -> Self:
        lookup = arg.to_dict() if isinstance(arg, Series) else arg
        if isinstance(lookup, Mapping):
            has_default = hasattr(lookup, "__missing__")
            cells = [
                lookup[cell] if has_default else lookup.get(cell, NAN) for cell in self._column.known_cells()
            ]
        else:
            cells = [cell if na_action and is_missing(cell) else lookup(cell) for cell in self.tolist()]
        return self._with(Column.infer(cells))

    def apply(self, func: Any, args: tuple[Any, ...] = (), **kwargs: Any) -> Any:
        if not callable(func):
            raise NotModelled(f"a {type(func).__name__}")
        results = [func(cell, *args, **kwargs) for cell in self.tolist()]
        if results and (func is Series or isinstance(results[0], Series)):
            return self._frame_class(results, index=self._index)
        return self._with(Column.infer(results))

    # What `tqdm.pandas()` adds.
    progress_apply = apply
    progress_map = map

    def where(self, cond: Any, other: Any = NAN) -> Self:
        rows = zip(
            column_for(self._index, cond).known_cells(),
            self,
            column_for(self._index, other).cells,
            strict=True,
        )
        return self._with(self._column.like([cell if keep else instead for keep, cell, instead in rows]))

    def mask(self, cond: Any, other: Any = NAN) -> Self:
        return self.where(~Series(cond, index=self._index), other)

    def between(self, left: Any, right: Any) -> Self:
        return self._test_cells(lambda cell: bool(plain(left) <= cell <= plain(right)))

    def unique(self) -> Any:
        return to_array(list(dict.fromkeys(self._keys(None))), self._column.dtype)

    def value_counts(
        self, normalize: bool = False, sort: bool = True, ascending: bool = False, *, dropna: bool = True
    ) -> Series:
        counts = Counter(self._column.present() if dropna else self._keys(None))
        index = Index(self._column.like(list(counts)), name=self.name)
        result = Series._of(Column(list(counts.values()), "int64"), index, "count", self._source)
        if normalize:
            result = result._with(Column.infer([count / counts.total() for count in result])).rename(
                "proportion"
            )
        return result.sort_values(ascending=ascending) if sort else result

    def factorize(self, sort: bool = False) -> tuple[Any, Index]:
        uniques = list(dict.fromkeys(self._column.present()))
        categories = Categorical(self, categories=sorted(uniques) if sort else uniques)
        return to_array(categories._codes(), "int64"), categories.categories

    def sort_values(
        self, *, ascending: bool = True, kind: str = "quicksort", ignore_index: bool = False
    ) -> Self:
        return self._take(sort_order([self._column.known_cells()], [ascending]))._renumbered(ignore_index)

    def nlargest(self, n: int = 5) -> Self:
        return self.dropna().sort_values(ascending=False).head(n)

    def nsmallest(self, n: int = 5) -> Self:
        return self.dropna().sort_values().head(n)

    def argmax(self) -> Any:
        return as_scalar(self._column.cells.index(reduce(self._column, "max")))

    def argmin(self) -> Any:
        return as_scalar(self._column.cells.index(reduce(self._column, "min")))

    def _label_at(self, position: int) -> Any:
        """A RangeIndex gives Python's integers, and any other NumPy's."""
        is_range = self._index._labels == list(range(len(self)))
        return position if is_range else self._index._column.scalar(position)

    def idxmax(self) -> Any:
        return self._label_at(int(self.argmax()))

    def idxmin(self) -> Any:
        return self._label_at(int(self.argmin()))

    def mode(self) -> Series:
        counts = Counter(self._column.present())
        most = max(counts.values(), default=0)
        return Series(sorted(cell for cell, count in counts.items() if count == most), name=self.name)

    def cumsum(self) -> Self:
        totals = itertools.accumulate(self._column.present(), initial=0)
        next(totals)
        return self._with(Column.infer([cell if is_missing(cell) else next(totals) for cell in self]))

    def explode(self, ignore_index: bool = False) -> Self:
        positions, column = exploded(self._column)
        return self._with(column, self._index._take(positions))._renumbered(ignore_index)

    def agg(self, func: Any) -> Any:
        if isinstance(func, list):
            return Series({name: reduce(self._column, name) for name in func}, name=self.name)
        return func(self) if callable(func) else self._reduce(func, 0, False)


class Categorical(PartlyModelled):
    """`pd.Categorical`, and the `cat` accessor, whose codes are a Series."""

    ndim = 1

    def __init__(self, values: Any, categories: Any = None, ordered: bool = False) -> None:
        column = Column.of(values)
        self._series = values if isinstance(values, Series) and column.categories is not None else None
        names = column.astype("category").categories if categories is None else to_list(categories)
        self._column = Column(column.cells, "category", names)
        self.categories = Index(names or [])

    def _codes(self) -> list[int]:
        numbers = {category: code for code, category in enumerate(self.categories)}
        return [numbers.get(cell, -1) for cell in self._column.cells]

    @property
    def codes(self) -> Any:
        bits = 8 if len(self.categories) < 127 else 16 if len(self.categories) < 32767 else 32
        codes = Column(self._codes(), f"int{bits}")
        return codes.array() if self._series is None else self._series._with(codes).rename(None)

    def __len__(self) -> int:
        return len(self._column.cells)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._column.cells)

    def tolist(self) -> list[Any]:
        return list(self)


def renamed(index: Index, mapper: Any) -> Index:
    rename = mapper if callable(known(mapper)) else lambda label: mapper.get(label, label)
    return Index([rename(label) for label in index], name=index.name)


def exploded(column: Column) -> tuple[list[int], Column]:
    """Each item of each list, and the position that it came from."""
    lists = [(to_list(cell) or [NAN]) if is_listlike(cell) else [cell] for cell in column.known_cells()]
    positions = [position for position, items in enumerate(lists) for _ in items]
    items = Column.infer(list(itertools.chain.from_iterable(lists)))
    return positions, items if items.dtype == "str" else column.like(
        list(itertools.chain.from_iterable(lists))
    )


Shaped._series_class = Series
