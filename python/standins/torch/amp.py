"""Mixed precision, which changes no shape."""

from typing import Any

from _inert import Inert, first_argument, ignore, unchanged
from batchlens import bridge

autocast = Inert
custom_fwd = custom_bwd = unchanged


class GradScaler:
    __init__ = unscale_ = update = load_state_dict = ignore
    scale = first_argument

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return optimizer.step(*args, **kwargs)

    def get_scale(self) -> Any:
        return bridge.number()

    def is_enabled(self) -> bool:
        return True

    def state_dict(self) -> dict[str, Any]:
        return {}
