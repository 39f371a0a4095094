"""torch.nn. A layer keeps its arguments and parameters, and the core works out what it gives."""

from batchlens import bridge as _bridge

from . import _norms, _plain, _sequences, _weighted
from . import functional as functional
from . import init as init
from ._containers import ModuleDict as ModuleDict
from ._containers import ModuleList as ModuleList
from ._containers import ParameterDict as ParameterDict
from ._containers import ParameterList as ParameterList
from ._containers import Sequential as Sequential
from ._module import Module as Module
from .parallel import DataParallel as DataParallel
from .parameter import Parameter as Parameter

globals().update(
    {cls.__name__: cls for part in (_norms, _plain, _sequences, _weighted) for cls in part.classes()}
)

__getattr__ = _bridge.fallback(__name__)
