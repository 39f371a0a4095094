"""The base of all optimisers. It keeps their groups and options, and takes no step."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from batchlens import bridge

required = object()


class Optimizer:
    def __init__(self, params: Any, defaults: dict[str, Any]) -> None:
        self.defaults = defaults
        self.state: dict[Any, dict[str, Any]] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        given = _listed(params)
        for group in given if given and isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: Any) -> None:
        if isinstance(param_group, dict):
            param_group.update(self.defaults | param_group, params=_listed(param_group["params"]))
        self.param_groups.append(param_group)

    def zero_grad(self, set_to_none: bool = True) -> None:
        pass

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return None if closure is None else closure()

    def state_dict(self) -> dict[str, Any]:
        return {"state": {}, "param_groups": self.param_groups}

    def load_state_dict(self, state_dict: object) -> None:
        pass

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def _listed(params: Any) -> list[Any]:
    return [params] if isinstance(params, bridge.Unknown | bridge.Tracked) else list(params)


__getattr__ = bridge.fallback(__name__)
