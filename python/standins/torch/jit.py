"""TorchScript. What is scripted or traced runs as it was written."""

import typing
from typing import Any

from _inert import never, unchanged

from .nn import Module

script = trace = export = ignore = unused = script_method = interface = _overload_method = unchanged


class ScriptModule(Module):
    pass


is_tracing = is_scripting = never


def annotate(the_type: object, the_value: Any) -> Any:
    return the_value


Final = typing.Final
