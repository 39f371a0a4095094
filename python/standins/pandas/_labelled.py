"""What a Series and a DataFrame do alike."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self

from _inert import ignore
from batchlens import bridge
from batchlens.modelled import NotModelled, known, modelled, modelled_methods
from numpy.random import _generator_for

from ._column import NAN, Column, hashable, is_listlike, is_missing, listed, plain, sort_order, to_list
from ._index import Index, numbered
from ._indexing import Indexer, by_position
from ._operators import ARITHMETIC, COMPARISONS, operate
from ._reductions import REDUCTIONS
from ._shaped import Shaped
from ._writing import to_csv


def is_across(axis: Any) -> bool:
    return axis in (1, "columns")


@modelled_methods
class Labelled(Shaped):
    # NumPy's operators must leave `array + series` to us.
    __array_priority__ = 1000
    _index: Index

    # `_groupby` adds the method of that name.
    groupby: ClassVar[Callable[..., Any]]
    to_csv, info = to_csv, ignore

    def _is_data(self) -> bool:
        return self._source is not None

    def _take(self, positions: Iterable[int]) -> Self:
        raise NotImplementedError

    def _map_columns(self, change: Callable[[Column], Column]) -> Self:
        raise NotImplementedError

    def _keys(self, subset: Any) -> list[Any]:
        """For each row, what makes it a duplicate of another."""
        raise NotImplementedError

    def _operand(self, other: Any) -> Any:
        raise NotImplementedError

    def _reduce(self, name: str, axis: Any, numeric_only: bool) -> Any:
        raise NotImplementedError

    def _become(self, other: Any) -> None:
        """Take another's contents. What cannot be told makes every cell unknown."""
        if isinstance(other, bridge.Unknown):
            cell = other
            other = self._map_columns(lambda column: Column([cell] * len(column.cells), "unknown"))
        vars(self).update(vars(other))

    def _renumbered(self, wanted: bool = True) -> Self:
        if wanted:
            self._index = numbered(len(self))
        return self

    def _map_cells(self, change: Callable[[Any], Any]) -> Self:
        return self._map_columns(lambda column: column.like([change(cell) for cell in column.known_cells()]))

    def _test_cells(self, test: Callable[[Any], bool]) -> Self:
        return self._map_columns(lambda column: Column([test(cell) for cell in column.known_cells()], "bool"))

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        self._index = relabelled(self._index, labels)

    @property
    def loc(self) -> Indexer:
        return Indexer(self, uses_labels=True)

    @property
    def iloc(self) -> Indexer:
        return Indexer(self, uses_labels=False)

    at = loc
    iat = iloc

    def __len__(self) -> int:
        return len(self._index)

    def __bool__(self) -> bool:
        raise ValueError(
            f"The truth value of a {type(self).__name__} is ambiguous. "
            "Use a.empty, a.item(), a.any() or a.all()."
        )

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def __invert__(self) -> Self:
        return self._map_columns(lambda column: operate("xor", column, column.dtype == "bool" or -1))

    def __neg__(self) -> Self:
        return self._map_columns(lambda column: operate("mul", column, -1))

    def copy(self, deep: bool = True) -> Self:
        return self._map_columns(lambda column: column)

    def pipe(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(self, *args, **kwargs)

    def head(self, n: int = 5) -> Self:
        return self._take(range(len(self))[: known(n)])

    def tail(self, n: int = 5) -> Self:
        return self._take(range(len(self))[-known(n) :] if n else ())

    def take(self, indices: Any, axis: Any = 0) -> Any:
        if is_across(axis):
            return self.iloc[:, indices]
        positions = by_position(self._index, indices)
        return self._take([positions] if isinstance(positions, int) else positions)

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        *,
        weights: Any = None,
        random_state: Any = None,
        axis: Any = 0,
        ignore_index: bool = False,
    ) -> Self:
        if is_across(axis):
            raise NotModelled("axis=1")
        size = round(known(frac) * len(self)) if frac is not None else 1 if n is None else int(known(n))
        if weights is not None:
            shares = to_list(self.loc[:, weights] if isinstance(weights, str) else weights)
            total = sum(shares)
            weights = [share / total for share in shares]
        drawn = _generator_for(random_state).choice(len(self), size, replace, weights)
        return self._take(to_list(drawn))._renumbered(ignore_index)

    def sort_index(self, *, ascending: bool = True, ignore_index: bool = False) -> Self:
        return self._take(sort_order([self._index._column.known_cells()], [ascending]))._renumbered(
            ignore_index
        )

    def rename_axis(self, name: Any) -> Self:
        renamed = self.copy()
        renamed._index.names = listed(name)
        return renamed

    def isna(self) -> Self:
        return self._test_cells(is_missing)

    def notna(self) -> Self:
        return ~self._test_cells(is_missing)

    isnull = isna
    notnull = notna

    def isin(self, values: Any) -> Self:
        if not is_listlike(known(values)):
            raise TypeError(
                "only list-like objects are allowed to be passed to isin(), "
                f"you passed a `{type(values).__name__}`"
            )
        wanted = {hashable(known(value)) for value in to_list(values)}
        return self._test_cells(lambda cell: hashable(cell) in wanted)

    def astype(self, dtype: Any, copy: Any = None) -> Self:
        return self._by_column(dtype, Column.astype)

    def fillna(self, value: Any) -> Self:
        def fill(column: Column, filler: Any) -> Column:
            if is_listlike(filler):
                fillers = self._operand(filler).cells
            else:
                fillers = [plain(filler)] * len(column.cells)
            pairs = zip(column.cells, fillers, strict=True)
            return column.like([filler if is_missing(cell) else cell for cell, filler in pairs])

        return self._by_column(value, fill)

    def _by_column(self, argument: Any, change: Callable[[Column, Any], Column]) -> Self:
        """A DataFrame also takes a mapping with an argument for each column."""
        return self._map_columns(lambda column: change(column, argument))

    def replace(self, to_replace: Any, value: Any = ...) -> Self:
        if isinstance(to_replace, Mapping) and value is ...:
            swaps = dict(to_replace)
        elif isinstance(to_replace, Mapping) or value is ...:
            raise NotModelled("these arguments")
        else:
            olds = listed(to_replace)
            swaps = dict(
                zip(olds, to_list(value) if is_listlike(value) else [value] * len(olds), strict=True)
            )
        if any(isinstance(new, Mapping) for new in swaps.values()):
            return self._by_column(swaps, lambda column, inner: _swapped(column, inner))
        return self._map_columns(lambda column: _swapped(column, swaps))

    def abs(self) -> Self:
        return self._map_cells(abs)

    def round(self, decimals: int = 0) -> Self:
        return self._map_cells(lambda cell: round(cell, decimals) if isinstance(cell, float) else cell)

    def clip(self, lower: Any = None, upper: Any = None) -> Self:
        def bound(cell: Any) -> Any:
            cell = plain(lower) if lower is not None and cell < lower else cell
            return plain(upper) if upper is not None and cell > upper else cell

        return self._map_cells(bound)

    def shift(self, periods: int = 1) -> Self:
        sources = [at - periods if 0 <= at - periods < len(self) else None for at in range(len(self))]
        return self._map_columns(lambda column: column.take_or_missing(sources))

    def ffill(self) -> Self:
        def carry(column: Column) -> Column:
            last = NAN
            return column.like([last := last if is_missing(cell) else cell for cell in column.known_cells()])

        return self._map_columns(carry)

    def duplicated(self, subset: Any = None, keep: Any = "first") -> Any:
        return self._series_class(
            Column(_repeats(self._keys(subset), keep), "bool"), self._index, name=vars(self).get("name")
        )

    def drop_duplicates(self, subset: Any = None, *, keep: Any = "first", ignore_index: bool = False) -> Self:
        flags = _repeats(self._keys(subset), keep)
        return self._take([at for at, repeats in enumerate(flags) if not repeats])._renumbered(ignore_index)


