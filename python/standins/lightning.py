"""Lightning. Its own callbacks and loggers are not run."""

import _lightning
from _submodules import submodule
from batchlens import bridge

__version__ = _lightning.VERSION
globals().update({**_lightning.NAMES, **_lightning.FABRIC_NAMES})
submodule("lightning.fabric", __version__=__version__, **_lightning.FABRIC_NAMES)
submodule("lightning.pytorch", __version__=__version__, **_lightning.NAMES)
_lightning.add_submodules("lightning.pytorch")
__getattr__ = bridge.fallback(__name__)
