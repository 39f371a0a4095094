"""Lightning under its older name."""

import _lightning
from batchlens import bridge

__version__ = _lightning.VERSION
globals().update(_lightning.NAMES)
_lightning.add_submodules(__name__)
__getattr__ = bridge.fallback(__name__)
