"""Of pkg_resources, only the comparison of versions."""

from batchlens import bridge
from packaging import parse as parse_version

__all__ = ["parse_version"]
__getattr__ = bridge.fallback(__name__)
