"""timm's common classifiers, by their two ends: the first convolution and the head. The rest is unknown."""

from __future__ import annotations

import functools
import json
import os
import re
from typing import Any

import torch
from _arraylike import unlisted
from batchlens import bridge
from torch import nn
from torch.nn._partial import Partial
from torch.nn.parameter import weights

__version__ = bridge.Version("1.0.32")

_HARMLESS_OPTIONS = re.compile(
    r"(\w+_)?drop\w*_rate|checkpoint_path|pretrained_\w+|scriptable|exportable|bn_\w+"
)
# Older releases put the weights' tag in the name.
_TAG = re.compile(r"(\..*|_ns|_ap|_in2[12]k\w*)$")


@functools.cache
def _recorded() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "ends.json")) as file:
        return json.load(file)["models"]


class _Config(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        return bridge.unknown(f"a timm model's {key} setting")


class _Classifier(Partial):
    def __init__(self, ends: dict[str, Any], channels: Any, classes: Any, size: Any) -> None:
        super().__init__()
        outputs, kernel, stride, padding, bias = ends["convolution"]
        self._ends, self.num_features = ends, ends["features"]
        settings = {
            name: tuple(each) if isinstance(each, list) else each for name, each in ends["data"].items()
        }
        self.default_cfg = self.pretrained_cfg = _Config(
            settings, classifier=ends["head"], first_conv=ends["first"]
        )
        self._size = ends["size"] and ((size, size) if isinstance(size, int) else size or ends["size"])
        self._plant(
            ends["first"],
            nn.Conv2d(channels, outputs, kernel, stride, 0 if padding == "same" else padding, bias=bias),
        )
        self.reset_classifier(ends["linear"][1] if classes is None else classes)
        self._layout = self._layout_now()

    def _layout_now(self) -> list[str]:
        """Changes when the script replaces any part but the two ends."""
        own = (self._ends["first"], self._ends["head"])
        parts = self._descendants("", None)
        return [f"{path} {type(part)}" for path, part in parts if not path.startswith(own)]

    def get_classifier(self) -> Any:
        return self.get_submodule(self._ends["head"])

    def reset_classifier(self, num_classes: Any, global_pool: object = None) -> None:
        self.num_classes = num_classes
        is_headless = type(num_classes) is int and num_classes == 0
        self._plant(
            self._ends["head"],
            nn.Identity() if is_headless else nn.Linear(self._ends["linear"][0], num_classes),
        )
        if global_pool not in (None, "avg"):
            self.global_pool = unlisted()

    def _check_input(self, x: torch.Tensor) -> None:
        for name, side, expected in zip(("height", "width"), x.shape[2:], self._size or (), strict=False):
            if type(expected) is int and side != expected:
                refusal = AssertionError(f"Input {name} ({side}) doesn't match model ({expected}).")
                raise bridge.blame(refusal, bridge.values.sources_of(x._node))
        _, kernel, stride, padding, _ = self._ends["convolution"]
        if padding == "same":
            added = [-side % stride + kernel - stride for side in (x.shape[3], x.shape[2])]
            x = nn.functional.pad(x, [width for both in added for width in (both // 2, both - both // 2)])
        self.get_submodule(self._ends["first"])(x)

    def forward(self, x: Any) -> Any:
        if not isinstance(x, torch.Tensor) or x.ndim != 4 or self._layout_now() != self._layout:
            return bridge.unknown("a timm model that was rebuilt, or given no batch of images")
        self._check_input(x)
        return self.get_classifier()(weights(len(x), self._ends["linear"][0]).detach())


def create_model(
    model_name: Any,
    pretrained: object = False,
    *,
    num_classes: Any = None,
    in_chans: Any = None,
    img_size: Any = None,
    **options: Any,
) -> Any:
    name = _TAG.sub("", model_name) if isinstance(model_name, str) else ""
    others = {key: value for key, value in options.items() if not _HARMLESS_OPTIONS.fullmatch(key)}
    changes = [
        key
        for key, value in others.items()
        if value not in (None, False) and (key, value) != ("global_pool", "avg")
    ]
    if name not in _recorded() or changes:
        return bridge.unknown(f"the timm model {model_name}" + "".join(f", {key}=" for key in changes))
    bridge.assume(f"Of the timm model {name}, only the first convolution and the head are checked.")
    # The weights' tag decides how many classes there are, unless the script says.
    if num_classes is None and name != model_name:
        num_classes = unlisted()
    return _Classifier(_recorded()[name], 3 if in_chans is None else in_chans, num_classes, img_size)


__getattr__ = bridge.fallback(__name__)
