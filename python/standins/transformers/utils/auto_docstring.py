"""The real decorator reads source files, only to write documentation."""

from _inert import unchanged as auto_docstring

__all__ = ["auto_docstring"]
