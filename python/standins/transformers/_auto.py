"""The Auto classes, which pick a class by what a folder's config says."""

import functools
import json
from typing import Any

import transformers
from batchlens import bridge

from .utils.hub import cached_file

_shipped: Any = transformers


def _setting(folder: Any, file: str, key: str) -> str:
    with open(cached_file(folder, file), encoding="utf-8") as stream:
        return str(json.load(stream).get(key))


def _class_of(model_type: str, ending: str) -> Any:
    home = f"transformers.models.{model_type}."
    names = [name for name, (module, _) in _shipped.__exports__.items() if module.startswith(home)]
    fitting = sorted((name for name in names if name.endswith(ending) and "PreTrained" not in name), key=len)
    return getattr(_shipped, fitting[0]) if fitting else bridge.unknown(f"transformers' {model_type}")


class _Auto:
    def __init__(self, ending: str) -> None:
        self._ending = ending

    def from_config(self, config: Any, **_options: object) -> Any:
        return (
            config
            if isinstance(config, bridge.Unknown)
            else _class_of(config.model_type, self._ending)(config)
        )

    def from_pretrained(self, folder: Any, *args: Any, **options: Any) -> Any:
        if self._ending == "ImageProcessor":
            name = _setting(folder, "preprocessor_config.json", "image_processor_type").removesuffix("Fast")
            cls = getattr(_shipped, name) if name in _shipped.__exports__ else bridge.unknown(name)
        else:
            cls = _class_of(_setting(folder, "config.json", "model_type"), self._ending)
        return cls.from_pretrained(folder, *args, **options)


@functools.cache
def auto_class(name: str) -> Any:
    if name.startswith("AutoModel") or name in ("AutoConfig", "AutoImageProcessor"):
        return _Auto(name.removeprefix("AutoModel").removeprefix("Auto") or "Model")
    return bridge.unknown(f"transformers.{name}")
