"""`skimage.util`."""

from batchlens import bridge

from ._functions import functions

globals().update(functions("util"))

__getattr__ = bridge.fallback(__name__)
