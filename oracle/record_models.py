"""Records torchvision's classifiers and segmentation models: layers, wiring and the weights' presets.

Writes one file a family, for the families given or for all. A module is listed once however often it occurs,
and names its children by number.
"""

import inspect
import itertools
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch.fx

import torch
from torch import nn
from torchvision import models

TARGET = Path(__file__).resolve().parents[1] / "python/standins/torchvision/models/recorded"
VERSION = 1
# No layer has this size of its own, so it shows where `num_classes` goes.
CLASSES = 997
# Attributes that a script may flip to change the wiring.
SWITCHES = ("training", "aux_logits", "transform_input")
# Options that change the layers, and the families whose weights do.
OPTIONS = {"inception": "aux_logits", "googlenet": "aux_logits", "segmentation": "aux_loss"}
SHAPED_BY_WEIGHTS = (*OPTIONS, "vision_transformer")
KEEPING_SHAPE = re.compile("StochasticDepth|ShiftedWindowAttention|RelativePositionalMultiHeadAttention")
CONTAINERS = (nn.Module, nn.Sequential, nn.ModuleList, nn.ModuleDict)


class OneLevel(torch.fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return True


def encoded(value: Any, numbers: dict[str, int]) -> Any:
    """JSON in which a list is a tuple, and anything else that is not plain is tagged."""
    if isinstance(value, torch.fx.Node):
        return {"step": numbers[value.name]}
    if hasattr(value, "_fields"):
        return {"fields": {name: encoded(item, numbers) for name, item in value._asdict().items()}}
    if isinstance(value, tuple):
        return [encoded(item, numbers) for item in value]
    if isinstance(value, list):
        return {"list": encoded(tuple(value), numbers)}
    if isinstance(value, dict):
        return {"dict": {key: encoded(item, numbers) for key, item in value.items()}}
    if isinstance(value, slice):
        return {"slice": encoded((value.start, value.stop, value.step), numbers)}
    if isinstance(value, str):
        return re.sub(r"Proxy\((\w+)\)", lambda found: f"{{{numbers[found[1]]}}}", value)
    if value is Ellipsis:
        return {"ellipsis": None}
    return {"classes": None} if value == CLASSES else value


def wiring(module: nn.Module) -> list[Any]:
    """What `forward` does, as steps of a kind, a target, arguments and keywords."""
    if KEEPING_SHAPE.match(type(module).__name__):
        return [["placeholder", "input", [], {}], ["output", "", [{"step": 0}], {}]]
    steps: list[Any] = []
    numbers: dict[str, int] = {}
    for node in OneLevel().trace(module).nodes:
        kind, target, args = node.op, node.target, node.args
        if hasattr(target, "_fields"):
            kind, target, args = "value", "", (target(*args),)  # type: ignore[operator]
        elif callable(target):
            is_functional = getattr(nn.functional, target.__name__, None) is target
            library = (
                "functional" if is_functional else "torch" if "torch" in target.__module__ else "operator"
            )
            target = f"{library}.{target.__name__}"
        keywords = {name: encoded(value, numbers) for name, value in node.kwargs.items()}
        steps.append([kind, target, encoded(args, numbers), keywords])
        numbers[node.name] = len(numbers)
    return steps


def layer_arguments(module: nn.Module, base: type) -> dict[str, Any]:
    arguments = {}
    for name, parameter in inspect.signature(base).parameters.items():
        value = getattr(module, name, parameter.default)
        if name == "bias" and hasattr(module, name):
            value = value is not None
        if name in ("kernel_size", "stride", "padding", "dilation") and isinstance(value, tuple):
            value = value[0] if len(set(value)) == 1 else value
        if value != parameter.default and name not in ("kdim", "vdim"):
            arguments[name] = encoded(value, {})
    return arguments


class Family:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, int]] = {"modules": {}, "wirings": {}}
        self.classes: dict[str, Any] = {}
        self.models: dict[str, dict[str, Any]] = defaultdict(dict)
        self._wired: dict[str, dict[str, int]] = {}

    def _numbered(self, table: str, entry: object) -> int:
        return self.tables[table].setdefault(compact(entry), len(self.tables[table]))

    def _wirings(self, module: nn.Module) -> dict[str, int]:
        """The wiring under each setting of the switches, which is named by those that are off."""
        switches = {name: getattr(module, name) for name in SWITCHES if hasattr(module, name)}
        found = {}
        for setting in itertools.product((True, False), repeat=len(switches)):
            vars(module).update(zip(switches, setting, strict=True))
            off = " ".join(name for name in switches if not getattr(module, name))
            found[off] = self._numbered("wirings", wiring(module))
        vars(module).update(switches)
        return found if len(set(found.values())) > 1 else {"": found[""]}

    def add(self, module: nn.Module | None) -> int | None:
        if module is None:
            return None
        cls = type(module)
        base = next(each for each in cls.__mro__ if getattr(nn, each.__name__, None) is each)
        entry: dict[str, Any] = {"class": cls.__name__}
        if base in CONTAINERS:
            entry["children"] = {name: self.add(child) for name, child in module._modules.items()}
            for table in ("parameters", "buffers"):
                tensors = getattr(module, f"_{table}").items()
                entry[table] = {name: list(tensor.shape) for name, tensor in tensors if tensor is not None}
        else:
            entry["arguments"] = layer_arguments(module, base)
        if cls is not base:
            own = {
                name
                for name in set(dir(module)) - set(dir(base)) - set(vars(nn.Module()))
                if name[:2] != "__"
            }
            own -= {*module._modules, *module._parameters, *module._buffers}
            plain = {name: value for name, value in vars(module).items() if name in own and is_plain(value)}
            entry["attributes"] = {name: encoded(value, {}) for name, value in plain.items()}
            self.classes[cls.__name__] = {"base": base.__name__, "unknown": sorted(own - set(plain))}
        if cls.forward is not base.forward:
            # What `forward` does may depend on any attribute but a rate.
            settings = [
                value for name, value in vars(module).items() if name[0] != "_" and type(value) is not float
            ]
            key = compact([entry, repr(settings)])
            entry["wirings"] = self._wired[key] = self._wired.get(key) or self._wirings(module)
        return self._numbered("modules", {key: part for key, part in entry.items() if part})

    def add_model(self, name: str, **options: Any) -> None:
        variant = " ".join(f"{key}={getattr(value, 'name', value)}" for key, value in options.items())
        options = options if "weights" in options else {"num_classes": CLASSES, **options}
        try:
            self.models[name][variant] = self.add(models.get_model(name, **options))
        except ValueError as error:
            self.models[name][variant] = str(error)
        except NotImplementedError:
            pass

    def text(self) -> str:
        tables = [f'"{name}":[\n' + ",\n".join(entries) + "\n]" for name, entries in self.tables.items()]
        heads = [
            f'"version":{VERSION}',
            f'"models":{compact(self.models)}',
            f'"classes":{compact(self.classes)}',
        ]
        return "{\n" + ",\n".join(heads + tables) + "\n}\n"


