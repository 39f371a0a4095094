"""v2's transforms that hold other callables, or work on labels."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from batchlens import bridge
from batchlens.bridge import draws

from .._containers import Transforms, listing
from ._transform import Transform, as_sample, leaves, refilled


def _in_turn(transforms: Transforms, inputs: tuple[Any, ...]) -> Any:
    for transform in transforms:
        outputs = transform(*inputs)
        if isinstance(outputs, bridge.Unknown):
            return outputs
        inputs = tuple(outputs) if len(inputs) > 1 else (outputs,)
    return as_sample(inputs)


class Compose(Transform):
    def __init__(self, transforms: Transforms) -> None:
        super().__init__()
        if not isinstance(transforms, Sequence | torch.nn.ModuleList):
            raise TypeError("Argument transforms should be a sequence of callables")
        if not transforms:
            raise ValueError("Pass at least one transform")
        self.transforms = transforms

    def forward(self, *inputs: Any) -> Any:
        return _in_turn(self.transforms, inputs)

    __repr__ = listing


class RandomApply(Compose):
    def __init__(self, transforms: Transforms, p: float = 0.5) -> None:
        super().__init__(transforms)
        self.p = p

    def forward(self, *inputs: Any) -> Any:
        return _in_turn(self.transforms if draws.chance(self.p) else [], inputs)


class RandomChoice(Compose):
    def __init__(self, transforms: Transforms, p: Sequence[float] | None = None) -> None:
        super().__init__(transforms)
        self.p = p

    def forward(self, *inputs: Any) -> Any:
        return self.transforms[draws.pick(len(self.transforms), self.p)](*inputs)


class RandomOrder(Compose):
    def forward(self, *inputs: Any) -> Any:
        return _in_turn([self.transforms[index] for index in draws.permutation(len(self.transforms))], inputs)


class Lambda(Transform):
    _transformed_types = (object,)

    def __init__(self, lambd: Callable[[Any], Any], *types: type) -> None:
        super().__init__()
        self.lambd, self.types = lambd, types or self._transformed_types

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return self.lambd(inpt) if isinstance(inpt, self.types) else inpt


class MixUp(Transform):
    """Turns a batch's labels into a row of shares for each image."""

    def __init__(
        self, *, alpha: float = 1.0, num_classes: int | None = None, labels_getter: Any = "default"
    ) -> None:
        super().__init__()
        self.alpha, self.num_classes, self.labels_getter = alpha, num_classes, labels_getter

    def forward(self, *inputs: Any) -> Any:
        sample = as_sample(inputs)
        flat = leaves(sample)
        if self.labels_getter != "default" or len(flat) != 2 or self.num_classes is None:
            return bridge.unknown(f"{type(self).__name__} on anything but images and class numbers")
        images, labels = flat
        if labels.ndim == 1:
            labels = torch.nn.functional.one_hot(labels, self.num_classes).float()
        return refilled(
            sample, (bridge.call("torchvision.tv_tensors.moved", part) for part in (images, labels))
        )


class CutMix(MixUp):
    pass


class SanitizeBoundingBoxes(Transform):
    def __init__(self, *_: Any, **__: Any) -> None:
        super().__init__()

    def forward(self, *inputs: Any) -> Any:
        bridge.assume(f"{type(self).__name__} keeps every box.")
        return as_sample(inputs)


class ClampBoundingBoxes(SanitizeBoundingBoxes):
    pass


class ConvertBoundingBoxFormat(SanitizeBoundingBoxes):
    pass
