"""torch.optim. No optimiser affects a shape, so they differ only in their names."""

from typing import Any

from _arraylike import unlisted
from batchlens import bridge

from . import lr_scheduler as lr_scheduler
from .optimizer import Optimizer as Optimizer

_NAMES = "SGD Adam AdamW Adamax Adadelta Adagrad Adafactor ASGD LBFGS NAdam RAdam RMSprop Rprop SparseAdam"


class _Named(Optimizer):
    def __init__(self, params: Any, lr: Any = 1e-3, *_args: object, **options: Any) -> None:
        usual = dict.fromkeys(["momentum", "betas", "eps", "weight_decay"], unlisted())
        super().__init__(params, {"lr": lr, **usual, **options})


globals().update({name: type(name, (_Named,), {}) for name in _NAMES.split()})

__getattr__ = bridge.fallback(__name__)
