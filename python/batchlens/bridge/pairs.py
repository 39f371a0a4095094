"""For one call that changes several pictures alike, such as an image and its mask."""

from collections.abc import Sequence
from typing import Any

from .unknowns import Unknown
from .values import Tracked


def matched(inputs: Sequence[Any], results: Any) -> list[Any]:
    """A result for each input, which comes from that input's file alone."""
    if isinstance(results, Unknown):
        return [results] * len(inputs)
    for before, after in zip(inputs, results, strict=True):
        if isinstance(before, Tracked) and isinstance(after, Tracked) and before._node[1] is not None:
            after._node = (after._node[0], before._node[1], *after._node[2:])
    return list(results)
