"""Stands in for Pillow."""

from batchlens import bridge

__version__ = bridge.Version("13.0.0")


@bridge.raises("UnidentifiedImageError")
class UnidentifiedImageError(OSError):
    pass


__getattr__ = bridge.fallback(__name__, removed={"PILLOW_VERSION": (__version__, "Pillow 9.0")})
