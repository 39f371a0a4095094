"""Sorting in which `2.png` comes before `10.png`."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from batchlens import bridge
from batchlens.modelled import modelled


def natsort_key(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(map(natsort_key, value))
    pieces = re.split(r"(\d+)", str(value))
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)]


@modelled
def natsorted(
    seq: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False
) -> list[Any]:
    return sorted(seq, key=lambda item: natsort_key(key(item) if key else item), reverse=reverse)


__getattr__ = bridge.fallback(__name__)
