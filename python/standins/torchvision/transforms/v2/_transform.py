"""How v2 finds the pictures in a sample of any structure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch
from batchlens import bridge
from batchlens.bridge.pairs import matched
from PIL import Image
from torch import nn

from ... import tv_tensors
from .._modelled import Modelled


def leaves(sample: Any) -> list[Any]:
    if isinstance(sample, dict):
        sample = list(sample.values())
    return (
        [leaf for item in sample for leaf in leaves(item)] if isinstance(sample, list | tuple) else [sample]
    )


def refilled(sample: Any, new_leaves: Iterator[Any]) -> Any:
    if isinstance(sample, dict):
        return {key: refilled(item, new_leaves) for key, item in sample.items()}
    if not isinstance(sample, list | tuple):
        return next(new_leaves)
    items = [refilled(item, new_leaves) for item in sample]
    return getattr(type(sample), "_make", type(sample))(items)


def as_sample(inputs: tuple[Any, ...]) -> Any:
    return inputs if len(inputs) > 1 else inputs[0]


class Transform(nn.Module):
    """The base of a script's own transforms."""

    _transformed_types: tuple[type, ...] = (torch.Tensor, Image.Image)

    def check_inputs(self, flat_inputs: list[Any]) -> None:
        pass

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return self._get_params(flat_inputs)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        bridge.removed("Transform._transform", "torchvision 0.21", "transform")
        return self._transform(inpt, params)

    def _get_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def _transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError

    def _call_kernel(self, functional: Any, inpt: Any, *args: Any, **kwargs: Any) -> Any:
        return functional(inpt, *args, **kwargs)

    def _chosen(self, flat: list[Any]) -> list[int]:
        """A plain tensor counts as the image only if it is the first, and nothing else is one."""
        has_image = any(isinstance(leaf, tv_tensors.Image | Image.Image) for leaf in flat)
        plain = [index for index, leaf in enumerate(flat) if tv_tensors.is_plain_tensor(leaf)]
        skipped = plain if has_image else plain[1:]
        types = (*self._transformed_types, bridge.Unknown)
        return [index for index, leaf in enumerate(flat) if isinstance(leaf, types) and index not in skipped]

    def forward(self, *inputs: Any) -> Any:
        sample = as_sample(inputs)
        flat = leaves(sample)
        self.check_inputs(flat)
        chosen = self._chosen(flat)
        params = self.make_params([flat[index] for index in chosen])
        for index in chosen:
            flat[index] = self.transform(flat[index], params)
        return refilled(sample, iter(flat))


class ModelledTransform(Modelled, Transform):
    """Boxes and points go round the core: they keep their shape, and lose their numbers."""

    def forward(self, *inputs: Any) -> Any:
        sample = as_sample(inputs)
        if isinstance(sample, bridge.Tracked) and not isinstance(sample, tv_tensors.Placed):
            return self._op(sample)
        flat = leaves(sample)
        places = [
            index
            for index, leaf in enumerate(flat)
            if isinstance(leaf, bridge.Tracked) and not isinstance(leaf, tv_tensors.Placed)
        ]
        pictures = [flat[index] for index in places]
        if not pictures and any(isinstance(leaf, bridge.Unknown | tv_tensors.Placed) for leaf in flat):
            return sample
        results = matched(pictures, self._op(pictures))
        for index, result in zip(places, results, strict=True):
            flat[index] = result
        moved = (
            self._follow(leaf, results[0]) if isinstance(leaf, tv_tensors.Placed) else leaf for leaf in flat
        )
        return refilled(sample, moved)

    def _follow(self, placed: tv_tensors.Placed, picture: Any) -> Any:
        if self._call_name.endswith(".ToPureTensor"):
            return bridge.call("torchvision.tv_tensors.plain", placed)
        return placed._moved(picture)


def query_size(flat_inputs: list[Any]) -> Any:
    picture = next(leaf for leaf in flat_inputs if isinstance(leaf, bridge.Tracked | bridge.Unknown))
    if isinstance(picture, tv_tensors.Placed):
        return picture.canvas_size
    size = bridge.call("torchvision.v2.functional.get_size", picture)
    return size if isinstance(size, bridge.Unknown) else tuple(size)