def is_plain(value: object) -> bool:
    return value is None or isinstance(value, int | str)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def preset(weights: Any) -> dict[str, Any]:
    made = vars(weights.transforms())
    names = ("resize_size", "crop_size", "mean", "std")
    settings = {name: made[name] for name in names if name in made} | {
        "interpolation": made["interpolation"].value
    }
    return {"classes": len(weights.meta["categories"] or ()), "transforms": settings}


def without_numbers() -> None:
    """Nothing is downloaded, loaded or initialised, and helper functions are traced through."""
    for name in dir(nn.init):
        if name.endswith("_") and not name.startswith("_"):
            setattr(nn.init, name, lambda tensor, *_args, **_kwargs: tensor)
    models.WeightsEnum.get_state_dict = lambda *_args, **_kwargs: None
    nn.Module.load_state_dict = lambda *_args, **_kwargs: None  # type: ignore[assignment,method-assign]
    models.densenet._load_state_dict = lambda *_args, **_kwargs: None
    torch.fx._symbolic_trace._wrapped_fns_to_patch.clear()


def main() -> None:
    without_numbers()
    families: dict[str, Family] = defaultdict(Family)
    index = {}
    for name in (*models.list_models(models), *models.list_models(models.segmentation)):
        home = models.get_model_builder(name).__module__.removeprefix("torchvision.models.")
        family, weights = home.partition(".")[0], models.get_model_weights(name)
        chosen = [{}, *({"weights": each} for each in weights if family in SHAPED_BY_WEIGHTS)]
        options = [{}, *({OPTIONS[family]: flag} for flag in (True, False) if family in OPTIONS)]
        if family in sys.argv or len(sys.argv) == 1:
            for first, second in itertools.product(chosen, options):
                families[family].add_model(name, **first, **second)
            (TARGET / f"{family}.json").write_text(families[family].text())
        presets = {each.name: preset(each) for each in weights}
        index[name] = {
            "home": home,
            "enum": weights.__name__,
            "default": weights.DEFAULT.name,
            "weights": presets,
        }
    lines = ",\n".join(f"{compact(name)}:{compact(entry)}" for name, entry in index.items())
    (TARGET / "index.json").write_text(f'{{"version":{VERSION},"models":{{\n{lines}\n}}}}\n')


if __name__ == "__main__":
    main()
