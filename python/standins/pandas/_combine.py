"""`concat`, `merge` and `get_dummies`."""

from collections.abc import Mapping
from typing import Any

from batchlens.modelled import NotModelled, known, modelled

from ._column import NAN, NUMERIC, Column, key_rows, listed
from ._grid import Grid
from ._index import Index, joined_labels, numbered
from ._labelled import is_across
from ._series import Series, column_for

Pairs = list[tuple[int | None, int | None]]


def _source(parts: list[Any]) -> Any:
    """Cells from several files blame none of them."""
    sources = {part._source.path: part._source for part in parts if part._source is not None}
    return sources.popitem()[1] if len(sources) == 1 else None


@modelled
def concat(
    objs: Any,
    axis: Any = 0,
    join: str = "outer",
    ignore_index: bool = False,
    *,
    sort: bool = False,
    copy: Any = None,
) -> Any:
    if isinstance(known(objs), Mapping) or sort:
        raise NotModelled("a mapping, or sort=True")
    parts = [known(part) for part in objs if part is not None]
    if not parts:
        raise ValueError("No objects to concatenate")
    for part in parts:
        if not isinstance(part, Series | Grid):
            raise TypeError(
                f"cannot concatenate object of type '{type(part)}'; only Series and DataFrame objs are valid"
            )
    if is_across(axis):
        return _side_by_side(parts, join, ignore_index)
    index = Index(Column.joined([part._index._column for part in parts]))
    index.names = list(parts[0]._index.names)
    if all(isinstance(part, Series) for part in parts):
        name = parts[0].name if all(part.name == parts[0].name for part in parts) else None
        column = Column.joined([part._column for part in parts])
        return Series._of(column, index, name, _source(parts))._renumbered(ignore_index)
    tables = [Grid._frame_class(part) for part in parts]
    header = joined_labels([table._header for table in tables], join)
    columns = [
        Column.joined(
            [table._named(name) if name in table else column_for(table._index, NAN) for table in tables]
        )
        for name in header
    ]
    return Grid._frame_class._of(columns, header, index, _source(parts))._renumbered(ignore_index)


def _side_by_side(parts: list[Any], join: str, ignore_index: bool) -> Grid:
    index = joined_labels([part._index for part in parts], join)
    unnamed = iter(range(len(parts)))
    named = [
        pair
        for part in parts
        for pair in (
            part.items() if part.ndim == 2 else [(next(unnamed) if part.name is None else part.name, part)]
        )
    ]
    header = numbered(len(named)) if ignore_index else Index([name for name, _ in named])
    columns = [column_for(index, series) for _, series in named]
    return Grid._frame_class._of(columns, header, index, _source(parts))


@modelled
def merge(
    left: Any,
    right: Any,
    how: str = "inner",
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    left_index: bool = False,
    right_index: bool = False,
    *,
    suffixes: tuple[str | None, str | None] = ("_x", "_y"),
    validate: str | None = None,
) -> Grid:
    left, right = Grid._frame_class(known(left)), Grid._frame_class(known(right))
    if how not in ("inner", "left", "right", "outer") or (left_index and not right_index):
        raise NotModelled(f"how={how!r} or left_index alone")
    if on is None and left_on is None and not left_index:
        on = [name for name in left if name in right]
        if not on:
            raise NotModelled("no column in common")
    left_names = [] if left_index else listed(left_on if on is None else on)
    right_names = [] if right_index else listed(right_on if on is None else on)
    right_keys = [right._named(name) for name in right_names] or right._index._levels()
    left_keys = [left._named(name) for name in left_names] or left._index._levels()
    for name, ours, theirs in zip(left_names, left_keys, right_keys, strict=False):
        dtypes = {ours.dtype, theirs.dtype}
        if "str" in dtypes and dtypes & NUMERIC and ours.cells and theirs.cells:
            raise ValueError(
                f"You are trying to merge on {ours.dtype} and {theirs.dtype} columns for key '{name}'. "
                "If you wish to proceed you should use pd.concat"
            )
    sides = (validate or "").replace("_to_", ":").split(":")
    for side, keys in zip(sides, (left_keys, right_keys), strict=False):
        if side in ("1", "one") and len(set(key_rows(keys))) < len(keys[0].cells):
            raise NotModelled("keys that fail validation")
    pairs = _match(key_rows(left_keys), key_rows(right_keys), how)
    shared = {ours for ours, theirs in zip(left_names, right_names, strict=False) if ours == theirs}
    table = _joined_table(left, right, pairs, shared, suffixes)
    if right_index:
        labels = _coalesced(left._index._column, right._index._column, pairs)
        table._index = Index(labels, name=left._index.name)
    return table


def _match(left: list[tuple[Any, ...]], right: list[tuple[Any, ...]], how: str) -> Pairs:
    if how == "right":
        return [(ours, theirs) for theirs, ours in _match(right, left, "left")]
    partners: dict[tuple[Any, ...], list[int | None]] = {}
    for position, key in enumerate(right):
        partners.setdefault(key, []).append(position)
    alone: list[int | None] = [] if how == "inner" else [None]
    keyed = [(key, (ours, theirs)) for ours, key in enumerate(left) for theirs in partners.get(key, alone)]
    if how != "outer":
        return [pair for _, pair in keyed]
    left_keys = set(left)
    unmatched = [(key, (None, theirs)) for theirs, key in enumerate(right) if key not in left_keys]
    return [pair for _, pair in sorted([*keyed, *unmatched], key=lambda entry: entry[0])]


def _coalesced(left: Column, right: Column, pairs: Pairs) -> Column:
    return left.like(
        [right.cells[theirs or 0] if ours is None else left.cells[ours] for ours, theirs in pairs]
    )


def _joined_table(left: Grid, right: Grid, pairs: Pairs, shared: set[Any], suffixes: tuple[Any, Any]) -> Grid:
    clashing = [name for name in left if name in right and name not in shared]
    if clashing and not any(suffixes):
        raise ValueError(f"columns overlap but no suffix specified: {Index(clashing)!r}")
    names, columns = [], []
    for side, table in enumerate((left, right)):
        positions = [pair[side] for pair in pairs]
        for name, column in zip(table._header, table._columns, strict=True):
            if name not in shared:
                names.append(f"{name}{suffixes[side] or ''}" if name in clashing else name)
                columns.append(column.take_or_missing(positions))
            elif table is left:
                names.append(name)
                columns.append(_coalesced(column, right._named(name), pairs))
    return Grid._frame_class._of(columns, Index(names), numbered(len(pairs)), _source([left, right]))


@modelled
def get_dummies(
    data: Any,
    prefix: str | None = None,
    prefix_sep: str = "_",
    *,
    columns: Any = None,
    drop_first: bool = False,
    dtype: Any = bool,
) -> Any:
    if isinstance(known(data), Grid):
        names = list(data.select_dtypes(["object", "category"]) if columns is None else columns)
        dummies = [
            get_dummies(data[name], prefix or name, prefix_sep, drop_first=drop_first, dtype=dtype)
            for name in names
        ]
        return concat([data.drop(columns=names), *dummies], axis=1)
    series = Series(data)
    categories = (series._column.astype("category").categories or [])[drop_first:]
    flags = {
        category if prefix is None else f"{prefix}{prefix_sep}{category}": series == category
        for category in categories
    }
    return Grid._frame_class(flags, index=series._index, dtype=dtype)
