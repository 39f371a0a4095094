"""`torchvision.transforms.v2.functional`."""

from batchlens import bridge

from .._modelled import functionals
from .._modes import InterpolationMode as InterpolationMode

globals().update(functionals("v2"))

__getattr__ = bridge.fallback(__name__)
