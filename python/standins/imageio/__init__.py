"""Stands in for imageio. Its own functions are those of `v2`."""

from batchlens import bridge

from .v2 import imread as imread
from .v2 import imsave as imsave
from .v2 import imwrite as imwrite

__version__ = bridge.Version("2.39.0")

__getattr__ = bridge.fallback(__name__)
