"""Work that is mapped over many files. After its first exception the rest is tried, to name every file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..bridge import errors
from .attempts import Attempt


def _blame_all(error: Exception, function: Callable[[Any], Any], items: list[Any]) -> None:
    guilty: list[Any] = []
    for item in items:
        attempt = Attempt(lambda key: function(key) is None, item, None)
        if attempt.error is not None:
            why = errors.blame_of(attempt.error)
            guilty += why.files if why else attempt.touched
    if guilty:
        first = errors.blame_of(error)
        errors.blame(error, guilty, first.cause if first else "Other")


def sweep(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    remaining = iter(items)
    for item in remaining:
        try:
            result = function(item)
        except Exception as error:
            _blame_all(error, function, [item, *remaining])
            raise
        yield result
