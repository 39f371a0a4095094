"""timm."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from batchlens import bridge


def no_downloads(builder: Any) -> None:
    def load_pretrained(*_args: object, **_kwargs: object) -> None:
        bridge.assume("Pretrained weights download and load without fault.")

    builder.load_pretrained = builder.load_custom_pretrained = load_pretrained


def import_on_demand(registry: Any) -> None:
    """A model registers itself when its file is imported, and importing all of them takes seconds."""
    models: Any = sys.modules["timm.models"]

    def for_one(real: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real)
        def look_up(model_name: str, *args: Any, **kwargs: Any) -> Any:
            name = registry.get_arch_name(model_name)
            if name not in registry._model_entrypoints:
                getattr(models, name) if name in models.__exports__ else models.load_all()
            return real(model_name, *args, **kwargs)

        return look_up

    def for_all(real: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real)
        def survey(*args: Any, **kwargs: Any) -> Any:
            models.load_all()
            return real(*args, **kwargs)

        return survey

    for name in ("is_model", "model_entrypoint", "get_pretrained_cfg", "is_model_pretrained"):
        setattr(registry, name, for_one(getattr(registry, name)))
    for name in ("list_models", "list_modules"):
        setattr(registry, name, for_all(getattr(registry, name)))
