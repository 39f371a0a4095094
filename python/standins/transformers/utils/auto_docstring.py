"""The real decorator reads source files, only to write documentation."""

from batchlens import bridge
from torch._contexts import unchanged as auto_docstring

__all__ = ["auto_docstring"]
__getattr__ = bridge.fallback(__name__)
