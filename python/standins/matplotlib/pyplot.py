"""`matplotlib.pyplot`."""

from batchlens import bridge

from .image import imread as imread

__getattr__ = bridge.fallback(__name__)
