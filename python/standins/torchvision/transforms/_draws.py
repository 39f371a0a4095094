"""The `get_params` methods, with which a script gives an image and its mask the same draw."""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from batchlens import bridge
from batchlens.bridge import draws, packages

Range = Sequence[float]


def _crop(img: Any, output_size: Any) -> Any:
    freedom = bridge.call("torchvision.v1.RandomCrop.get_params", img, output_size)
    if isinstance(freedom, bridge.Unknown):
        return freedom
    down, across, height, width = freedom
    return draws.integer(0, down), draws.integer(0, across), height, width


def _resized_crop(img: Any, scale: Range, ratio: Range) -> Any:
    # Few distinct shares keep the core's answers reusable from one sample to the next.
    share = (scale[0], (scale[0] + scale[1]) / 2, scale[1])[draws.pick(3)]
    return bridge.call("torchvision.v1.RandomResizedCrop.get_params", img, share, scale, ratio)


def _erasure(img: Any, scale: Range, ratio: Range, value: Any = None) -> Any:
    return *(bridge.number("int") for _ in range(4)), torch.zeros(1, 1, 1)


def _real(name: str, *args: Any, **kwargs: Any) -> Any:
    return getattr(packages.original("torchvision.transforms.transforms", overridden=False), name).get_params(
        *args, **kwargs
    )


GET_PARAMS: dict[str, Any] = {
    "RandomCrop": _crop,
    "RandomResizedCrop": _resized_crop,
    "RandomErasing": _erasure,
}
for _name in ("RandomRotation", "RandomAffine", "ColorJitter", "RandomPerspective", "GaussianBlur"):
    GET_PARAMS[_name] = functools.partial(_real, _name)
