"""The helpers of `torchvision.ops` that detection datasets use."""

from typing import Any

import torch
from batchlens import bridge

_FORMATS = {"xyxy", "xywh", "cxcywh"}


def box_convert(boxes: Any, in_fmt: str, out_fmt: str) -> Any:
    if not {in_fmt, out_fmt} <= _FORMATS:
        return bridge.unknown(f"box_convert from {in_fmt} to {out_fmt}")
    start, rest = boxes[..., :2], boxes[..., 2:]
    size = rest - start if in_fmt == "xyxy" else rest
    corner = start - size / 2 if in_fmt == "cxcywh" else start
    first = corner + size / 2 if out_fmt == "cxcywh" else corner
    return torch.cat([first, corner + size if out_fmt == "xyxy" else size], -1)


def box_area(boxes: Any) -> Any:
    size = boxes[..., 2:] - boxes[..., :2]
    return size[..., 0] * size[..., 1]


def masks_to_boxes(masks: Any) -> Any:
    return bridge.call("torchvision.tv_tensors.moved", torch.zeros(masks.shape[0], 4))


__getattr__ = bridge.fallback(__name__)
