"""The functions that build each model, and the modules in which torchvision keeps them."""

from __future__ import annotations

import fnmatch
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from batchlens import bridge

from ._architecture import build, recording
from ._weights import assume_download, weights_of

_PACKAGE = "torchvision.models"
_HARMLESS_OPTIONS = frozenset(
    [
        "progress",
        "dropout",
        "dropout_aux",
        "attention_dropout",
        "stochastic_depth_prob",
        "init_weights",
        "zero_init_residual",
        "weights_backbone",
        "pretrained_backbone",
        "memory_efficient",
        "drop_rate",
    ]
)
_MODELS: dict[str, Any] = recording("index")["models"]
_ENUMS = {entry["enum"]: name for name, entry in _MODELS.items()}


def _chosen_weights(name: str, given: Any) -> Any:
    """`pretrained=True` still works, and means the first release of the weights."""
    enum = weights_of(name)
    if isinstance(given, enum | str | None):
        return enum.verify(given)
    return next(iter(enum)) if isinstance(given, bridge.Unknown) or given else None


def _model(name: str, weights: Any, num_classes: Any, options: dict[str, Any]) -> Any:
    family = _MODELS[name]["home"].partition(".")[0]
    variants = recording(family)["models"][name]
    transforms_input = options.pop("transform_input", None)
    words = [
        f"{key}={value}"
        for key, value in options.items()
        if key not in _HARMLESS_OPTIONS and value is not None
    ]
    classes = next(iter(weights_of(name)))._recorded["classes"] if num_classes is None else num_classes
    if weights is not None:
        assume_download()
        expected = weights._recorded["classes"]
        if type(num_classes) is int and expected and num_classes != expected:
            raise ValueError(
                f"The parameter 'num_classes' expected value {expected} but got {num_classes} instead."
            )
        if f"weights={weights.name}" in variants:
            words.insert(0, f"weights={weights.name}")
    variant = variants.get(" ".join(words))
    if variant is None:
        return bridge.unknown(f"{_PACKAGE}.{name} with {', '.join(f'{key}=' for key in options)}")
    if isinstance(variant, str):
        raise ValueError(variant)
    model = build(family, variant, classes)
    if transforms_input is not None:
        model.transform_input = transforms_input
    return model


def _builder(name: str) -> Callable[..., Any]:
    def builder(
        pretrained: Any = None, progress: bool = True, *, num_classes: Any = None, **options: Any
    ) -> Any:
        weights = _chosen_weights(name, options.pop("weights", pretrained))
        return _model(name, weights, num_classes, options)

    builder.__name__ = builder.__qualname__ = name
    builder.__module__ = f"{_PACKAGE}.{_MODELS[name]['home']}"
    return builder


_BUILDERS = {name: _builder(name) for name in _MODELS}


def builders(*, segmenting: bool) -> dict[str, Callable[..., Any]]:
    return {
        name: each for name, each in _BUILDERS.items() if ("segmentation" in each.__module__) == segmenting
    }


def names_in(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, which makes each enum when it is first asked for."""
    missing = bridge.fallback(module)

    def find(name: str) -> Any:
        return weights_of(_ENUMS[name]) if name in _ENUMS else _BUILDERS.get(name) or missing(name)

    return find


def homes(package: str) -> dict[str, ModuleType]:
    """`torchvision.models.resnet` and its kin."""
    found = {}
    for path in {each.__module__ for each in _BUILDERS.values()}:
        parent, _, name = path.rpartition(".")
        if parent == package:
            found[name] = sys.modules[path] = ModuleType(path)
            vars(found[name]).update(__getattr__=names_in(path), __file__=__file__)
    return found


def get_model_builder(name: str) -> Any:
    return _BUILDERS.get(name.lower()) or bridge.unknown(f"{_PACKAGE}.{name}")


def get_model(name: str, **config: Any) -> Any:
    return get_model_builder(name)(**config)


def get_model_weights(name: Any) -> Any:
    name = name.lower() if isinstance(name, str) else name.__name__
    return weights_of(name) if name in _MODELS else bridge.unknown(f"the weights of {name}")


def get_weight(name: str) -> Any:
    enum, _, member = name.partition(".")
    return (
        weights_of(_ENUMS[enum]).verify(member) if enum in _ENUMS else bridge.unknown(f"the weights {name}")
    )


def list_models(module: Any = None, include: Any = None, exclude: Any = None) -> list[str]:
    def matches(name: str, patterns: Any) -> bool:
        return any(
            fnmatch.fnmatch(name, each) for each in ([patterns] if isinstance(patterns, str) else patterns)
        )

    names = _BUILDERS if module is None else builders(segmenting="segmentation" in module.__name__)
    return sorted(
        name for name in names if matches(name, include or "*") and not matches(name, exclude or ())
    )