def relabelled(index: Index, labels: Any) -> Index:
    if isinstance(labels, bridge.Unknown):
        return Index(Column([labels] * len(index), "unknown"))
    new = Index(labels)
    if len(new) != len(index):
        raise ValueError(
            f"Length mismatch: Expected axis has {len(index)} elements, new values have {len(new)} elements"
        )
    return new


def _swapped(column: Column, swaps: Mapping[Any, Any]) -> Column:
    swaps = {hashable(old): new for old, new in swaps.items()}
    cells = [cell if is_listlike(cell) else swaps.get(hashable(cell), cell) for cell in column.known_cells()]
    swapped = column.like(cells)
    return Column(cells, "object") if column.dtype == "str" and swapped.dtype != "str" else swapped


def _repeats(keys: list[Any], keep: Any) -> list[bool]:
    first = {key: position for position, key in reversed(list(enumerate(keys)))}
    last = {key: position for position, key in enumerate(keys)}
    if keep is False:
        return [first[key] != last[key] for key in keys]
    kept = last if keep == "last" else first
    return [kept[key] != position for position, key in enumerate(keys)]


def _add_operator(name: str, aliases: tuple[str, ...]) -> None:
    def forward(self: Labelled, other: Any) -> Any:
        return self._by_column(self._operand(other), lambda column, operand: operate(name, column, operand))

    def reflected(self: Labelled, other: Any) -> Any:
        return self._by_column(self._operand(other), lambda column, operand: operate(name, operand, column))

    for alias in (f"__{name}__", *aliases):
        setattr(Labelled, alias, modelled(forward, f"pandas {name}()"))
    if name in ARITHMETIC:
        setattr(Labelled, f"__r{name}__", modelled(reflected, f"pandas {name}()"))


def _add_reduction(name: str) -> None:
    def method(
        self: Labelled, axis: Any = 0, numeric_only: bool = False, dtype: None = None, out: None = None
    ) -> Any:
        return self._reduce(name, axis, numeric_only)

    setattr(Labelled, name, modelled(method, f"pandas {name}()"))


for _name in (*COMPARISONS, *ARITHMETIC):
    _add_operator(
        _name, () if _name in ("and", "or", "xor") else ("div", _name) if _name == "truediv" else (_name,)
    )
for _name in REDUCTIONS.keys() - {"first", "last"}:
    _add_reduction(_name)
