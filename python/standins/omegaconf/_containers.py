"""A config's nodes. Each keeps its values as written, and resolves one when it is read."""

from __future__ import annotations

import dataclasses
import difflib
import re
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence
from typing import Any, Self

from batchlens import bridge
from batchlens.machine import clues

from ._interpolation import ABSENT, expand, is_interpolation
from .errors import (
    ConfigAttributeError,
    ConfigIndexError,
    ConfigKeyError,
    ConfigTypeError,
    InterpolationResolutionError,
    MissingMandatoryValue,
    ReadonlyConfigError,
)

MISSING: Any = "???"


def is_missing(value: object) -> bool:
    return isinstance(value, str) and value == MISSING


def wrap(value: Any) -> Any:
    """A value as a config holds it: a copy, if it is a collection."""
    if isinstance(value, Container):
        return value.copy()
    if isinstance(value, bridge.Unknown):
        return value
    if isinstance(value, dict) or dataclasses.is_dataclass(value):
        return DictConfig(value)
    return ListConfig(value) if isinstance(value, list | tuple) else value


def plain(value: Any, *, resolve: bool) -> Any:
    """Dicts and lists in place of nodes."""
    if not isinstance(value, Container):
        return value
    items = {
        key: plain(value._read(key) if resolve else value._content[key], resolve=resolve)
        for key in value._keys()
    }
    return items if isinstance(value, DictConfig) else list(items.values())


class Container:
    _content: Any
    _flags: dict[str, bool | None]
    _parent: Container | None = None
    _key: Any = None
    # The dataclass that a structured config was made from.
    _schema: Any = None

    def _keys(self) -> list[Any]:
        return list(self._content if isinstance(self._content, dict) else range(len(self._content)))

    def _root(self) -> Container:
        return self if self._parent is None else self._parent._root()

    def _flag(self, name: str) -> bool | None:
        own = self._flags.get(name)
        return self._parent._flag(name) if own is None and self._parent is not None else own

    def _full_key(self, key: Any) -> str:
        above = "" if self._parent is None else self._parent._full_key(self._key)
        return f"{above}[{key}]" if isinstance(self, ListConfig) else f"{above}.{key}".removeprefix(".")

    def _error(self, kind: type[Exception], message: str, key: Any) -> Exception:
        owner = (self._schema or type(self._content)).__name__
        return kind(f"{message}\n    full_key: {self._full_key(key)}\n    object_type={owner}")

    def _adopt(self, key: Any, value: Any) -> Any:
        if self._flag("readonly"):
            raise self._error(ReadonlyConfigError, "Cannot change read-only config container", key)
        value = wrap(value)
        if isinstance(value, Container):
            vars(value).update(_parent=self, _key=key)
        return value

    def _read(self, key: Any) -> Any:
        value = self._content[key]
        if not is_interpolation(value):
            return value
        try:
            return expand(value, self)
        except InterpolationResolutionError as error:
            raise self._error(type(error), str(error).partition("\n")[0], key) from None

    def _read_mandatory(self, key: Any) -> Any:
        if is_missing(self._content[key]):
            raise self._error(MissingMandatoryValue, f"Missing mandatory value: {self._full_key(key)}", key)
        return self._read(key)

    def _key_for(self, part: str) -> Any:
        """The key that a part of a dotted path names."""
        is_number = part.removeprefix("-").isdigit()
        return (
            int(part) if is_number and (isinstance(self, ListConfig) or int(part) in self._content) else part
        )

    def _select(self, parts: list[str]) -> Any:
        key = self._key_for(parts[0]) if parts else None
        if key not in self._keys():
            return ABSENT if parts else self
        value = self._read_mandatory(key)
        if isinstance(value, Container):
            return value._select(parts[1:])
        return value if len(parts) == 1 or isinstance(value, bridge.Unknown) else ABSENT

    def copy(self) -> Self:
        """The copy still sees its parent, through which its interpolations resolve."""
        twin = type(self)(self._content)  # type: ignore[call-arg]
        vars(twin).update(
            _parent=self._parent, _key=self._key, _schema=self._schema, _flags=dict(self._flags)
        )
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __len__(self) -> int:
        return len(self._content)

    def __eq__(self, other: object) -> bool:
        return bool(plain(self, resolve=True) == plain(wrap(other), resolve=True))

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return repr(self._content)

    def pretty(self, resolve: bool = False) -> str:
        bridge.removed("a config's pretty()", "OmegaConf 2.1", "OmegaConf.to_yaml")
        return str(plain(self, resolve=resolve))


def _is_tested_for_none(name: str) -> bool:
    key = rf"\.{re.escape(name)}"
    return (
        re.search(rf"{key}\s+(or|is)\b|\bif (not )?[\w.]+{key}\s*(:|else)", clues.calling_lines()) is not None
    )


