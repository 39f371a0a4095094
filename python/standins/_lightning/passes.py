"""One pass of a Trainer over its loaders, with the module's hooks around each batch."""

import inspect
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from _framework import steered
from batchlens import bridge

_BATCH_HOOKS = ("on_before_batch_transfer", "on_after_batch_transfer")


def call(owner: Any, hook: str, *args: Any) -> Any:
    """Gives a hook as many of `args` as it takes, since each release of Lightning has offered others."""
    function = getattr(owner, hook)
    if not inspect.ismethod(function):
        return function(*args)
    parameters = inspect.signature(function).parameters.values()
    takes_all = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters)
    named = sum(parameter.kind is parameter.POSITIONAL_OR_KEYWORD for parameter in parameters)
    return function(*(args if takes_all else args[:named]))


def overrides(owner: object, hook: str) -> bool:
    method = getattr(type(owner), hook, None)
    return (
        hook in vars(owner)
        or method is not None
        and not method.__module__.startswith(("_lightning", "_inert"))
    )


def _cycled(loader: Any) -> Iterator[Any]:
    for _ in itertools.count() if len(loader) else ():
        yield from loader


def combined(loaders: Any) -> Iterable[Any]:
    """Several training loaders give their batches together, until the longest ends."""
    if not isinstance(loaders, Mapping | list | tuple):
        return loaders
    members = list(loaders.values() if isinstance(loaders, Mapping) else loaders)
    longest = max(members, key=len)
    rounds = zip(*(loader if loader is longest else _cycled(loader) for loader in members), strict=False)
    return (
        dict(zip(loaders, batches, strict=True)) if isinstance(loaders, Mapping) else list(batches)
        for batches in rounds
    )


def _batches_allowed(limit: Any, loader: Any) -> int | None:
    if type(limit) is float and limit < 1 and hasattr(loader, "__len__"):
        return int(limit * len(loader))
    return limit if type(limit) is int else None


class Pass:
    """`stage` is the word in the names of its hooks: train, validation, test or predict."""

    def __init__(self, trainer: Any, stage: str) -> None:
        self._trainer, self._model, self._stage = trainer, trainer.lightning_module, stage
        self._step_hook = "training_step" if stage == "train" else f"{stage}_step"
        self.outputs: list[Any] = []

    def over(self, loader: Any, limit: Any, position: int | None = None) -> None:
        """`position` is the loader's among several."""
        allowed = _batches_allowed(limit, loader)

        def take(numbered: tuple[int, Any]) -> bool:
            index, batch = numbered
            self._step(batch, index, position)
            return index + 1 != allowed and not (
                self._stage == "train" and self._trainer._has_done_its_steps()
            )

        steered(enumerate(loader), take)

    def _step(self, batch: Any, index: int, position: int | None) -> None:
        trainer, model = self._trainer, self._model
        for hook in _BATCH_HOOKS:
            has_own = trainer.datamodule is not None and overrides(trainer.datamodule, hook)
            batch = call(trainer.datamodule if has_own else model, hook, batch, position or 0)
        trainer._announce(f"on_{self._stage}_batch_start", batch, index, position or 0)
        for extra in self._further_arguments(position):
            output = call(model, self._step_hook, batch, index, *extra)
        self.outputs.append(
            {"loss": output} if self._stage == "train" and not isinstance(output, Mapping) else output
        )
        trainer._announce(f"on_{self._stage}_batch_end", self.outputs[-1], batch, index, position or 0)
        trainer.global_step += self._stage == "train"

    def _further_arguments(self, position: int | None) -> list[tuple[int, ...]]:
        step = getattr(self._model, self._step_hook)
        if inspect.ismethod(step) and "optimizer_idx" in inspect.signature(step).parameters:
            return [(number,) for number in range(len(self._trainer.optimizers) or 1)]
        return [() if position is None else (position,)]

    def end(self) -> None:
        retired = self._step_hook.replace("_step", "_epoch_end")
        if overrides(self._model, retired):
            if self._stage == "test":
                bridge.removed(f"LightningModule.{retired}", "Lightning 2.0", "on_test_epoch_end")
            call(self._model, retired, self.outputs)
        self._trainer._announce(f"on_{self._stage}_epoch_end")
