"""einops."""

import re
from typing import Any

from batchlens import bridge

__version__ = bridge.Version("0.8.2")


@bridge.raises("EinopsError")
class EinopsError(RuntimeError):
    pass


def reduce(tensor: Any, pattern: str, reduction: Any, **axes_lengths: Any) -> Any:
    return bridge.call("einops.apply", tensor, pattern, reduction, axes_lengths)


def rearrange(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return reduce(tensor, pattern, "rearrange", **axes_lengths)


def repeat(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return reduce(tensor, pattern, "repeat", **axes_lengths)


def einsum(*tensors_and_pattern: Any) -> Any:
    *tensors, pattern = tensors_and_pattern
    letters: dict[str, str] = {}
    equation = re.sub(r"\w+", lambda name: letters.setdefault(name[0], chr(ord("a") + len(letters))), pattern)
    return bridge.call(
        f"{'numpy' if type(tensors[0]).__module__ == 'numpy' else 'torch'}.einsum", equation, *tensors
    )


__getattr__ = bridge.fallback(__name__)
