"""`torchvision.transforms`, known as v1."""

import sys

from batchlens import bridge

from . import functional
from ._containers import Compose, Lambda, RandomApply, RandomChoice, RandomOrder
from ._modelled import Modelled, classes
from ._modes import AutoAugmentPolicy, InterpolationMode

_CLASSES = classes("v1", Modelled, __name__)
globals().update(_CLASSES)

__all__ = ["AutoAugmentPolicy", "Compose", "InterpolationMode", "Lambda", "RandomApply", "RandomChoice"]
__all__ += ["RandomOrder", "functional", "transforms"]
__all__.extend(_CLASSES)

# The real classes live in these two submodules, which scripts import too.
transforms = autoaugment = sys.modules[__name__]
sys.modules.update({f"{__name__}.transforms": transforms, f"{__name__}.autoaugment": autoaugment})

__getattr__ = bridge.fallback(
    __name__,
    absent=("RGB", "ToDtype", "ToImage", "ToPureTensor", "ToTensorV2"),
    removed={old: (_CLASSES[new], release) for old, new, release in bridge.call("torchvision.v1.removals")},
)
