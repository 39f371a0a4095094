"""`torchvision.utils`."""

from typing import Any

from batchlens import bridge


def make_grid(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if "range" in kwargs:
        error = TypeError("make_grid() got an unexpected keyword argument 'range'")
        bridge.removed("make_grid(range=...)", "torchvision 0.14", "value_range", raises=error)
    return bridge.call("torchvision.utils.make_grid", tensor, *args, **kwargs)


def save_image(tensor: Any, fp: Any, format: str | None = None, **kwargs: Any) -> None:
    bridge.write_placeholder(fp)


def _log_api_usage_once(obj: object) -> None:
    pass


__getattr__ = bridge.fallback(__name__, original=True)
