"""A kind of device that the stated machine lacks."""

from batchlens import bridge


def is_available() -> bool:
    return False


__getattr__ = bridge.fallback(__name__)
