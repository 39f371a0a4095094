"""Stands in for scikit-image."""

from batchlens import bridge

from ._functions import functions

__version__ = bridge.Version("0.26.0")

globals().update(
    {name: function for name, function in functions("util").items() if name.startswith("img_as_")}
)

__getattr__ = bridge.fallback(__name__)
