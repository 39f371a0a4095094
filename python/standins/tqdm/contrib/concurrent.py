"""Pools run inline."""

from typing import Any

from . import tmap


def thread_map(fn: Any, *iterables: Any, **options: Any) -> list[Any]:
    return list(tmap(fn, *iterables))


process_map = thread_map
