"""Builds objects from configs that name their classes."""

import functools
import importlib
import os
from typing import Any

from batchlens import bridge
from omegaconf import DictConfig, ListConfig, OmegaConf

_SETTINGS = ("_target_", "_partial_", "_recursive_", "_convert_", "_args_")
_original_cwd = os.getcwd()


def get_original_cwd() -> str:
    return _original_cwd


def to_absolute_path(path: str) -> str:
    return os.path.join(_original_cwd, path)


def get_object(path: str) -> Any:
    first, *rest = path.split(".")
    try:
        found = importlib.import_module(first)
    except ModuleNotFoundError:
        return bridge.unknown(path)
    for part in rest:
        is_submodule = not hasattr(found, part) and hasattr(found, "__path__")
        found = importlib.import_module(f"{found.__name__}.{part}") if is_submodule else getattr(found, part)
    return found


get_class = get_method = get_object


def _build(node: Any, convert: str, *, recursive: bool = True) -> Any:
    if not OmegaConf.is_config(node):
        return node
    if not recursive:
        return node if convert == "none" else OmegaConf.to_container(node, resolve=True)
    if OmegaConf.is_list(node):
        items = [_build(item, convert) for item in node]
        return ListConfig(items) if convert == "none" else items
    if "_target_" in node:
        return _call(node, (), {}, convert)
    entries = {key: _build(value, convert) for key, value in node.items()}
    return DictConfig(entries) if convert == "none" else entries


def _call(node: Any, args: tuple[Any, ...], overrides: dict[str, Any], convert: str) -> Any:
    settings = {name: overrides.get(name, node.get(name)) for name in _SETTINGS}
    build = functools.partial(
        _build, convert=settings["_convert_"] or convert, recursive=settings["_recursive_"] is not False
    )
    names = [name for name in node if name not in _SETTINGS and name not in overrides]
    keywords = {name: build(node[name]) for name in names if not (settings["_partial_"] and name not in node)}
    keywords.update({name: build(value) for name, value in overrides.items() if name not in _SETTINGS})
    target = (
        get_object(settings["_target_"]) if isinstance(settings["_target_"], str) else settings["_target_"]
    )
    call = functools.partial(target, *(args or map(build, settings["_args_"] or ())), **keywords)
    return call if settings["_partial_"] else call()


def instantiate(config: Any, *args: Any, **kwargs: Any) -> Any:
    if config is None or isinstance(config, bridge.Unknown):
        return config
    node = OmegaConf.create(config)
    OmegaConf.resolve(node)
    if OmegaConf.is_dict(node) and ("_target_" in node or "_target_" in kwargs):
        return _call(node, args, kwargs, "none")
    return _build(node, kwargs.get("_convert_", "none"))


call = instantiate
__getattr__ = bridge.fallback(__name__)
