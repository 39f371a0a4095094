"""Hydra: one run of one config. The script stays in its folder, as it has since Hydra 1.2."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from _submodules import submodule
from batchlens import bridge
from batchlens.bridge import notes
from omegaconf import OmegaConf

from . import _composition, utils

__version__ = bridge.Version("1.3.0")

_folder = ""
_own_config: Any = None


def _beside_caller(path: str | None) -> str:
    place = notes.user_place()
    return os.path.normpath(os.path.join(os.path.dirname(place[0]) if place else "", path or "."))


def _compose(folder: str, name: str | None, overrides: Iterable[str]) -> Any:
    global _own_config
    config = _composition.compose(folder, name, overrides)
    output = os.path.abspath("outputs")
    runtime = {"cwd": os.getcwd(), "output_dir": output}
    _own_config = OmegaConf.create(
        {"runtime": runtime, "run": {"dir": output}, "job": {"name": "app", "config_name": name}}
    )
    config.pop("hydra", None)
    OmegaConf.set_struct(config, True)
    return config


def _option(*names: str) -> str | None:
    """Takes one of Hydra's own options off the command line."""
    for position, argument in enumerate(sys.argv):
        name, has_value, value = argument.partition("=")
        if name in names:
            del sys.argv[position]
            return value if has_value else sys.argv.pop(position)
    return None


def main(config_path: str | None = None, config_name: str | None = None, **_options: object) -> Any:
    script_folder = _beside_caller(None)

    def decorate(task: Callable[[Any], Any]) -> Callable[..., Any]:
        @functools.wraps(task)
        def run(cfg_passthrough: Any = None) -> Any:
            if cfg_passthrough is not None:
                return task(cfg_passthrough)
            folder = os.path.join(script_folder, _option("--config-path", "-cp") or config_path or ".")
            name = _option("--config-name", "-cn") or config_name
            config = _compose(os.path.normpath(folder), name, sys.argv[1:])
            os.makedirs(_own_config.runtime.output_dir, exist_ok=True)
            return task(config)

        return run

    return decorate


def initialize(config_path: str | None = None, **_options: object) -> contextlib.AbstractContextManager[None]:
    global _folder
    _folder = _beside_caller(config_path)
    return contextlib.nullcontext()


def initialize_config_dir(config_dir: str, **_options: object) -> contextlib.AbstractContextManager[None]:
    return initialize(config_dir)


def compose(config_name: str | None = None, overrides: Iterable[str] = (), **_options: object) -> Any:
    return _compose(_folder, config_name, overrides)


class ConfigStore:
    @classmethod
    def instance(cls) -> Any:
        return cls()

    def store(
        self, name: str, node: Any, group: str | None = None, package: str | None = None, **_: object
    ) -> None:
        _composition.stored[f"{group}/{name}" if group else name] = (node, package)


def _own_setting(key: str) -> Any:
    value = OmegaConf.select(_own_config, key)
    return bridge.unknown(f"Hydra's {key}") if value is None else value


OmegaConf.register_resolver("now", time.strftime)
OmegaConf.register_resolver("hydra", _own_setting)
submodule("hydra.core")
submodule("hydra.core.config_store", ConfigStore=ConfigStore)

__all__ = ["compose", "initialize", "initialize_config_dir", "main", "utils"]
__getattr__ = bridge.fallback(__name__)
