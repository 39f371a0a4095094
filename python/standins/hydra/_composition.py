"""Builds one config from a defaults list and the command line's overrides."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from typing import Any

from batchlens.runner.sources import InputError
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf._interpolation import ABSENT, key_parts, literal

_PACKAGE_HEADER = re.compile(r"\A(?:\s*#.*\n)*?\s*#\s*@package\s+(\S+)")
_OVERRIDE = re.compile(r"(\+\+|\+|~)?([^=]+)(?:=(.*))?", re.DOTALL)
_GLOBAL = "_global_"

# What the ConfigStore holds, by path: a node and its package.
stored: dict[str, tuple[Any, str | None]] = {}


def _under(package: str, name: str) -> str:
    return (
        name.removeprefix(_GLOBAL).strip(".") if name.startswith(_GLOBAL) else f"{package}.{name}".strip(".")
    )


class _Composition:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        # The option that overrides a group's default. The first to be set stands.
        self.choices: dict[str, Any] = {}
        self.groups_met: set[str] = set()

    def is_group(self, name: str) -> bool:
        return os.path.isdir(f"{self._folder}/{name}") or any(path.startswith(f"{name}/") for path in stored)

    def _read(self, path: str) -> tuple[Any, str | None] | None:
        stem = re.sub(r"\.ya?ml$", "", path)
        for file in (f"{self._folder}/{stem}.yaml", f"{self._folder}/{stem}.yml"):
            if os.path.isfile(file):
                with open(file, encoding="utf-8") as stream:
                    text = stream.read()
                header = _PACKAGE_HEADER.match(text)
                return OmegaConf.create(text), header[1] if header and "_group_" not in header[1] else None
        return (OmegaConf.create(stored[stem][0]), stored[stem][1]) if stem in stored else None

    def layers(
        self, path: str, package: str, *, optional: bool = False, placed: bool = False
    ) -> list[tuple[str, Any]]:
        """Each config that `path` brings in, with its package, in the order of merging."""
        found = self._read(path)
        if found is None:
            if optional or path.startswith("hydra/"):
                return []
            raise InputError(f"Hydra finds no config named {path} in {os.path.relpath(self._folder)}.")
        config, header = found
        package = package if header is None or placed else _under("", header)
        entries = OmegaConf.to_container(config).get("defaults", []) if "defaults" in config else []
        if entries:
            del config["defaults"]
        layers: list[tuple[str, Any]] = []
        # Backwards, since a later entry may override the choice of an earlier one.
        for entry in reversed(entries if "_self_" in entries else [*entries, "_self_"]):
            own = [(package, config)]
            layers[:0] = (
                own if entry == "_self_" else self.entry_layers(entry, posixpath.dirname(path), package)
            )
        return layers

    def entry_layers(self, entry: Any, group: str, package: str) -> list[tuple[str, Any]]:
        key, option = (entry, None) if isinstance(entry, str) else next(iter(entry.items()))
        *keywords, key = key.split()
        name, is_placed, place = key.partition("@")
        path = posixpath.join("/", group, name).strip("/")
        usual_place = posixpath.dirname(name) if isinstance(entry, str) else name
        package = _under(
            package, place.replace("_here_", "") if is_placed else usual_place.replace("/", ".").strip(".")
        )
        if isinstance(entry, str):
            return self.layers(path, package, placed=bool(is_placed))
        chooser = path + is_placed + place
        if "override" in keywords:
            self.choices.setdefault(chooser, option)
            return []
        self.groups_met.add(chooser)
        option = self.choices.get(chooser, option)
        if option == "???":
            raise InputError(f"Hydra needs a choice for {path}. Give {path}=OPTION after `--`.")
        options = option if isinstance(option, list) else [] if option is None else [option]
        manner = {"optional": "optional" in keywords, "placed": bool(is_placed)}
        return [layer for one in options for layer in self.layers(f"{path}/{one}", package, **manner)]


def _apply(config: Any, prefix: str | None, key: str, value: Any) -> None:
    *above, last = key_parts(key)
    parent = config._select(above)
    is_present = (
        parent is not ABSENT and OmegaConf.is_config(parent) and parent._key_for(last) in parent._keys()
    )
    if prefix == "~":
        if is_present:
            del parent[parent._key_for(last)]
    elif prefix or is_present or key.startswith("hydra."):
        OmegaConf.update(config, key, value, force_add=True)
    else:
        raise InputError(f"Hydra rejects {key}, which is not in the config. To add it, give +{key}=VALUE.")


def compose(folder: str, name: str | None, overrides: Iterable[str]) -> Any:
    """The config, still with its `hydra` node."""
    composition = _Composition(folder)
    matches = (_OVERRIDE.fullmatch(text) for text in overrides if not text.startswith("-"))
    changes = [(match[1], match[2], literal(match[3] or "null")) for match in matches if match]
    chosen = {key: value for _, key, value in changes if composition.is_group(key.partition("@")[0])}
    composition.choices.update(chosen)
    added = [key for prefix, key, _ in changes if prefix == "+" and key in chosen]
    appended = [layer for key in added for layer in composition.entry_layers({key: chosen[key]}, "", "")]
    config = DictConfig({})
    for package, layer in (composition.layers(name, "") if name else []) + appended:
        for part in reversed(key_parts(package)):
            layer = {part: layer}
        with open_dict(config):
            config.merge_with(layer)
    for prefix, key, value in changes:
        if key not in composition.groups_met:
            _apply(config, prefix, key, value)
    return config
