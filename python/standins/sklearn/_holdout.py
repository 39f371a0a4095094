"""Random train and test parts, drawn as scikit-learn draws them."""

import math
from collections.abc import Iterator
from typing import Any

from batchlens.modelled import modelled, modelled_methods

from ._inputs import (
    check_random_state,
    common_length,
    index_array,
    labels_of,
    plain,
    positions_by_label,
    shuffled,
    sorted_groups,
    take,
)

Parts = tuple[list[int], list[int]]


def _sizes(total: int, test_size: Any, train_size: Any, default_test_size: float) -> tuple[int, int]:
    test_size, train_size = plain(test_size), plain(train_size)
    if test_size is None and train_size is None:
        test_size = default_test_size
    for name, size in (("test_size", test_size), ("train_size", train_size)):
        if size is not None and not 0 < size < (1 if isinstance(size, float) else total):
            raise ValueError(
                f"{name}={size} should be either positive and smaller than the number of samples {total} "
                "or a float in the (0, 1) range"
            )
    if isinstance(test_size, float) and isinstance(train_size, float) and test_size + train_size > 1:
        raise ValueError(
            f"The sum of test_size and train_size = {train_size + test_size}, should be in the (0, 1) range. "
            "Reduce test_size and/or train_size."
        )
    test = math.ceil(test_size * total) if isinstance(test_size, float) else test_size
    train = math.floor(train_size * total) if isinstance(train_size, float) else train_size
    train, test = total - test if train is None else train, total - train if test is None else test
    if train + test > total:
        raise ValueError(
            f"The sum of train_size and test_size = {train + test}, should be smaller than the number of "
            f"samples {total}. Reduce test_size and/or train_size."
        )
    if train == 0:
        raise ValueError(
            f"With n_samples={total}, test_size={test_size} and train_size={train_size}, the resulting "
            "train set will be empty. Adjust any of the aforementioned parameters."
        )
    return train, test


def _random_parts(random: Any, total: int, train: int, test: int) -> Parts:
    order = shuffled(random, range(total))
    return order[test : test + train], order[:test]


def _quotas(random: Any, counts: list[int], draws: int) -> list[int]:
    """Each class's share of the draws. What rounding leaves goes to the largest remainders, ties by lot."""
    total = sum(counts)
    shares = [count / total * draws for count in counts]
    quotas = [math.floor(share) for share in shares]
    by_remainder = positions_by_label(share - quota for share, quota in zip(shares, quotas, strict=True))
    for remainder in sorted(by_remainder, reverse=True):
        if (lacking := draws - sum(quotas)) > 0:
            for lucky in shuffled(random, by_remainder[remainder])[:lacking]:
                quotas[lucky] += 1
    return quotas


def _classes(y: Any, train: int, test: int) -> list[list[int]]:
    labels = [" ".join(map(str, label)) if isinstance(label, tuple) else label for label in labels_of(y, "y")]
    classes = sorted_groups(labels)
    if lonely := [labels[members[0]] for members in classes if len(members) < 2]:
        raise ValueError(
            "The least populated classes in y have only 1 member, which is too few. The minimum number of "
            f"groups for any class cannot be less than 2. Classes with too few members are: {lonely}"
        )
    for name, size in (("train_size", train), ("test_size", test)):
        if size < len(classes):
            raise ValueError(
                f"The {name} = {size} should be greater or equal to the number of classes = {len(classes)}"
            )
    return classes


def _stratified_parts(random: Any, classes: list[list[int]], train: int, test: int) -> Parts:
    train_quotas = _quotas(random, [len(members) for members in classes], train)
    left = [len(members) - quota for members, quota in zip(classes, train_quotas, strict=True)]
    parts: Parts = ([], [])
    for members, trained, tested in zip(classes, train_quotas, _quotas(random, left, test), strict=True):
        order = shuffled(random, members)
        parts[0].extend(order[:trained])
        parts[1].extend(order[trained : trained + tested])
    return shuffled(random, parts[0]), shuffled(random, parts[1])


@modelled
def train_test_split(
    *arrays: Any,
    test_size: Any = None,
    train_size: Any = None,
    random_state: Any = None,
    shuffle: bool = True,
    stratify: Any = None,
) -> list[Any]:
    if not arrays:
        raise ValueError("At least one array required as input")
    total = common_length(*arrays)
    train, test = _sizes(total, test_size, train_size, 0.25)
    if shuffle is False and stratify is not None:
        raise ValueError("Stratified train/test split is not implemented for shuffle=False")
    if shuffle is False:
        parts = list(range(train)), list(range(train, train + test))
    elif stratify is None:
        parts = _random_parts(check_random_state(random_state), total, train, test)
    else:
        common_length(arrays[0], stratify)
        parts = _stratified_parts(
            check_random_state(random_state), _classes(stratify, train, test), train, test
        )
    return [take(array, part) for array in arrays for part in parts]


@modelled_methods
class ShuffleSplit:
    _default_splits = 10
    _default_test_size = 0.1

    def __init__(
        self,
        n_splits: int | None = None,
        *,
        test_size: Any = None,
        train_size: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_splits = self._default_splits if n_splits is None else n_splits
        self.test_size, self.train_size, self.random_state = test_size, train_size, random_state

    def _sizes(self, total: int) -> tuple[int, int]:
        return _sizes(total, self.test_size, self.train_size, self._default_test_size)

    def _draw(self, random: Any, total: int, y: Any, groups: Any) -> Parts:
        return _random_parts(random, total, *self._sizes(total))

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Any, Any]]:
        total, random = common_length(X, y, groups), check_random_state(self.random_state)
        draws = [self._draw(random, total, y, groups) for _ in range(self.n_splits)]
        return ((index_array(train), index_array(test)) for train, test in draws)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits


class StratifiedShuffleSplit(ShuffleSplit):
    def _draw(self, random: Any, total: int, y: Any, groups: Any) -> Parts:
        sizes = self._sizes(total)
        return _stratified_parts(random, _classes(y, *sizes), *sizes)


class GroupShuffleSplit(ShuffleSplit):
    _default_splits = 5
    _default_test_size = 0.2

    def _draw(self, random: Any, total: int, y: Any, groups: Any) -> Parts:
        members = sorted_groups(labels_of(groups, "groups"))
        parts = super()._draw(random, len(members), None, None)
        train, test = (sorted(position for group in part for position in members[group]) for part in parts)
        return train, test
