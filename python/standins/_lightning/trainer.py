"""The Trainer, which calls the hooks of a module and a DataModule in Lightning's order."""

import functools
from collections.abc import Mapping
from typing import Any

import _framework
import torch
from _arraylike import unlisted
from _framework import steered
from _inert import first_argument, ignore
from batchlens import bridge
from batchlens.bridge import state
from batchlens.machine import computer
from batchlens.modelled import PartlyModelled

from . import arguments, retired
from .modules import Callback, LightningDataModule, LightningModule
from .passes import Pass, call, combined, overrides

_MOST_EPOCHS = 2
# The word for each stage in the names of its loader hook and its limit.
_SHORT_NAMES = {"train": "train", "validation": "val", "test": "test", "predict": "predict"}


def _device_count(options: dict[str, Any]) -> int:
    devices = options.get("gpus") or options["devices"]
    if devices in (None, "auto", -1, "-1"):
        return 1 if options["accelerator"] == "cpu" else computer.gpus()
    if isinstance(devices, str):
        return len(devices.strip(",").split(",")) if "," in devices else int(devices)
    return devices if isinstance(devices, int) else len(devices)


def _optimizers(configured: Any) -> list[Any]:
    given = configured if isinstance(configured, list | tuple) else [configured]
    given = given[0] if given and isinstance(given[0], list) else given
    return [one["optimizer"] if isinstance(one, Mapping) else one for one in given]


class SingleDeviceStrategy(PartlyModelled):
    global_rank, world_size, is_global_zero = 0, 1, True
    barrier = ignore
    all_gather = broadcast = reduce = first_argument
    root_device = property(lambda _self: _framework.device())


