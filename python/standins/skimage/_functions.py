"""Makes a function for each that the core models."""

import functools
from collections.abc import Callable
from typing import Any

from batchlens import bridge


def functions(module: str) -> dict[str, Callable[..., Any]]:
    names = bridge.call(f"skimage.{module}")
    return {name: functools.partial(bridge.call, f"skimage.{module}.{name}") for name in names}
