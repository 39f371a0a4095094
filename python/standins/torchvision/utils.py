"""`torchvision.utils`."""

from typing import Any

from _inert import ignore
from batchlens import bridge


def make_grid(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if "range" in kwargs:
        bridge.removed_keyword("make_grid", "range", "torchvision 0.14", "value_range")
    return bridge.call("torchvision.utils.make_grid", tensor, *args, **kwargs)


def save_image(tensor: Any, fp: Any, format: str | None = None, **kwargs: Any) -> None:
    bridge.write_placeholder(fp)


_log_api_usage_once = ignore

__getattr__ = bridge.fallback(__name__, original=True)