def _fields(schema: Any) -> dict[str, Any]:
    def default(field: dataclasses.Field[Any]) -> Any:
        factory = field.default_factory
        return MISSING if factory is dataclasses.MISSING else factory()

    return {field.name: getattr(schema, field.name, default(field)) for field in dataclasses.fields(schema)}


class DictConfig(Container, MutableMapping[Any, Any]):
    def __init__(self, content: Any, **_options: object) -> None:
        vars(self).update(_content={}, _flags={})
        if dataclasses.is_dataclass(content):
            vars(self)["_schema"] = content if isinstance(content, type) else type(content)
            content = _fields(content)
        for key, value in (content._content if isinstance(content, DictConfig) else content or {}).items():
            self._content[key] = self._adopt(key, value)

    def _is_closed(self) -> bool:
        return bool(self._flag("struct") or self._schema and self._flags.get("struct") is not False)

    def _no_such_key(self, kind: type[Exception], key: Any) -> Exception:
        message = f"Missing key {key}"
        if self._is_closed():
            message = f"Key '{key}' " + (
                f"not in '{self._schema.__name__}'" if self._schema else "is not in struct"
            )
        if alike := difflib.get_close_matches(str(key), list(map(str, self._content))):
            message += f". Did you mean{' one of' * (len(alike) > 1)}: {', '.join(map(repr, alike))}?"
        return self._error(kind, message, key)

    def __getitem__(self, key: Any) -> Any:
        if key not in self._content:
            raise self._no_such_key(ConfigKeyError, key)
        return self._read_mandatory(key)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_content":
            raise AttributeError(name)
        if name in self._content:
            return self._read_mandatory(name)
        if self._is_closed() or not _is_tested_for_none(name):
            raise self._no_such_key(ConfigAttributeError, name)
        bridge.removed("None for a key that a config lacks", "OmegaConf 2.1", f'get("{name}")')
        return None

    def _store(self, key: Any, value: Any, refusal: type[Exception]) -> None:
        if key not in self._content and self._is_closed():
            raise self._no_such_key(refusal, key)
        self._content[key] = self._adopt(key, value)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._store(key, value, ConfigKeyError)

    def __setattr__(self, name: str, value: Any) -> None:
        self._store(name, value, ConfigAttributeError)

    def __delitem__(self, key: Any) -> None:
        if key not in self._content:
            raise self._error(ConfigKeyError, f"Key not found: '{key}'", key)
        del self._content[key]

    __delattr__ = __delitem__

    def __iter__(self) -> Iterator[Any]:
        return iter(self._content)

    def __contains__(self, key: object) -> bool:
        return key in self._content and not is_missing(self._content[key])

    def get(self, key: Any, default_value: Any = None) -> Any:
        return self._read(key) if key in self else default_value

    def keys(self) -> Any:
        return self._content.keys()

    def items(self) -> Any:
        return {key: self._read_mandatory(key) for key in self._content}.items()

    def merge_with(self, *others: Any) -> None:
        for other in map(wrap, others):
            if not isinstance(other, DictConfig):
                raise ConfigTypeError("Cannot merge DictConfig with ListConfig")
            for key, value in other._content.items():
                self._merge_key(key, value)

    def _merge_key(self, key: Any, value: Any) -> None:
        present = self._content.get(key, ABSENT)
        if is_interpolation(present) and isinstance(value, Mapping):
            self[key] = self._read(key)
            present = self._content[key]
        if isinstance(present, DictConfig) and isinstance(value, Mapping):
            present.merge_with(value)
        elif present is ABSENT or not is_missing(value):
            self[key] = value


class ListConfig(Container, MutableSequence[Any]):
    def __init__(self, content: Any, **_options: object) -> None:
        self._content, self._flags = [], {}
        self.extend(content._content if isinstance(content, ListConfig) else content or ())

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._read_mandatory(position) for position in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise self._error(ConfigIndexError, "list index out of range", index)
        return self._read_mandatory(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._content[index] = self._adopt(index, value)

    def __delitem__(self, index: Any) -> None:
        del self._content[index]

    def __iter__(self) -> Iterator[Any]:
        return map(self._read_mandatory, range(len(self)))

    def __add__(self, other: Any) -> ListConfig:
        return ListConfig([*self, *other])

    def __radd__(self, other: Any) -> ListConfig:
        return ListConfig([*other, *self])

    def insert(self, index: int, value: Any) -> None:
        self._content.insert(index, self._adopt(index, value))

    def merge_with(self, *others: Any) -> None:
        self._content = []
        self.extend(wrap(others[-1])._content)
