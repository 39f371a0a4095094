"""Imports: a name or a module that no stand-in has is Unknown, not an error."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import posix
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from types import ModuleType
from typing import Any

from . import notes
from .unknowns import unknown

STANDINS = notes.OUR_ROOT + "standins"
# The lines of each `try` block whose handler imports something else, which we may well model.
lines_with_fallback: set[notes.Place] = set()


class Version(str):
    """A `__version__` that compares by its numbers, with a string or a tuple."""

    __slots__ = ()
    __hash__ = str.__hash__

    def _order(self, other: object) -> int:
        mine, theirs = ([int(part) for part in re.findall(r"\d+", str(text))[:3]] for text in (self, other))
        mine, theirs = ((parts + [0, 0, 0])[:3] for parts in (mine, theirs))
        return (mine > theirs) - (mine < theirs)

    def __eq__(self, other: object) -> bool:
        return self._order(other) == 0

    def __lt__(self, other: object) -> bool:
        return self._order(other) < 0

    def __le__(self, other: object) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._order(other) >= 0


def _has_submodule(module: str, name: str) -> bool:
    folders = vars(sys.modules[module]).get("__path__", ())
    return importlib.machinery.PathFinder.find_spec(f"{module}.{name}", folders) is not None


def fallback(
    module: str, absent: Collection[str] = (), removed: Mapping[str, tuple[Any, str]] | None = None
) -> Callable[[str], Any]:
    """A stand-in module's `__getattr__`. `removed` gives an old name's value and the release that took it."""
    lacking: set[str] = set()
    # Even a single file has a path, so that `import torch.optim.swa_utils` can go on from it.
    folders = vars(sys.modules[module]).setdefault("__path__", [])
    # A project's `datasets/` without an `__init__.py` would otherwise lose to our `datasets`.
    for folder in sys.path if "." not in module else ():
        with contextlib.suppress(OSError):
            if folder != STANDINS and any(
                name.endswith(".py") for name in posix.listdir(f"{folder}/{module}")
            ):
                folders.insert(0, f"{folder}/{module}")

    def missing(name: str) -> Any:
        if name.startswith("__") or name in absent:
            raise AttributeError(f"module '{module}' has no attribute '{name}'")
        if removed and name in removed:
            value, release = removed[name]
            notes.removed(f"{module}.{name}", release, getattr(value, "__name__", None))
            return value
        if name not in lacking and _has_submodule(module, name):
            return importlib.import_module(f"{module}.{name}")
        lacking.add(name)
        return unknown(f"{module}.{name}")

    return missing


class UnknownModule(ModuleType):
    """A library, or a part of one, that has no stand-in."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return unknown(f"{self.__name__}.{name}")

    def __bool__(self) -> bool:
        """`if wandb:` after an optional import asks whether it is installed, which we cannot know."""
        return not notes.is_users(sys._getframe(1).f_code.co_filename) or bool(unknown(self.__name__))

    # `from tqdm.contrib import tenumerate` may have made a function into a module.
    def __call__(self, *_args: object, **_kwargs: object) -> Any:
        return unknown(self.__name__)


class UnknownFinder:
    """The last finder on `sys.meta_path`. It answers the user's imports, but not the standard library's."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        parent = sys.modules.get(name.rpartition(".")[0])
        if parent is None:
            wanted = _imported_by_user()
        else:
            file = vars(parent).get("__file__") or ""
            wanted = isinstance(parent, UnknownModule) or file.startswith(STANDINS)
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if wanted else None  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return UnknownModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if "." not in module.__name__:
            unknown(f"import {module.__name__}")


def _imported_by_user() -> bool:
    frame = sys._getframe(2)
    while frame.f_back and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    filename = frame.f_code.co_filename
    return notes.is_users(filename) and (filename, frame.f_lineno) not in lines_with_fallback


def install() -> None:
    sys.path.append(STANDINS)
    sys.meta_path.append(UnknownFinder())