class Trainer(PartlyModelled):
    global_rank = local_rank = node_rank = current_epoch = global_step = 0
    world_size = num_devices = 1
    is_global_zero = True
    interrupted = should_stop = sanity_checking = training = validating = testing = predicting = False
    datamodule: Any = None
    lightning_module: Any = None
    max_epochs: Any
    max_steps: Any

    strategy = SingleDeviceStrategy()
    print = ignore
    add_argparse_args = staticmethod(arguments.add_to)

    def __init__(self, **options: Any) -> None:
        arguments.note_removed(options)
        self._options = options = {**arguments.DEFAULTS, **options}
        self._loaders: dict[str, Any] = {}
        self.optimizers: list[Any] = []
        if batches := int(options["fast_dev_run"]):
            options.update({f"limit_{name}_batches": batches for name in _SHORT_NAMES.values()})
            options.update(max_epochs=1, num_sanity_val_steps=0)
        vars(self).update(
            {
                name: options[name]
                for name in arguments.DEFAULTS
                if name not in ("strategy", "profiler", "accelerator", "callbacks")
            }
        )
        self.logger = (
            None if options["logger"] is False else bridge.unknown("Lightning's logger", is_sink=True)
        )
        self.loggers = [] if self.logger is None else [self.logger]
        self.default_root_dir = self.log_dir = options["default_root_dir"] or "."
        given = options["callbacks"]
        self.callbacks = list(given) if isinstance(given, list | tuple) else [] if given is None else [given]
        if not all(isinstance(callback, Callback) for callback in self.callbacks):
            bridge.assume(
                "Callbacks that come with Lightning are not run, and are taken to leave the data alone."
            )
        self.callback_metrics = self.logged_metrics = self.progress_bar_metrics = unlisted()
        if not any(
            isinstance(options.get(name), bridge.Unknown) for name in ("gpus", "devices", "accelerator")
        ):
            _framework.note_one_process("Lightning", _device_count(options))

    @classmethod
    def from_argparse_args(cls, args: Any, **kwargs: Any) -> Trainer:
        return cls(**{**arguments.read_from(args), **kwargs})

    @property
    def model(self) -> Any:
        return self.lightning_module

    @property
    def train_dataloader(self) -> Any:
        return self._loader("train")

    @property
    def val_dataloaders(self) -> Any:
        return self._loader("validation")

    @property
    def num_training_batches(self) -> int:
        return len(self.train_dataloader)

    @property
    def estimated_stepping_batches(self) -> Any:
        return self.max_steps if self.max_epochs is None else self.num_training_batches * self.max_epochs

    def save_checkpoint(self, filepath: Any, *_args: object, **_kwargs: object) -> None:
        torch.save(bridge.unknown("a Lightning checkpoint"), filepath)

    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        ckpt_path: Any = None,
        **options: Any,
    ) -> None:
        if "train_dataloader" in options:
            bridge.removed_keyword("Trainer.fit", "train_dataloader", "Lightning 1.6", "train_dataloaders=")
        train_dataloaders = options.get("train_dataloader", train_dataloaders)
        self._set_up("fit", model, datamodule, train=train_dataloaders, validation=val_dataloaders)
        retired.note_hooks(model)
        LightningModule._fitted.append(model)
        self.optimizers = _optimizers(model.configure_optimizers())
        self._announce("on_fit_start")
        if steps := self._options["num_sanity_val_steps"]:
            self.sanity_checking = True
            self._evaluate("validation", steps)
            self.sanity_checking = False
        self._loader("train")
        self._loaders_to_evaluate("validation")
        self._announce("on_train_start")
        self._train()
        self._announce("on_train_end")
        self._announce("on_fit_end")
        self._tell_both("teardown", "fit")

    def _score(
        self,
        name: str,
        stage: str,
        model: Any = None,
        dataloaders: Any = None,
        *_args: object,
        datamodule: Any = None,
        **options: Any,
    ) -> Any:
        # Before 1.6 the loaders were `val_dataloaders` and `test_dataloaders`.
        self._run(
            name, stage, model, options.get(f"{_SHORT_NAMES[stage]}_dataloaders", dataloaders), datamodule
        )
        return self.callback_metrics

    validate = functools.partialmethod(_score, "validate", "validation")
    test = functools.partialmethod(_score, "test", "test")

    def predict(
        self, model: Any = None, dataloaders: Any = None, datamodule: Any = None, **_options: object
    ) -> Any:
        return self._run("predict", "predict", model, dataloaders, datamodule)

    def _run(self, name: str, stage: str, model: Any, loaders: Any, datamodule: Any) -> list[Any]:
        self._set_up(name, self.lightning_module if model is None else model, datamodule, **{stage: loaders})
        outputs = self._evaluate(stage, None)
        self._tell_both("teardown", name)
        return outputs

    def _announce(self, hook: str, *args: Any) -> None:
        for callback in self.callbacks:
            if isinstance(callback, Callback):
                call(callback, hook, self, self.lightning_module, *args)
        call(self.lightning_module, hook, *args)

    def _tell_both(self, hook: str, *args: Any) -> None:
        for owner in (self.datamodule, self.lightning_module):
            if owner is not None:
                call(owner, hook, *args)

    def _set_up(self, name: str, model: Any, datamodule: Any, **loaders: Any) -> None:
        first = next(iter(loaders))
        if isinstance(loaders[first], LightningDataModule):
            datamodule, loaders[first] = loaders[first], None
        self._loaders = {stage: loader for stage, loader in loaders.items() if loader is not None}
        self.lightning_module, model.trainer = model, self
        if datamodule is not None:
            self.datamodule, datamodule.trainer = datamodule, self
        self._tell_both("prepare_data")
        self._tell_both("setup", name)
        for callback in self.callbacks:
            if isinstance(callback, Callback):
                call(callback, "setup", self, model, name)
        call(model, "configure_model")

    def _loader(self, stage: str) -> Any:
        if stage not in self._loaders:
            hook = f"{_SHORT_NAMES[stage]}_dataloader"
            owners = (owner for owner in (self.datamodule, self.lightning_module) if owner is not None)
            owner = next(
                (one for one in owners if isinstance(one, bridge.Unknown) or overrides(one, hook)), None
            )
            self._loaders[stage] = None if owner is None else getattr(owner, hook)()
        return self._loaders[stage]

    def _has_done_its_steps(self) -> bool:
        return (
            self.should_stop is True
            or type(self.max_steps) is int
            and 0 <= self.max_steps <= self.global_step
        )

    def _train(self) -> None:
        last = self.current_epoch + _MOST_EPOCHS
        ends_in_time = type(self.max_epochs) is int and 0 <= self.max_epochs <= last
        steered(range(self.current_epoch, self.max_epochs if ends_in_time else last), self._train_epoch)
        if not ends_in_time and not self._has_done_its_steps():
            state.cut_short = True
            bridge.assume(
                f"Trainer.fit is cut short; its later epochs are taken to be like the first {_MOST_EPOCHS}."
            )

    def _train_epoch(self, epoch: int) -> bool:
        every = self._options["reload_dataloaders_every_n_epochs"]
        self.current_epoch, self.training = epoch, True
        if every and epoch and epoch % every == 0 and self.datamodule is not None:
            self._loaders.clear()
        if (loaders := self._loader("train")) is None:
            bridge.unknown("Trainer.fit without a training loader")
            return False
        self._announce("on_train_epoch_start")
        training = Pass(self, "train")
        training.over(combined(loaders), self._limit("train"))
        self.training = False
        self._evaluate("validation", None)
        training.end()
        self.current_epoch = epoch + 1
        return not self._has_done_its_steps()

    def _limit(self, stage: str) -> Any:
        return self._options[f"limit_{_SHORT_NAMES[stage]}_batches"]

    def _loaders_to_evaluate(self, stage: str) -> list[Any]:
        model = self.lightning_module
        has_step = (
            stage == "predict" or isinstance(model, bridge.Unknown) or overrides(model, f"{stage}_step")
        )
        if not has_step or self._limit(stage) == 0 or (loaders := self._loader(stage)) is None:
            return []
        if isinstance(loaders, Mapping):
            return list(loaders.values())
        return list(loaders) if isinstance(loaders, list | tuple) else [loaders]

    def _evaluate(self, stage: str, limit: Any) -> list[Any]:
        model = self.lightning_module
        if not (loaders := self._loaders_to_evaluate(stage)):
            return []
        modes = [(module, module.training) for module in model.modules()]
        model.eval()
        self.validating, self.testing, self.predicting = (
            stage == one for one in ("validation", "test", "predict")
        )
        self._announce(f"on_{stage}_start")
        self._announce(f"on_{stage}_epoch_start")
        evaluation = Pass(self, stage)
        with torch.no_grad():
            for position, loader in enumerate(loaders):
                evaluation.over(loader, limit or self._limit(stage), position if len(loaders) > 1 else None)
            evaluation.end()
        self._announce(f"on_{stage}_end")
        self.validating = self.testing = self.predicting = False
        for module, was_training in modes:
            module.training = was_training
        return evaluation.outputs
