"""The enums that name a model's pretrained weights, and the transforms that go with them."""

from __future__ import annotations

import enum
import functools
from typing import Any

from _arraylike import unlisted
from batchlens import bridge
from torch import Tensor, nn

from ._architecture import recording


def assume_download() -> None:
    bridge.assume("Pretrained weights download and load without fault.")


class Preset(nn.Module):
    def __init__(self, *, interpolation: Any, antialias: bool | None = True, **settings: Any) -> None:
        from ..transforms import InterpolationMode

        super().__init__()
        vars(self).update(settings, interpolation=InterpolationMode(interpolation), antialias=antialias)

    def forward(self, img: Any) -> Any:
        import torch

        from ..transforms import functional

        steps: Any = functional
        if self.resize_size is not None:
            img = steps.resize(
                img, self.resize_size, interpolation=self.interpolation, antialias=self.antialias
            )
        if hasattr(self, "crop_size"):
            img = steps.center_crop(img, self.crop_size)
        if not isinstance(img, Tensor):
            img = steps.pil_to_tensor(img)
        return steps.normalize(steps.convert_image_dtype(img, torch.float32), mean=self.mean, std=self.std)


class WeightsEnum(enum.Enum):
    """A member's value is its model's name and its own."""

    @property
    def _recorded(self) -> dict[str, Any]:
        return recording("index")["models"][self.value[0]]["weights"][self.name]

    @property
    def transforms(self) -> Any:
        return functools.partial(Preset, **self._recorded["transforms"])

    @property
    def meta(self) -> Any:
        return bridge.unknown(f"{self}.meta")

    @property
    def url(self) -> Any:
        return unlisted()

    def get_state_dict(self, *_args: object, **_kwargs: object) -> Any:
        assume_download()
        return unlisted()

    @classmethod
    def verify(cls, obj: Any) -> Any:
        if type(obj) is str:
            name = obj.removeprefix(f"{cls.__name__}.")
            if name not in cls.__members__:
                raise KeyError(name)
            return cls[name]
        if obj is not None and not isinstance(obj, cls | bridge.Unknown):
            raise TypeError(
                f"Invalid Weight class provided; expected {cls.__name__} but received {type(obj).__name__}."
            )
        return obj


@functools.cache
def weights_of(model: str) -> Any:
    entry = recording("index")["models"][model]
    members = {name: (model, name) for name in entry["weights"]} | {"DEFAULT": (model, entry["default"])}
    return WeightsEnum(entry["enum"], members)  # type: ignore[call-arg]
