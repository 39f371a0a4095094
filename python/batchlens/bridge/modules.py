"""Imports: a name that no stand-in has is Unknown, unless the real module lacks it too."""

import contextlib
import importlib
import posix
import re
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from . import flow, names, notes, packages, removals
from .unknowns import unknown


class Version(str):
    """A `__version__` that compares by its numbers, with a string or a tuple."""

    __slots__ = ()
    __hash__ = str.__hash__


def _comparison(name: str) -> Callable[[Version, object], bool]:
    def numbers(text: object) -> list[int]:
        return [*map(int, re.findall(r"\d+", str(text))), 0, 0, 0][:3]

    return lambda version, other: getattr(numbers(version), name)(numbers(other))


for _name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"):
    setattr(Version, _name, _comparison(_name))


def fallback(
    module: str, removed: Mapping[str, tuple[Any, str]] | None = None, *, original: bool = False
) -> Callable[[str], Any]:
    """A stand-in module's `__getattr__`. `removed` gives an old name's value and the release that took it.

    With `original`, what the stand-in lacks is taken from the shipped module of the same name.
    """
    lacking: set[str] = set()
    # Even a single file has a path, so that `import torch.optim.swa_utils` can go on from it.
    folders = vars(sys.modules[module]).setdefault("__path__", [])
    folders.append(packages.shipped_folder(module))
    # A project's `datasets/` without an `__init__.py` would otherwise lose to our `datasets`.
    for folder in sys.path if "." not in module else ():
        with contextlib.suppress(OSError):
            if notes.is_users(folder) and any(
                name.endswith(".py") for name in posix.listdir(f"{folder}/{module}")
            ):
                folders.insert(0, f"{folder}/{module}")

    def missing(name: str) -> Any:
        if removed and name in removed:
            value, release = removed[name]
            error = names.refusal(module, name)
            removals.removed(f"{module}.{name}", release, getattr(value, "__name__", None), raises=error)
            return value
        if name[:2] != "__":
            if name not in lacking and packages.has_submodule(module, name):
                return importlib.import_module(f"{module}.{name}")
            lacking.add(name)
            if original and name in vars(real := packages.original(module)):
                return vars(sys.modules[module]).setdefault(name, vars(real)[name])
        return packages.missing_attribute(module, name)

    return missing


def _unknown_name(name: str) -> Any:
    return unknown(name, is_sink=flow.is_sink(name))


class UnknownModule(ModuleType):
    """A library, or a part of one, that has no stand-in."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return _unknown_name(f"{self.__name__}.{name}")

    def __bool__(self) -> bool:
        """`if wandb:` after an optional import asks whether it is installed, which we cannot know."""
        return not notes.is_users(sys._getframe(1).f_code.co_filename) or bool(_unknown_name(self.__name__))

    # `from tqdm.contrib import tenumerate` may have made a function into a module.
    def __call__(self, *args: object, **kwargs: object) -> Any:
        return _unknown_name(self.__name__)(*args, **kwargs)
