"""torch.nn. The layers are the real ones, over our Module, Parameter and functional."""

from batchlens.bridge import packages as _packages

_packages.gather(__name__, "torch.nn.modules")

from . import functional as functional  # noqa: E402
from . import init as init  # noqa: E402
from .modules.module import Module as Module  # noqa: E402
from .parallel import DataParallel as DataParallel  # noqa: E402
from .parameter import Buffer as Buffer  # noqa: E402
from .parameter import Parameter as Parameter  # noqa: E402
from .parameter import UninitializedBuffer as UninitializedBuffer  # noqa: E402
from .parameter import UninitializedParameter as UninitializedParameter  # noqa: E402
