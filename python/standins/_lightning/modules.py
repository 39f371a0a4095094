"""The classes that a Lightning project derives from."""

import argparse
import inspect
import sys
from types import FrameType
from typing import Any

from munch import Munch

import _framework
import torch
import torch.nn
from _inert import first_argument, ignore
from batchlens import bridge

_EVENTS = (
    "on_fit_start on_fit_end on_train_start on_train_end on_train_epoch_start on_train_epoch_end "
    "on_train_batch_start on_train_batch_end on_save_checkpoint on_load_checkpoint configure_model "
    "on_before_backward on_after_backward on_before_optimizer_step on_before_zero_grad"
)
# Lightning has these too, or had them in 1.x, so asking for one is no fault of the script's.
_UNMODELLED = (
    "backward configure_callbacks configure_gradient_clipping device_mesh fabric hparams_initial "
    "optimizer_zero_grad precision predict_dataloader strict_loading summarize test_dataloader to_onnx "
    "to_tensorrt to_torchscript toggled_optimizer train_dataloader use_amp val_dataloader"
)


class AttributeDict(Munch):  # type: ignore[misc]
    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"'AttributeDict' object has no attribute '{key}'")
        return self[key]


def _constructor_arguments(instance: object, frame: FrameType | None) -> dict[str, Any]:
    """The arguments of each `__init__` that is building `instance`. A subclass's come last, and so win."""
    found: dict[str, Any] = {}
    while frame is not None:
        names, _, keywords, values = inspect.getargvalues(frame)
        if frame.f_code.co_name == "__init__" and names and values.get(names[0]) is instance:
            found.update({name: values[name] for name in names[1:] if name in values})
            found.update(values.get(keywords, {}) if keywords else {})
        frame = frame.f_back
    return found


class _Hooks:
    """What a LightningModule and a LightningDataModule share."""

    trainer: Any = None
    prepare_data = setup = teardown = ignore
    on_before_batch_transfer = transfer_batch_to_device = on_after_batch_transfer = first_argument

    @property
    def hparams(self) -> Any:
        return vars(self).setdefault("_hparams", AttributeDict())

    @hparams.setter
    def hparams(self, value: Any) -> None:
        error = AttributeError(f"property 'hparams' of '{type(self).__name__}' object has no setter")
        bridge.removed(
            "assigning to self.hparams", "Lightning 1.3", "self.save_hyperparameters", raises=error
        )
        vars(self)["_hparams"] = value

    def save_hyperparameters(self, *args: Any, ignore: Any = (), **_options: object) -> None:
        saved = _constructor_arguments(self, sys._getframe(1))
        given = [argument for argument in args if not isinstance(argument, str)]
        if given:
            saved = vars(given[0]) if isinstance(given[0], argparse.Namespace) else given[0]
        else:
            left_out = [ignore] if isinstance(ignore, str) else ignore or ()
            saved = {name: saved[name] for name in args or saved if name in saved and name not in left_out}
        if isinstance(saved, dict):
            self.hparams.update(saved)
        else:
            vars(self)["_hparams"] = saved


class Callback:
    """The base of a project's own callbacks. Lightning's own only log and save, and are not run."""

    setup = teardown = ignore


class LightningDataModule(_Hooks):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args or kwargs:
            bridge.removed("the arguments of LightningDataModule()", "Lightning 1.7")
        vars(self).update(kwargs)

    @classmethod
    def from_argparse_args(cls, args: argparse.Namespace, **kwargs: Any) -> Any:
        error = AttributeError(f"type object '{cls.__name__}' has no attribute 'from_argparse_args'")
        bridge.removed("LightningDataModule.from_argparse_args", "Lightning 2.0", raises=error)
        wanted = inspect.signature(cls).parameters
        return cls(**{**{name: value for name, value in vars(args).items() if name in wanted}, **kwargs})


def _of_trainer(name: str, without_one: object) -> property:
    return property(lambda module: getattr(module.trainer, name) if module.trainer else without_one)


class LightningModule(_Hooks, torch.nn.Module):
    # The models that have been fitted, which are what their checkpoints would hold.
    _fitted: list[LightningModule] = []

    automatic_optimization = True
    global_rank = local_rank = 0
    example_input_array = None
    log = log_dict = print = manual_backward = clip_gradients = optimizer_step = lr_scheduler_step = ignore
    toggle_optimizer = untoggle_optimizer = unfreeze = configure_optimizers = ignore
    all_gather = first_argument
    current_epoch, global_step = _of_trainer("current_epoch", 0), _of_trainer("global_step", 0)
    logger, loggers = _of_trainer("logger", None), _of_trainer("loggers", [])

    def __getattr__(self, name: str) -> Any:
        return (
            bridge.unknown(f"LightningModule.{name}")
            if name in _UNMODELLED.split()
            else super().__getattr__(name)
        )

    @property
    def device(self) -> Any:
        return _framework.device()

    @property
    def on_gpu(self) -> bool:
        return bool(self.device.type == "cuda")

    @property
    def dtype(self) -> Any:
        return torch.get_default_dtype()

    def optimizers(self, use_pl_optimizer: bool = True) -> Any:
        found = self.trainer.optimizers if self.trainer else []
        return (
            (found[0] if len(found) == 1 else found)
            if found
            else bridge.unknown("LightningModule.optimizers")
        )

    def lr_schedulers(self) -> Any:
        return bridge.unknown("LightningModule.lr_schedulers")

    def freeze(self) -> None:
        self.eval()

    def predict_step(self, batch: Any, *_args: object, **_kwargs: object) -> Any:
        return self(batch)

    @classmethod
    def load_from_checkpoint(cls, checkpoint_path: Any, *_args: object, **_kwargs: object) -> Any:
        fitted = [model for model in cls._fitted if isinstance(model, cls)]
        bridge.assume("Lightning's checkpoints load without fault.")
        return fitted[-1] if fitted else bridge.unknown(f"the {cls.__name__} in a checkpoint")


for _stage in ("validation", "test", "predict"):
    _EVENTS += "".join(
        f" on_{_stage}{span}_{edge}" for span in ("", "_epoch", "_batch") for edge in ("start", "end")
    )
for _event in _EVENTS.split():
    setattr(LightningModule, _event, ignore)
    setattr(Callback, _event, ignore)
