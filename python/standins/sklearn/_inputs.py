"""Lists, arrays and tables as scikit-learn takes them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from batchlens.modelled import NotModelled, known
from numpy.random import _generator_for


def plain(value: Any) -> Any:
    return known(value.item() if hasattr(known(value), "item") else value)


def values_of(data: Any) -> list[Any]:
    """The Python values of a column, with a row of several as a tuple."""
    data = data.values if hasattr(known(data), "columns") else data
    values = known(data.tolist()) if hasattr(data, "tolist") else list(data)
    rows = (tuple(value) if isinstance(value, list) else value for value in values)
    return [plain(row[0] if isinstance(row, tuple) and len(row) == 1 else row) for row in rows]


def labels_of(data: Any, name: str) -> list[Any]:
    if data is None:
        raise ValueError(f"The '{name}' parameter should not be None.")
    labels = values_of(data)
    if any(label is None or (isinstance(label, float) and math.isnan(label)) for label in labels):
        if any(isinstance(label, str) for label in labels):
            if not hasattr(data, "dtype"):
                raise NotModelled("a list of text and NaN")
            raise ValueError("Input contains NaN")
        raise ValueError(f"Input {name} contains NaN.")
    return labels


def common_length(*arrays: Any) -> int:
    lengths = [len(known(array)) for array in arrays if array is not None]
    if len(set(lengths)) > 1:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")
    return lengths[0]


def positions_by_label(labels: Iterable[Any]) -> dict[Any, list[int]]:
    """In the order in which the labels first appear."""
    positions: dict[Any, list[int]] = {}
    for position, label in enumerate(labels):
        positions.setdefault(label, []).append(position)
    return positions


def sorted_groups(labels: Iterable[Any]) -> list[list[int]]:
    """The positions of each label, in the order of `np.unique`."""
    return [positions for _, positions in sorted(positions_by_label(labels).items())]


def index_array(positions: Iterable[int]) -> Any:
    return np.array(list(positions), dtype="int64")


def take(data: Any, positions: list[int]) -> Any:
    if hasattr(data, "iloc"):
        return data.iloc[positions]
    return (
        data[index_array(positions)] if hasattr(data, "shape") else [data[position] for position in positions]
    )


check_random_state = _generator_for


def shuffled(random: Any, items: Iterable[Any]) -> list[Any]:
    """NumPy's legacy `permutation`, and its `choice` without replacement, are both this."""
    items = list(items)
    random.shuffle(items)
    return items
