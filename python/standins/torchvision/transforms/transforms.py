"""Where v1's classes live. Those that the core does not model are the real ones."""

from batchlens import bridge

from ._containers import Compose as Compose
from ._containers import Lambda as Lambda
from ._containers import RandomApply as RandomApply
from ._containers import RandomChoice as RandomChoice
from ._containers import RandomOrder as RandomOrder
from ._modelled import Modelled, classes
from ._modes import InterpolationMode as InterpolationMode

CLASSES = classes("v1", Modelled, "torchvision.transforms")
globals().update(CLASSES)

__getattr__ = bridge.fallback(__name__, original=True)
