"""TorchScript. What is scripted or traced runs as it was written."""

from batchlens import bridge

from ._contexts import unchanged
from .nn import Module

script = trace = export = ignore = unused = script_method = interface = _overload_method = unchanged


class ScriptModule(Module):
    pass


def is_scripting() -> bool:
    return False


is_tracing = is_scripting

__getattr__ = bridge.fallback(__name__)
