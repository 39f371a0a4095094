"""`torchvision.transforms.v2`."""

from batchlens import bridge

from .._modelled import classes
from .._modes import AutoAugmentPolicy, InterpolationMode
from . import functional
from ._composite import (
    ClampBoundingBoxes,
    Compose,
    ConvertBoundingBoxFormat,
    CutMix,
    Lambda,
    MixUp,
    RandomApply,
    RandomChoice,
    RandomOrder,
    SanitizeBoundingBoxes,
)
from ._transform import ModelledTransform, Transform, query_size

_CLASSES = classes("v2", ModelledTransform, __name__)
globals().update(_CLASSES)

__all__ = ["AutoAugmentPolicy", "ClampBoundingBoxes", "Compose", "ConvertBoundingBoxFormat", "CutMix"]
__all__ += ["InterpolationMode", "Lambda", "MixUp", "RandomApply", "RandomChoice", "RandomOrder"]
__all__ += ["SanitizeBoundingBoxes", "Transform", "functional", "query_size"]
__all__.extend(_CLASSES)

__getattr__ = bridge.fallback(
    __name__,
    removed={
        "ToImageTensor": (_CLASSES["ToImage"], "torchvision 0.16"),
        "ToImagePIL": (_CLASSES["ToPILImage"], "torchvision 0.16"),
        "ConvertDtype": (_CLASSES["ConvertImageDtype"], "torchvision 0.16"),
        "SanitizeBoundingBox": (SanitizeBoundingBoxes, "torchvision 0.16"),
    },
)
