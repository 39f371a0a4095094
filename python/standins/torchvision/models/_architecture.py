"""Builds a model from its recorded layers, and runs its recorded wiring. See oracle/record_models.py."""

from __future__ import annotations

import copy
import functools
import json
import operator
import os
from collections import OrderedDict, namedtuple
from typing import Any, ClassVar

import torch
from batchlens import bridge
from torch import nn
from torch.nn.parameter import weights

_SWITCHES = ("training", "aux_logits", "transform_input")
_LIBRARIES = {"torch": torch, "functional": nn.functional, "operator": operator}


@functools.cache
def recording(name: str) -> Any:
    with open(os.path.join(os.path.dirname(__file__), "recorded", f"{name}.json")) as file:
        return json.load(file)


def _decoded(value: Any, steps: list[Any], classes: Any = None) -> Any:
    if type(value) is list:
        return tuple([_decoded(item, steps, classes) for item in value])
    if type(value) is not dict:
        return value
    ((tag, content),) = value.items()
    match tag:
        case "step":
            return steps[content]
        case "list":
            return list(_decoded(content, steps))
        case "slice":
            return slice(*_decoded(content, steps))
        case "dict":
            entries = _named(content, steps).items()
            return OrderedDict((key, item) for key, item in entries if item is not None)
        case "fields":
            return namedtuple("Outputs", content)(**_named(content, steps))
    return classes if tag == "classes" else Ellipsis


def _named(values: dict[str, Any], steps: list[Any], classes: Any = None) -> dict[str, Any]:
    return {name: _decoded(value, steps, classes) for name, value in values.items()}


def _function(target: str) -> Any:
    library, _, name = target.partition(".")
    return getattr if name == "getattr" else getattr(_LIBRARIES[library], name)


class Recorded(nn.Module):
    """A class of torchvision's own."""

    _unknown_names: ClassVar[list[str]]

    def __getattr__(self, name: str) -> Any:
        if name in self._unknown_names:
            return bridge.unknown(f"{type(self).__name__}.{name}")
        return super().__getattr__(name)


class _Wired(Recorded):
    """One with a `forward` of its own."""

    _family: ClassVar[str]
    _wirings: dict[str, int]
    # The outputs for inputs met before, as of a revision.
    _remembered: tuple[int, dict[bridge.Info, Any]] = (-1, {})

    def forward(self, x: Any, *others: Any) -> Any:
        if others or type(x) is not torch.Tensor or x._lost is not None:
            return self._run(x, *others)
        if self._remembered[0] != nn.Module._revision:
            vars(self)["_remembered"] = (nn.Module._revision, {})
        outputs = self._remembered[1]
        if x._info in outputs:
            return copy.copy(outputs[x._info])
        output = self._run(x)
        if type(output) is torch.Tensor and not any(map(_runs_users_code, self.modules())):
            outputs[x._info] = copy.copy(output)
        return output

    def _run(self, *inputs: Any) -> Any:
        off = " ".join(name for name in _SWITCHES if not vars(self).get(name, True))
        steps: list[Any] = []
        for kind, target, args, kwargs in recording(self._family)["wirings"][
            self._wirings.get(off, self._wirings[""])
        ]:
            given, named = _decoded(args, steps), _named(kwargs, steps)
            match kind:
                case "placeholder":
                    result = inputs[len(steps)]
                case "get_attr":
                    result = self.get_submodule(target)
                case "call_module":
                    # Setting an auxiliary head to None switches it off.
                    module = self.get_submodule(target)
                    result = None if module is None else module(*given, **named)
                case "call_method":
                    result = getattr(given[0], target)(*given[1:], **named)
                case "call_function" if target == "torch._assert":
                    result = given[0]
                    _insist(result, given[1], steps, inputs[0])
                case "call_function":
                    result = _function(target)(*given, **named)
                case _:
                    result = given[0]
            steps.append(result)
        return steps[-1]


def _insist(condition: object, message: str, steps: list[Any], picture: Any) -> None:
    if condition is False:
        files = bridge.values.sources_of(picture._node)
        raise bridge.blame(AssertionError(message.format(*steps)), files)


def _runs_users_code(module: nn.Module) -> bool:
    is_ours = type(module).__module__.startswith(("torch.", "torchvision.")) and "forward" not in vars(module)
    return not is_ours or bool(module._forward_hooks or module._forward_pre_hooks)


@functools.cache
def _class(family: str, name: str, *, wired: bool) -> Any:
    described = recording(family)["classes"].get(name)
    if described is None:
        return getattr(nn, name)
    bases = (_Wired if wired else Recorded, getattr(nn, described["base"]))
    members = {"_family": family, "_unknown_names": described["unknown"], "__module__": "torchvision.models"}
    return type(name, bases, members)


def build(family: str, number: int, classes: Any) -> Any:
    entry = recording(family)["modules"][number]
    cls = _class(family, entry["class"], wired="wirings" in entry)
    module = cls(**_named(entry.get("arguments", {}), [], classes))
    vars(module).update(_named(entry.get("attributes", {}), [], classes), _wirings=entry.get("wirings"))
    for name, shape in entry.get("parameters", {}).items():
        module.register_parameter(name, weights(*shape))
    for name, shape in entry.get("buffers", {}).items():
        module.register_buffer(name, weights(*shape).detach())
    for name, child in entry.get("children", {}).items():
        module.add_module(name, None if child is None else build(family, child, classes))
    return module
