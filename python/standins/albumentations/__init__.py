"""Stands in for Albumentations."""

import sys
from typing import Any

from _submodules import also_known_as, submodule
from batchlens import bridge

from ._base import BasicTransform, DualTransform, ImageOnlyTransform, Lambda, NoOp
from ._compose import BaseCompose, Compose, OneOf, OneOrOther, RandomOrder, ReplayCompose, Sequential, SomeOf
from ._modelled import CLASSES, REMOVED
from ._places import BboxParams, KeypointParams

_WRITTEN = [BasicTransform, DualTransform, ImageOnlyTransform, Lambda, NoOp, BboxParams, KeypointParams]
_WRITTEN += [BaseCompose, Compose, OneOf, OneOrOther, RandomOrder, ReplayCompose, Sequential, SomeOf]
globals().update(CLASSES)


@bridge.raises("CropSizeError")
class CropSizeError(Exception):
    pass


_PARTS = """
    dropout.coarse_dropout blur.transforms crops.transforms geometric.transforms pixel.transforms
    geometric.flip geometric.pad geometric.resize geometric.rotate
"""
_OLD_HOME = f"{__name__}.augmentations.transforms"
vars(submodule(f"{__name__}.augmentations"))["__getattr__"] = sys.modules[__name__].__getattribute__
vars(submodule(_OLD_HOME))["__getattr__"] = lambda name: _from_old_home(name)
also_known_as(__name__, "pytorch.transforms core.composition core.transforms_interface")
also_known_as(__name__, " ".join(f"augmentations.{part}" for part in _PARTS.split()))
_missing = bridge.fallback(__name__)


def _from_old_home(name: str) -> Any:
    if name[0] != "_":
        error = ModuleNotFoundError(f"No module named '{_OLD_HOME}'")
        bridge.removed(_OLD_HOME, "albumentations 2.0.7", "albumentations", raises=error)
    return getattr(sys.modules[__name__], name)


def __getattr__(name: str) -> Any:
    if name == "__all__":
        # `import *` does not use the removed names, so each is noted only once it is called.
        globals().update({name: cls for name, (cls, _) in REMOVED.items()})
        return [*(cls.__name__ for cls in _WRITTEN), *CLASSES, *REMOVED]
    if name not in REMOVED:
        return _missing(name)
    cls, (release, successor) = REMOVED[name]
    bridge.removed(f"albumentations.{name}", release, successor, raises=bridge.names.refusal(__name__, name))
    return cls
