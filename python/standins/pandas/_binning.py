"""`cut` and `qcut`, by which scripts stratify on a number."""

import bisect
import statistics
from typing import Any

from batchlens.modelled import NotModelled, known, modelled

from ._column import NAN, NUMERIC, Column, is_listlike, is_missing, to_list
from ._series import Series


def _numbers(x: Any) -> list[Any]:
    column = Column.of(x)
    if column.dtype not in NUMERIC or len(set(column.present())) < 2:
        raise NotModelled("values that span no range")
    return column.present()


@modelled
def cut(x: Any, bins: Any, right: bool = True, labels: Any = None, *, include_lowest: bool = False) -> Any:
    numbers = _numbers(x)
    if is_listlike(known(bins)):
        edges = to_list(bins)
    else:
        low, high = min(numbers), max(numbers)
        edges = [low + at * ((high - low) / bins) for at in range(bins)] + [high]
        edges[0 if right else -1] += (high - low) * (-0.001 if right else 0.001)
    names = range(len(edges) - 1) if labels is False else [] if labels is None else to_list(labels)
    if len(names) != len(edges) - 1 or edges != sorted(set(edges)):
        raise NotModelled("intervals as labels, or edges that repeat")

    def name(cell: Any) -> Any:
        place = (bisect.bisect_left if right else bisect.bisect_right)(edges, cell) - 1
        place = 0 if include_lowest and cell == edges[0] else place
        return names[place] if 0 <= place < len(names) and not is_missing(cell) else NAN

    binned = Series(x).map(name)
    if labels is not False:
        binned = binned._with(Column(binned._column.cells, "category", list(names)))
    return binned if isinstance(x, Series) else binned.values


@modelled
def qcut(x: Any, q: Any, labels: Any = None, *, duplicates: str = "raise") -> Any:
    if not isinstance(q, int):
        raise NotModelled("a list of quantiles")
    numbers = _numbers(x)
    edges = [min(numbers), *statistics.quantiles(numbers, n=q, method="inclusive"), max(numbers)]
    return cut(x, sorted(set(edges)) if duplicates == "drop" else edges, labels=labels, include_lowest=True)
