"""The KFold family. Each kind only says which samples make up each test fold."""

import functools
import math
import operator
from collections import Counter
from collections.abc import Iterator
from typing import Any

from batchlens import bridge
from batchlens.modelled import known, modelled_methods

from ._inputs import (
    check_random_state,
    common_length,
    index_array,
    labels_of,
    plain,
    positions_by_label,
    shuffled,
    sorted_groups,
)

Folds = list[list[int]]


def _cut(items: list[Any], pieces: int) -> list[list[Any]]:
    """As `np.array_split`: the first pieces are the longer."""
    size, longer = divmod(len(items), pieces)
    edges = [piece * size + min(piece, longer) for piece in range(pieces + 1)]
    return [items[start:stop] for start, stop in zip(edges, edges[1:], strict=False)]


def _mean(numbers: list[Any]) -> float:
    """Rounded at each step as NumPy's is, since the last bit settles ties. `sum` would be more exact."""
    return functools.reduce(operator.add, numbers) / len(numbers)


def _deviation(numbers: list[Any]) -> float:
    mean = _mean(numbers)
    return math.sqrt(_mean([(number - mean) * (number - mean) for number in numbers]))


@modelled_methods
class KFold:
    def __init__(self, n_splits: Any = 5, shuffle: Any = False, random_state: Any = None) -> None:
        self.n_splits, self.shuffle, self.random_state = n_splits, shuffle, random_state
        if isinstance(n_splits, bridge.Unknown) or isinstance(shuffle, bridge.Unknown):
            return
        if plain(n_splits) <= 1:
            raise ValueError(
                "k-fold cross-validation requires at least one train/test split by setting "
                f"n_splits=2 or more, got n_splits={n_splits}."
            )
        if not shuffle and random_state is not None:
            raise ValueError(
                "Setting a random_state has no effect since shuffle is False. You should leave random_state "
                "to its default (None), or set shuffle=True."
            )

    def _ordered(self, items: Any, random: Any) -> list[Any]:
        return shuffled(random, items) if known(self.shuffle) else list(items)

    def _folds(self, total: int, y: Any, groups: Any, random: Any) -> Folds:
        return _cut(self._ordered(range(total), random), self.n_splits)

    def _class_labels(self, y: Any) -> list[Any]:
        labels = labels_of(y, "y")
        kind = None
        if isinstance(labels[0], tuple):
            is_binary = len({cell for row in labels for cell in row}) <= 2
            kind = "multilabel-indicator" if is_binary else "multiclass-multioutput"
        elif any(isinstance(label, float) and not label.is_integer() for label in labels):
            kind = "continuous"
        if kind:
            raise ValueError(f"Supported target types are: ('binary', 'multiclass'). Got '{kind}' instead.")
        if max(Counter(labels).values()) < self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} cannot be greater than the number of members in each class."
            )
        return labels

    def _groups(self, groups: Any) -> list[list[int]]:
        members = sorted_groups(labels_of(groups, "groups"))
        if self.n_splits > len(members):
            raise ValueError(
                f"Cannot have number of splits n_splits={self.n_splits} greater than the number of "
                f"groups: {len(members)}."
            )
        return members

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Any, Any]]:
        total = common_length(X, y, groups)
        if known(self.n_splits) > total:
            raise ValueError(
                f"Cannot have number of splits n_splits={self.n_splits} greater than the number of samples: "
                f"n_samples={total}."
            )
        folds = map(set, self._folds(total, y, groups, check_random_state(self.random_state)))
        return (
            (index_array(at for at in range(total) if at not in test), index_array(sorted(test)))
            for test in folds
        )

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits


class StratifiedKFold(KFold):
    def _folds(self, total: int, y: Any, groups: Any, random: Any) -> Folds:
        folds: Folds = [[] for _ in range(self.n_splits)]
        dealt = 0
        # The classes are dealt round the folds like cards, each going on where the last stopped.
        for members in positions_by_label(self._class_labels(y)).values():
            places = sorted(card % self.n_splits for card in range(dealt, dealt + len(members)))
            for position, fold in zip(members, self._ordered(places, random), strict=True):
                folds[fold].append(position)
            dealt += len(members)
        return folds


class GroupKFold(KFold):
    def _folds(self, total: int, y: Any, groups: Any, random: Any) -> Folds:
        members = self._groups(groups)
        if self.shuffle:
            pieces = _cut(shuffled(random, members), self.n_splits)
            return [[position for group in piece for position in group] for piece in pieces]
        folds: Folds = [[] for _ in range(self.n_splits)]
        for group in sorted(members, key=len)[::-1]:
            min(folds, key=len).extend(group)
        return folds


class StratifiedGroupKFold(KFold):
    def _folds(self, total: int, y: Any, groups: Any, random: Any) -> Folds:
        labels = self._class_labels(y)
        sizes = dict(sorted(Counter(labels).items()))
        folds: Folds = [[] for _ in range(self.n_splits)]
        held: list[Counter[Any]] = [Counter() for _ in folds]

        def unevenness(fold: int, added: Counter[Any]) -> float:
            def shares(label: Any) -> list[float]:
                return [
                    (counts[label] + added[label] * (at == fold)) / sizes[label]
                    for at, counts in enumerate(held)
                ]

            return _mean([_deviation(shares(label)) for label in sizes])

        counted = [
            (group, Counter(labels[at] for at in group))
            for group in self._ordered(self._groups(groups), random)
        ]
        # The most lopsided group goes first, each to the fold where the classes stay most even.
        for group, counts in sorted(
            counted, key=lambda entry: -_deviation([entry[1][label] for label in sizes])
        ):
            best, lowest = 0, unevenness(0, counts)
            for fold in range(1, self.n_splits):
                score = unevenness(fold, counts)
                is_tied = abs(score - lowest) <= 1e-8 + 1e-5 * lowest
                if score < lowest or (is_tied and len(folds[fold]) < len(folds[best])):
                    best, lowest = fold, score
            folds[best].extend(group)
            held[best].update(counts)
        return folds
