"""`torchvision.tv_tensors`."""

from __future__ import annotations

from enum import Enum
from typing import Any

import torch
from batchlens import bridge


class TVTensor(torch.Tensor):
    def __init__(self, *_: Any, **__: Any) -> None:
        pass


def is_plain_tensor(value: object) -> bool:
    return isinstance(value, torch.Tensor) and not isinstance(value, TVTensor)


@bridge.stands_for("tv-image")
class Image(TVTensor):
    def __new__(cls, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: Any = None) -> Any:
        return bridge.call("torchvision.tv_tensors.Image", data, dtype)


@bridge.stands_for("tv-mask")
class Mask(TVTensor):
    def __new__(cls, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: Any = None) -> Any:
        return bridge.call("torchvision.tv_tensors.Mask", data, dtype)


class Placed(TVTensor):
    """Coordinates on a canvas. To the core, they are a plain tensor."""

    canvas_size: Any

    def __new__(cls, data: Any, *, dtype: Any = None, **attributes: Any) -> Any:
        tensor = bridge.call("torchvision.tv_tensors.plain", data, dtype)
        if isinstance(tensor, bridge.Unknown):
            return tensor
        placed = bridge.update(object.__new__(cls), tensor.unsqueeze(0) if tensor.ndim == 1 else tensor)
        if isinstance(attributes.get("format"), str):
            attributes["format"] = BoundingBoxFormat[attributes["format"].upper()]
        vars(placed).update(
            {name: attributes[name] for name in ("format", "canvas_size") if name in attributes}
        )
        return placed

    def _moved(self, picture: Any) -> Placed:
        """After a transform that gave this picture."""
        moved = bridge.update(self.__copy__(), bridge.call("torchvision.tv_tensors.moved", self))
        size = bridge.call("torchvision.v2.functional.get_size", picture)
        moved.canvas_size = size if isinstance(size, bridge.Unknown) else tuple(size)
        return moved


BoundingBoxFormat = Enum("BoundingBoxFormat", {name: name for name in ("XYXY", "XYWH", "CXCYWH")})  # type: ignore[misc]


class BoundingBoxes(Placed):
    pass


class KeyPoints(Placed):
    pass


def wrap(wrappee: Any, *, like: TVTensor, **attributes: Any) -> Any:
    known = {name: value for name, value in vars(like).items() if name in ("format", "canvas_size")}
    return type(like)(wrappee, **(known | attributes))


__getattr__ = bridge.fallback(__name__)
