from batchlens import bridge

from .error import ConstructorError

__all__ = ["ConstructorError"]
__getattr__ = bridge.fallback(__name__)
