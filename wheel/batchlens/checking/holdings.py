"""Finds all the data that a sample's code can reach, however it is held: a table in a closure is one too."""

import gc
import os
import sys
import types
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import torch

from .order import length_of
from .raised import library_folders
from .state import closure_of, own_attributes

MOST_FIELDS = 64
MOST_OBJECTS = 200_000
# Further in than this, only the attributes that the user's code names are looked at.
DEEPEST = 3
SCALARS = (int, float, complex, type(None))
# Python and torch call these without naming them.
IMPLIED_NAMES = ("__call__", "__getitem__", "__getattr__", "__missing__", "forward")


class Seeking(Enum):
    ANYTHING = auto()
    # Within a small container, which is a table itself.
    BULK = auto()
    # Within a library's callable, such as Compose. Its own data are no sample's.
    CODE = auto()


@dataclass
class Held:
    name: str
    value: Any
    depth: int = DEEPEST
    seeking: Seeking = Seeking.ANYTHING


class TooMuchHeld(Exception):
    pass


class Holdings:
    def __init__(self, samples: int, known: list[object]) -> None:
        self._samples = samples
        self._seen = {id(value): value for value in known}
        self._searched: dict[int, object] = {}
        self._names = set(IMPLIED_NAMES)
        self._waiting: deque[Held] = deque()
        self._namespaces: list[tuple[str, Mapping[Any, Any], set[str]]] = []

    def of_dataset(self, dataset: Any) -> Iterator[tuple[str, Any]]:
        """All its attributes and methods count, since a library's base class may use any."""
        self._waiting += [Held(name, value, 0) for name, value in attributes_of(dataset).items()]
        for owner in type(dataset).__mro__:
            for name, value in vars(owner).items():
                is_used = not name.startswith("_") or _is_users(owner)
                if is_used and name not in ("__init__", "__annotations__", "__orig_bases__", "__doc__"):
                    self._waiting.append(Held(f"({name})", value, 0))
        return self._walk()

    def of_code(self, name: str, code: object) -> Iterator[tuple[str, Any]]:
        self._waiting.append(Held(name, code))
        yield from self._walk()

    def _walk(self) -> Iterator[tuple[str, Any]]:
        while self._waiting or self._take_named():
            held = self._waiting.popleft()
            value = held.value
            seen = self._seen if held.seeking is Seeking.ANYTHING else self._searched
            if isinstance(value, (*SCALARS, torch.nn.Parameter)) or id(value) in seen:
                continue
            if len(seen) > MOST_OBJECTS:
                raise TooMuchHeld
            seen[id(value)] = value
            if callable(value) or isinstance(value, types.ModuleType | property | classmethod):
                self._open_code(held)
            elif held.seeking is Seeking.BULK and self._is_bulk(value):
                self._waiting.append(Held(held.name, value, held.depth))
            elif self._open_data(held) and held.seeking is Seeking.ANYTHING:
                yield held.name, value

    def _take_named(self) -> bool:
        for prefix, namespace, asked in self._namespaces:
            names = sorted(name for name in self._names - asked if name in namespace)
            self._waiting += [Held(f"{prefix}.{name}", namespace[name]) for name in names]
            asked |= self._names
        return bool(self._waiting)

    def _add(self, holder: Held, members: Mapping[Any, Any], seeking: Seeking) -> None:
        self._waiting += [
            Held(f"{holder.name}.{key}", member, holder.depth + 1, seeking) for key, member in members.items()
        ]

    def _is_bulk(self, value: Any) -> bool:
        return not isinstance(value, str) and length_of(value) >= max(self._samples / 2, 1)

    def _open_data(self, held: Held) -> bool:
        """Whether it may be a table, and does not only hold some together, as a config does."""
        value = held.value
        if isinstance(value, str | bytes | os.PathLike | torch.utils.data.Dataset):
            return True
        if isinstance(value, list | tuple | dict):
            return self._open_container(held)
        if held.seeking is Seeking.CODE:
            return False
        if hasattr(type(value), "loadAnns"):
            self._add(held, {"imgs": value.imgs, "imgToAnns": value.imgToAnns}, held.seeking)
            return False
        if length_of(value) and (hasattr(type(value), "__getitem__") or isinstance(value, set | frozenset)):
            return True
        self._open_object(held)
        if held.depth < DEEPEST and not hasattr(type(value), "__getitem__"):
            self._add(held, attributes_of(value), held.seeking)
        return False

    def _open_container(self, held: Held) -> bool:
        value = held.value
        if len(value) == self._samples:
            return True
        if len(value) > MOST_FIELDS:
            if isinstance(value, dict) and held.seeking is not Seeking.CODE:
                self._namespaces.append((held.name, value, set()))
            return True
        items = value if isinstance(value, dict) else dict(enumerate(value))
        if held.seeking is Seeking.ANYTHING and any(map(self._is_bulk, items.values())):
            self._add(held, items, Seeking.ANYTHING)
            return False
        self._add(held, items, Seeking.CODE if held.seeking is Seeking.CODE else Seeking.BULK)
        return True

    def _open_object(self, held: Held) -> None:
        classes = [vars(owner) for owner in type(held.value).__mro__ if _is_users(owner)]
        for namespace in filter(None, [attributes_of(held.value), *classes]):
            self._namespaces.append((held.name, namespace, set()))

    def _open_code(self, held: Held) -> None:
        value = held.value
        if isinstance(value, types.FunctionType):
            self._open_function(held)
        elif isinstance(value, types.ModuleType | type):
            owners = value.__mro__ if isinstance(value, type) else [value]
            self._namespaces += [(held.name, vars(owner), set()) for owner in owners if _is_users(owner)]
        elif _is_standard(type(value)):
            # A bound method, a partial, a cache: the collector alone knows what each of them holds.
            members = [member for member in gc.get_referents(value) if not isinstance(member, str | type)]
            self._add(Held(held.name, value), dict(enumerate(members)), Seeking.ANYTHING)
        else:
            self._open_object(held)
            self._add(held, attributes_of(value), Seeking.CODE)
            self._add(held, _overrides(type(value)), Seeking.CODE)

    def _open_function(self, held: Held) -> None:
        function = held.value
        variables = closure_of(function) | dict(function.__kwdefaults__ or {})
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        variables.update(zip(parameters[::-1], (function.__defaults__ or ())[::-1], strict=False))
        if function.__code__.co_filename.startswith((*library_folders(), "<frozen")):
            self._add(held, variables, Seeking.CODE)
            return
        names = sorted(set(_names_in(function.__code__)))
        self._names.update(names, _texts_in(function.__code__))
        # A module that the function imports for itself is no global.
        for scope in (sys.modules, function.__globals__):
            variables = {name: scope[name] for name in names if name in scope} | variables
        self._waiting += [Held(f"({name})", value, held.depth) for name, value in variables.items()]


