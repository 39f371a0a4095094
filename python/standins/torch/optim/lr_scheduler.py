"""Schedulers. They count their steps and leave the learning rate as it is."""

from typing import Any

from batchlens import bridge

_NAMES = (
    "LambdaLR MultiplicativeLR StepLR MultiStepLR ConstantLR LinearLR ExponentialLR PolynomialLR CyclicLR "
    "CosineAnnealingLR CosineAnnealingWarmRestarts OneCycleLR ReduceLROnPlateau SequentialLR ChainedScheduler"
)


class LRScheduler:
    def __init__(self, optimizer: Any = None, *_args: object, **options: Any) -> None:
        vars(self).update(options)
        self.optimizer = optimizer
        self.last_epoch = self._step_count = 0
        groups = getattr(optimizer, "param_groups", None)
        groups = [group for group in groups if isinstance(group, dict)] if isinstance(groups, list) else []
        self.base_lrs = [group.setdefault("initial_lr", group.get("lr")) for group in groups]
        self._last_lr = self.base_lrs = self.base_lrs or [bridge.number()]

    def step(self, *_args: object, **_kwargs: object) -> None:
        self.last_epoch += 1

    def get_last_lr(self) -> list[Any]:
        return self._last_lr

    get_lr = get_last_lr

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch}

    def load_state_dict(self, state_dict: object) -> None:
        pass


_LRScheduler = LRScheduler
globals().update({name: type(name, (LRScheduler,), {}) for name in _NAMES.split()})

__getattr__ = bridge.fallback(__name__)
