"""The hooks of Lightning 1.x that `fit` now refuses before it starts. The dry run still calls them."""

import inspect
from typing import Any

from batchlens import bridge

from .passes import overrides

_ONE_OPTIMIZER = (
    "Training with multiple optimizers is only supported with manual optimization. Remove the "
    "`optimizer_idx` argument from `training_step`, set `self.automatic_optimization = False` and access "
    "your optimizers in `training_step` with `opt1, opt2, ... = self.optimizers()`."
)
_NO_EPOCH_END = (
    "Support for `{}` has been removed in v2.0.0. `{}` implements this method. You can use the `{}` "
    "hook instead. To access outputs, save them in-memory as instance attributes. You can find migration "
    "examples in https://github.com/Lightning-AI/pytorch-lightning/pull/16520."
)


def note_hooks(model: Any) -> None:
    for hook, stage in (("training_epoch_end", "train"), ("validation_epoch_end", "validation")):
        if overrides(model, hook):
            instead = f"on_{stage}_epoch_end"
            error = NotImplementedError(_NO_EPOCH_END.format(hook, type(model).__name__, instead))
            bridge.removed(f"LightningModule.{hook}", "Lightning 2.0", instead, raises=error)
    step = getattr(model, "training_step", None)
    if inspect.ismethod(step) and "optimizer_idx" in inspect.signature(step).parameters:
        name = "the optimizer_idx of training_step"
        bridge.removed(name, "Lightning 2.0", "manual optimization", raises=RuntimeError(_ONE_OPTIMIZER))
