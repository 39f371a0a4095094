"""Random draws. Inside a sample they are recorded, so that it can run again with other results."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import notes
from .run_state import state

# Fixed, so that two audits of the same files agree.
_generator = random.Random(0)
_JUST_UNDER_ONE = 1 - 2**-53
_FAR_IN_SIGMAS = 4


class Draw(NamedTuple):
    result: Any
    # Every possible result, or the extremes of a continuous draw.
    options: Sequence[Any]
    weights: Sequence[float] | None = None
    continuous: bool = False


class DrawLog:
    """The draws of one run of one sample. The first ones are forced, and the rest are free."""

    __slots__ = ("draws", "echo", "forced", "marks")

    def __init__(self, forced: Sequence[Any] = ()) -> None:
        self.forced = forced
        self.draws: list[Draw] = []
        # Where each seed was set, and the draw to repeat next after one is set again.
        self.marks: dict[object, int] = {}
        self.echo: int | None = None


def in_sample() -> bool:
    return state.draw_log is not None


def reseed(seed: object) -> None:
    """Setting one seed twice in a sample repeats its draws, which is how an image and its mask stay alike."""
    if (log := state.draw_log) is not None:
        log.echo = log.marks.get(seed)
        log.marks.setdefault(seed, len(log.draws))


def _record(
    result: Any, options: Sequence[Any], weights: Sequence[float] | None = None, *, continuous: bool = False
) -> Any:
    log = state.draw_log
    if log is None:
        state.unseeded_draws += 1
        if state.unseeded_draws == 1 and not state.data_depth:
            notes.assume_here("a draw outside a sample or a batch is made once, and is not varied.")
        return result
    position = len(log.draws)
    if log.echo is not None:
        if log.echo < position and log.draws[log.echo].options == options:
            log.echo += 1
            return log.draws[log.echo - 1].result
        log.echo = None
    if position < len(log.forced):
        forced = log.forced[position]
        if min(options) <= forced <= max(options) if continuous else forced in options:
            result = forced
    log.draws.append(Draw(result, options, weights, continuous))
    return result


def chance(probability: float) -> bool:
    if probability <= 0 or probability >= 1:
        return probability >= 1
    return pick(2, (1 - probability, probability)) == 1


def pick(count: int, weights: Sequence[float] | None = None) -> int:
    """An index below `count`."""
    if weights is None:
        return integer(0, count - 1)
    possible = [index for index in range(count) if weights[index] > 0]
    chances = [weights[index] for index in possible]
    return int(_record(_generator.choices(possible, chances)[0], possible, chances))


def integer(low: int, high: int) -> int:
    """From `low` to `high`, both included."""
    if low == high:
        return low
    return int(_record(low + int(_generator.random() * (high - low + 1)), range(low, high + 1)))


def uniform(low: float, high: float) -> float:
    share: float = _record(_generator.random(), (0.0, _JUST_UNDER_ONE), continuous=True)
    return low + (high - low) * share


def normal(mean: float, sigma: float) -> float:
    extremes = (-_FAR_IN_SIGMAS, _FAR_IN_SIGMAS)
    distance: float = _record(_generator.gauss(0, 1), extremes, continuous=True)
    return mean + sigma * distance


def permutation(count: int) -> list[int]:
    """Inside a sample, which item comes first is the draw that is varied."""
    # Several times quicker than `shuffle`, which is written in Python.
    keys = [_generator.random() for _ in range(count)]
    order = sorted(range(count), key=keys.__getitem__)
    if state.draw_log is None:
        state.unseeded_draws += count
    if count > 1:
        first = order.index(integer(0, count - 1))
        order[0], order[first] = order[first], order[0]
    return order
