"""`skimage.color`."""

from batchlens import bridge

from ._functions import functions

globals().update(functions("color"))

__getattr__ = bridge.fallback(__name__)
