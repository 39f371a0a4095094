"""LightningCLI: a model, a DataModule and a Trainer built from YAML files and dotted options."""

import inspect
import sys
from collections.abc import Iterator
from typing import Any

from omegaconf import OmegaConf

import _framework
from _inert import ignore
from batchlens import bridge
from batchlens.bridge.errors import InputError
from batchlens.modelled import PartlyModelled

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
        # They may come from a link to a nested argument, or it may be meant as a factory.
        return bridge.unchecked(f"{cls.__name__}, whose arguments the config does not settle")
    return cls(**given)


class _Parser(PartlyModelled):
    """What `add_arguments_to_parser` is given. The classes that it adds are callbacks, which are not run."""

    add_lightning_class_args = ignore

    def __init__(self) -> None:
        self.defaults = OmegaConf.create()
        self.links: list[tuple[Any, str, Any]] = []

    def set_defaults(self, *tables: Any, **named: Any) -> None:
        for table in (*tables, named):
            for key, value in table.items():
                OmegaConf.update(self.defaults, key, value)

    def add_argument(self, *flags: str, default: Any = None, **_options: object) -> None:
        self.set_defaults({flags[-1].lstrip("-"): default})

    def link_arguments(
        self, source: Any, target: str, compute_fn: Any = None, apply_on: str = "parse"
    ) -> None:
        self.links.append((source, target, compute_fn))


def _linked(source: str, config: dict[str, Any], classes: dict[str, Any], built: dict[str, Any]) -> Any:
    """A setting as the config gives it, or as its object has it, or its default."""
    group, _, name = source.replace(".init_args", "").partition(".")
    settings = config.get(group)
    if not name:
        return built.get(group, settings)
    settings = {**(settings or {}), **(settings or {}).get("init_args", {})}
    if name in settings or hasattr(built.get(group), name):
        return settings[name] if name in settings else getattr(built[group], name)
    cls = _class(settings["class_path"]) if "class_path" in settings else classes.get(group)
    parameter = inspect.signature(cls).parameters.get(name) if inspect.isclass(cls) else None
    is_known = parameter is not None and parameter.default is not parameter.empty
    return parameter.default if parameter and is_known else bridge.unknown(f"the linked argument {source}")


class LightningCLI(PartlyModelled):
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
            raise InputError(f"LightningCLI needs one of {', '.join(_COMMANDS)}.", inArguments=True)
        parser = _Parser()
        if overrides(self, "add_arguments_to_parser"):
            self.add_arguments_to_parser(parser)
        self.config = OmegaConf.merge(parser.defaults, *_layers(arguments))
        config = OmegaConf.to_container(self.config, resolve=True)
        if type(seed := config.get("seed_everything", seed_everything_default)) is int:
            _framework.seed_all(seed)
        classes, built = {"data": datamodule_class, "model": model_class}, dict[str, Any]()
        for group, cls in classes.items():
            settings = dict(config.get(group) or {})
            for sources, target, compute in parser.links:
                owner, _, name = target.replace(".init_args", "").partition(".")
                if owner == group:
                    names = [sources] if isinstance(sources, str) else sources
                    values = [_linked(source, config, classes, built) for source in names]
                    settings[name] = compute(*values) if compute else values[0]
            built[group] = _instance(cls, settings)
        self.model, self.datamodule = built["model"], built["data"]
        self.trainer = Trainer(**{**(trainer_defaults or {}), **(config.get("trainer") or {})})
        if self.subcommand is not None:
            getattr(self.trainer, self.subcommand)(self.model, datamodule=self.datamodule)
