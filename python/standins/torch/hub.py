"""Downloads succeed, and what they bring is unknown."""

from typing import Any

from batchlens import bridge


def load_state_dict_from_url(url: str, *_args: object, **_kwargs: object) -> Any:
    bridge.assume("Pretrained weights download and load without fault.")
    return bridge.unknown("downloaded weights")


__getattr__ = bridge.fallback(__name__)
