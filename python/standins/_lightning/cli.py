"""LightningCLI: a model, a DataModule and a Trainer built from YAML files and dotted options."""

import inspect
import sys
from collections.abc import Iterator
from typing import Any

from omegaconf import OmegaConf

import _framework
from batchlens import bridge
from batchlens.bridge.errors import InputError

from .modules import LightningDataModule, LightningModule
from .passes import overrides
from .trainer import Trainer

_COMMANDS = ("fit", "validate", "test", "predict")


def _layers(arguments: list[str]) -> Iterator[Any]:
    while arguments:
        name, has_value, text = arguments.pop(0).lstrip("-").partition("=")
        text = text if has_value or not arguments else arguments.pop(0)
        if (
            name in ("c", "config")
            or name in ("model", "data", "trainer")
            and text.endswith((".yaml", ".yml"))
        ):
            yield OmegaConf.load(text) if name.startswith("c") else {name: OmegaConf.load(text)}
        else:
            yield OmegaConf.from_dotlist(
                [f"{name}.class_path={text}" if name in ("model", "data") else f"{name}={text}"]
            )


def _subclasses(cls: type[Any]) -> Iterator[type]:
    for subclass in cls.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _class(path: str) -> Any:
    if "." in path:
        module, _, name = path.rpartition(".")
        return getattr(__import__(module, fromlist=[name]), name)
    known = (*_subclasses(LightningModule), *_subclasses(LightningDataModule))
    return next((cls for cls in known if cls.__name__ == path), None) or bridge.unknown(path)


def _built(value: Any) -> Any:
    if isinstance(value, dict):
        return (
            _instance(None, value)
            if "class_path" in value
            else {key: _built(item) for key, item in value.items()}
        )
    return [_built(item) for item in value] if isinstance(value, list) else value


def _instance(cls: Any, settings: dict[str, Any]) -> Any:
    settings = dict(settings)
    cls = _class(settings.pop("class_path")) if "class_path" in settings else cls
    if cls is None:
        return None
    given = _built({**settings.pop("init_args", {}), **settings.pop("dict_kwargs", {}), **settings})
    try:
        if inspect.isclass(cls):
            inspect.signature(cls).bind(**given)
    except TypeError:
        # They may come from linked arguments, or it may be meant as a factory.
        return bridge.unknown(f"{cls.__name__}, whose arguments the config does not settle")
    return cls(**given)


class LightningCLI(_framework.PartlyModelled):
    def __init__(
        self,
        model_class: Any = None,
        datamodule_class: Any = None,
        *,
        trainer_defaults: Any = None,
        seed_everything_default: Any = True,
        args: Any = None,
        run: bool = True,
        **_options: object,
    ) -> None:
        arguments = list(sys.argv[1:] if args is None else args)
        self.subcommand = next((word for word in arguments if word in _COMMANDS), None)
        if self.subcommand is not None:
            arguments.remove(self.subcommand)
        elif run:
            raise InputError(f"LightningCLI needs one of {', '.join(_COMMANDS)}. Give it after `--`.")
        config = OmegaConf.to_container(OmegaConf.merge({}, *_layers(arguments)), resolve=True)
        if type(seed := config.get("seed_everything", seed_everything_default)) is int:
            _framework.seed_all(seed)
        if overrides(self, "add_arguments_to_parser"):
            bridge.unchecked("LightningCLI's added and linked arguments")
        self.model = _instance(model_class, config.get("model") or {})
        self.datamodule = _instance(datamodule_class, config.get("data") or {})
        self.trainer = Trainer(**{**(trainer_defaults or {}), **(config.get("trainer") or {})})
        if self.subcommand is not None:
            getattr(self.trainer, self.subcommand)(self.model, datamodule=self.datamodule)
