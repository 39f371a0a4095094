"""Modules that only offer names from elsewhere, and so need no file of their own."""

import sys
from types import ModuleType

from batchlens import bridge


def submodule(name: str, /, **members: object) -> ModuleType:
    """Makes `name` importable. Its parent must exist, and whatever it lacks is Unknown."""
    parent, _, own_name = name.rpartition(".")
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __file__=__file__, __getattr__=bridge.fallback(name))
    setattr(sys.modules[parent], own_name, module)
    return module
