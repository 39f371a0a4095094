"""Finds the DataLoaders in what `check` is given, and reads their settings."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch.utils import data

from .._core import InputError
from .raised import Json
from .state import Snapshot

Step = Callable[[Any], object]


@dataclass
class Named:
    name: str
    loader: Any
    # None where nothing says whether the model trains on it.
    trains: bool | None = None
    # Whether other code may draw random numbers before its first epoch starts.
    starts_later: bool = False


@contextmanager
def find_loaders(given: Any) -> Iterator[list[Named]]:
    if hasattr(given, "train_dataloader"):
        with Snapshot([given]):
            yield _of_data_module(given)
        return
    found = _flatten("loader" if isinstance(given, data.DataLoader) else "", given)
    if not found:
        raise InputError("check was given no DataLoader.")
    yield [Named(name, loader, starts_later=at > 0) for at, (name, loader) in enumerate(found)]


def _flatten(name: str, given: Any) -> list[tuple[str, Any]]:
    if isinstance(given, data.DataLoader):
        # Accelerate's loader adds only the move to a device.
        return [(name, getattr(given, "base_dataloader", given))]
    if isinstance(given, Mapping):
        return [one for key, item in given.items() for one in _flatten(f"{name} {key}".strip(), item)]
    if isinstance(given, list | tuple):
        return [one for at, item in enumerate(given) for one in _flatten(f"{name or 'loader'} {at}", item)]
    hint = " Wrap it in the DataLoader that you train with." if hasattr(given, "__getitem__") else ""
    for inner, held in getattr(given, "__dict__", {}).items():
        hint = f" Give it the .{inner} inside." if isinstance(held, data.DataLoader) else hint
    wanted = "a DataLoader, a list or dict of them, or a DataModule"
    raise TypeError(f"check takes {wanted}, not {type(given).__name__}.{hint}")


def _of_data_module(module: Any) -> list[Named]:
    """Prepares it as Trainer.fit does."""
    module.prepare_data()
    module.setup("fit")
    found = []
    for name in ("train", "val"):
        method = getattr(module, f"{name}_dataloader", None)
        is_defined = method and not getattr(method, "__module__", "").endswith("core.hooks")
        given = method() if method and is_defined else None
        for own, loader in _flatten(name, [] if given is None else given):
            found.append(Named(own, loader, trains=name == "train", starts_later=True))
    if not found:
        raise InputError(f"{type(module).__name__} has no train_dataloader or val_dataloader.")
    return found


def steps_for(loaders: list[Named], step: Step | Mapping[str, Step] | None) -> list[Step | None]:
    if not isinstance(step, Mapping):
        if step is not None and not callable(step):
            raise TypeError(f"step must be a function of one batch, not {type(step).__name__}.")
        return [None if named.trains is False else step for named in loaders]
    names = [named.name for named in loaders]
    if stray := [name for name in step if name not in names]:
        raise InputError(f"step names {stray[0]!r}, but the loaders are {', '.join(map(repr, names))}.")
    return [step.get(name) for name in names]


def known_collate(loader: Any) -> str | None:
    if loader.batch_sampler is None:
        return None
    known = {id(data.default_collate): "default_collate", id(torch.stack): "torch.stack"}
    return known.get(id(loader.collate_fn))


def settings_of(loader: Any) -> Json:
    dataset = loader.dataset
    while isinstance(dataset, data.Subset):
        dataset = dataset.dataset
    classes = getattr(dataset, "classes", None)
    iterates = type(loader).__iter__
    return {
        "drop_last": bool(getattr(loader.batch_sampler, "drop_last", False)),
        "num_workers": loader.num_workers,
        "collate": known_collate(loader),
        "classes": [str(name) for name in classes] if isinstance(classes, list | tuple) else [],
        "own_iteration": None if iterates is data.DataLoader.__iter__ else type(loader).__name__,
    }
