"""Of pkg_resources, only the comparison of versions."""

from packaging.version import parse as parse_version

from batchlens import bridge

__all__ = ["parse_version"]
__getattr__ = bridge.fallback(__name__)