def attributes_of(value: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for owner in type(value).__mro__:
        for name, slot in vars(owner).items() if "__slots__" in vars(owner) else ():
            with suppress(AttributeError):
                found |= {name: slot.__get__(value)} if isinstance(slot, types.MemberDescriptorType) else {}
    found |= own_attributes(value)
    return found | value._buffers | value._modules if isinstance(value, torch.nn.Module) else found


def _overrides(kind: type) -> dict[str, Any]:
    """The user's methods that a library's base class calls."""
    bases = [owner for owner in kind.__mro__ if not _is_users(owner)]
    own = {name: value for owner in kind.__mro__ if owner not in bases for name, value in vars(owner).items()}
    return {
        name: own[name] for name in own if name != "__init__" and any(name in vars(base) for base in bases)
    }


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names_in(inner) if isinstance(inner, types.CodeType) else ()


def _texts_in(code: types.CodeType) -> list[str]:
    return [constant for constant in code.co_consts if isinstance(constant, str)]


def _package_of(owner: type | types.ModuleType) -> str:
    return str(owner.__module__ if isinstance(owner, type) else vars(owner).get("__name__")).partition(".")[0]


def _is_standard(kind: type) -> bool:
    return _package_of(kind) in ("builtins", "functools")


def _is_users(owner: type | types.ModuleType) -> bool:
    package = _package_of(owner)
    known = own_attributes(sys.modules.get(package))
    place = known.get("__file__") or next(iter(known.get("__path__", ())), None)
    return not place.startswith(library_folders()) if place else package not in sys.stdlib_module_names
