"""OmegaConf's functions."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import yaml
from batchlens import bridge
from batchlens.modelled import known, modelled
from yaml.loader import SafeLoader

from . import _containers, _interpolation
from ._containers import Container, DictConfig, ListConfig, plain, wrap
from ._interpolation import ABSENT, key_parts
from .errors import MissingMandatoryValue


class _Loader(SafeLoader):
    """Unlike PyYAML's own, it takes `1e-4` for a number and leaves dates as text."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?[eE][-+]?[0-9]+\Z"),
    list("-+0123456789"),
)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _loader, node: node.value)


def _parse(text: Any) -> Any:
    return yaml.load(text, _Loader)


def _to_objects(value: Any) -> Any:
    if isinstance(value, DictConfig):
        items = {key: _to_objects(item) for key, item in value.items()}
        return value._schema(**items) if value._schema else items
    return [_to_objects(item) for item in value] if isinstance(value, ListConfig) else value


def _config(value: Any) -> Any:
    if not isinstance(known(value), Container):
        raise ValueError("Input cfg is not an OmegaConf config object")
    return value


def _set_flag(name: str) -> Callable[[Any, bool | None], None]:
    def set_flag(conf: Any, value: bool | None) -> None:
        conf._flags[name] = value

    return set_flag


class _Functions(type):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return bridge.unknown(f"OmegaConf.{name}")


class OmegaConf(metaclass=_Functions):
    set_struct = staticmethod(_set_flag("struct"))
    set_readonly = staticmethod(_set_flag("readonly"))
    to_object = staticmethod(_to_objects)

    @staticmethod
    def create(obj: Any = None, *_args: object, **_kwargs: object) -> Any:
        if isinstance(obj, str):
            parsed = _parse(obj)
            obj = {parsed: None} if isinstance(parsed, str) else parsed
        return wrap({} if obj is None else obj)

    structured = create

    @staticmethod
    def load(file_: Any) -> Any:
        if not isinstance(file_, str | os.PathLike) or isinstance(file_, bridge.Unknown):
            return OmegaConf.create(_parse(file_))
        with open(os.path.abspath(file_), encoding="utf-8") as file:
            return OmegaConf.create(_parse(file))

    @staticmethod
    def save(config: Any, f: Any, resolve: bool = False) -> None:
        with contextlib.nullcontext(f) if hasattr(f, "write") else open(f, "w", encoding="utf-8") as file:
            file.write(str(OmegaConf.to_yaml(config, resolve=resolve)))

    @staticmethod
    def from_dotlist(dotlist: Iterable[str]) -> Any:
        config = DictConfig({})
        for key, has_value, text in (entry.partition("=") for entry in dotlist):
            OmegaConf.update(config, key, _parse(text) if has_value else None)
        return config

    @staticmethod
    def from_cli(args_list: list[str] | None = None) -> Any:
        return OmegaConf.from_dotlist(sys.argv[1:] if args_list is None else args_list)

    @staticmethod
    @modelled
    def merge(*configs: Any) -> Any:
        merged, *others = (wrap(known(config)) for config in configs)
        with read_write(merged):
            for other in others:
                merged.merge_with(other)
        return merged

    unsafe_merge = merge

    @staticmethod
    @modelled
    def to_container(
        cfg: Any, *, resolve: bool = False, throw_on_missing: bool = False, enum_to_str: bool = False
    ) -> Any:
        return plain(_config(cfg), resolve=resolve)

    @staticmethod
    def to_yaml(cfg: Any, *, resolve: bool = False, sort_keys: bool = False) -> Any:
        return yaml.dump(plain(wrap(cfg), resolve=resolve), sort_keys=sort_keys)

    @staticmethod
    def resolve(cfg: Any) -> None:
        for key in cfg._keys() if isinstance(cfg, Container) else ():
            if _interpolation.is_interpolation(cfg._content[key]):
                cfg._content[key] = cfg._adopt(key, cfg._read(key))
            OmegaConf.resolve(cfg._content[key])

    @staticmethod
    @modelled
    def select(cfg: Any, key: str, *, default: Any = None, throw_on_missing: bool = False) -> Any:
        try:
            value = _config(cfg)._select(key_parts(key))
        except MissingMandatoryValue:
            if throw_on_missing:
                raise
            return default
        return default if value is ABSENT else value

    @staticmethod
    @modelled
    def update(cfg: Any, key: str, value: Any = None, *, merge: bool = True, force_add: bool = False) -> None:
        first, *rest = key_parts(key)
        name = _config(cfg)._key_for(first)
        with open_dict(cfg) if force_add else contextlib.nullcontext():
            present = cfg._read(name) if name in cfg._keys() else None
            if rest:
                if not isinstance(present, Container):
                    cfg[name] = {}
                OmegaConf.update(cfg[name], ".".join(rest), value, merge=merge, force_add=force_add)
            elif merge and isinstance(present, DictConfig) and isinstance(value, dict | DictConfig):
                present.merge_with(value)
            else:
                cfg[name] = value

    @staticmethod
    def masked_copy(conf: Any, keys: Any) -> Any:
        wanted = [keys] if isinstance(keys, str) else keys
        return DictConfig({key: value for key, value in conf._content.items() if key in wanted})

    @staticmethod
    def register_resolver(name: str, resolver: Callable[..., Any], **_options: object) -> None:
        _interpolation.resolvers[name] = resolver

    register_new_resolver = register_resolver

    @staticmethod
    def has_resolver(name: str) -> bool:
        return name in _interpolation.resolvers

    @staticmethod
    def is_missing(cfg: Any, key: Any) -> bool:
        return key in cfg._keys() and _containers.is_missing(cfg._content[key])

    @staticmethod
    def is_config(obj: object) -> bool:
        return isinstance(obj, Container)

    @staticmethod
    def is_dict(obj: object) -> bool:
        return isinstance(obj, DictConfig)

    @staticmethod
    def is_list(obj: object) -> bool:
        return isinstance(obj, ListConfig)


@contextlib.contextmanager
def flag_override(config: Any, names: str, values: bool | None) -> Iterator[Any]:
    flags = config._flags if isinstance(config, Container) else {}
    before, flags[names] = flags.get(names), values
    try:
        yield config
    finally:
        flags[names] = before


def open_dict(config: Any) -> contextlib.AbstractContextManager[Any]:
    return flag_override(config, "struct", False)


def read_write(config: Any) -> contextlib.AbstractContextManager[Any]:
    return flag_override(config, "readonly", False)


__getattr__ = bridge.fallback(__name__)
