"""The `get_params` methods, with which a script gives an image and its mask the same draw."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from batchlens import bridge
from batchlens.bridge import draws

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
    return bridge.call("torchvision.v1.RandomResizedCrop.get_params", img, share)


def _within(degrees: Range) -> float:
    return draws.uniform(degrees[0], degrees[1])


def _affine(
    degrees: Range, translate: Range | None, scale_ranges: Range | None, shears: Range | None, img_size: Range
) -> Any:
    reach = [share * side for share, side in zip(translate or (0, 0), img_size, strict=False)]
    shift = tuple(round(draws.uniform(-most, most)) if most else 0 for most in reach)
    shear = (_within(shears) if shears else 0.0, _within(shears[2:]) if shears and len(shears) == 4 else 0.0)
    return _within(degrees), shift, _within(scale_ranges) if scale_ranges else 1.0, shear


def _jitter(
    brightness: Range | None, contrast: Range | None, saturation: Range | None, hue: Range | None
) -> Any:
    factors = (None if ends is None else _within(ends) for ends in (brightness, contrast, saturation, hue))
    return torch.tensor(draws.permutation(4)), *factors


def _perspective(width: int, height: int, distortion_scale: float) -> Any:
    corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
    return corners, [[bridge.number("int"), bridge.number("int")] for _ in corners]


def _erasure(img: Any, scale: Range, ratio: Range, value: Any = None) -> Any:
    return *(bridge.number("int") for _ in range(4)), torch.zeros(1, 1, 1)


GET_PARAMS: dict[str, Callable[..., Any]] = {
    "RandomCrop": _crop,
    "RandomResizedCrop": _resized_crop,
    "RandomRotation": _within,
    "RandomAffine": _affine,
    "ColorJitter": _jitter,
    "RandomPerspective": _perspective,
    "RandomErasing": _erasure,
    "GaussianBlur": lambda sigma_min, sigma_max: draws.uniform(sigma_min, sigma_max),
}
