"""timm.data. Its transforms are modelled by the torchvision steps that decide their shapes."""

from collections.abc import Mapping
from typing import Any

import torch
from batchlens import bridge
from torch._parts import is_each_part
from torchvision import transforms

IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
IMAGENET_INCEPTION_MEAN = IMAGENET_INCEPTION_STD = (0.5, 0.5, 0.5)
DEFAULT_CROP_PCT = 0.875

_SETTINGS = ("input_size", "interpolation", "mean", "std", "crop_pct", "crop_mode")
_CHANGING_OUTPUT = ("use_prefetcher", "separate", "tf_preprocessing", "naflex", "patchify")


def resolve_data_config(
    args: Any = None, pretrained_cfg: Any = None, model: Any = None, **_options: object
) -> Any:
    config = pretrained_cfg or getattr(model, "pretrained_cfg", args)
    if (
        not isinstance(config, Mapping)
        or not all(name in config for name in _SETTINGS)
        or (args and config is not args)
    ):
        return bridge.unknown("timm.data.resolve_data_config of these arguments")
    return {name: config[name] for name in _SETTINGS}


def resolve_model_data_config(model: Any, args: Any = None, **options: Any) -> Any:
    return resolve_data_config(args, model=model, **options)


def create_transform(
    input_size: Any = None,
    is_training: Any = False,
    *,
    mean: Any = IMAGENET_DEFAULT_MEAN,
    std: Any = IMAGENET_DEFAULT_STD,
    crop_pct: Any = None,
    **options: Any,
) -> Any:
    size = input_size[-2:] if isinstance(input_size, tuple | list) else (input_size, input_size)
    is_usual = options.get("normalize", True) and not any(options.get(name) for name in _CHANGING_OUTPUT)
    if not is_usual or not all(type(side) is int for side in size):
        return bridge.unknown("timm.data.create_transform with these arguments")
    steps: Any = transforms
    if is_training:
        bridge.assume("timm's colour augmentations and random erasing change no shape and raise nothing.")
        framing = [steps.RandomResizedCrop(size), steps.RandomHorizontalFlip()]
    else:
        framing = [steps.Resize(int(min(size) / (crop_pct or DEFAULT_CROP_PCT))), steps.CenterCrop(size)]
    return steps.Compose([*framing, steps.Lambda(_as_tensor), steps.Normalize(mean, std)])


def _as_tensor(picture: Any) -> Any:
    steps: Any = transforms
    return picture if isinstance(picture, torch.Tensor) else steps.functional.to_tensor(picture)


class Mixup:
    def __init__(self, *_args: object, num_classes: Any = 1000, **options: Any) -> None:
        vars(self).update(options, mixup_enabled=True)
        self.num_classes = num_classes

    def __call__(self, x: Any, target: Any) -> tuple[Any, Any]:
        if isinstance(x, torch.Tensor) and len(x) % 2:
            raise bridge.blame(AssertionError("Batch size should be even when using this"), [])
        classes = target.long().view(-1, 1)
        blank = bridge.call("torch.rand", classes.shape[0], self.num_classes)
        return x, blank.scatter(1, classes, 1.0)


is_each_part(__name__, "config constants mixup transforms_factory")

__getattr__ = bridge.fallback(__name__)
