"""The base of all optimisers. It checks and keeps their groups. Those of real libraries take no step."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from _inert import ignore
from batchlens import bridge
from batchlens.bridge import names, notes

required = object()


class Optimizer:
    zero_grad = load_state_dict = ignore

    def __init__(self, params: Any, defaults: dict[str, Any]) -> None:
        if isinstance(params, torch.Tensor):
            wanted = "params argument given to the optimizer should be an iterable of Tensors or dicts"
            raise TypeError(f"{wanted}, but got {torch.typename(params)}")
        self.defaults = defaults
        self.state: dict[Any, dict[str, Any]] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        if not (given := _listed(params)):
            raise ValueError("optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if notes.is_library(names.file_of(cls.__module__)):
            cls.step = Optimizer.step  # type: ignore[method-assign]

    def add_param_group(self, param_group: Any) -> None:
        if isinstance(param_group, dict):
            params = [one[1] if isinstance(one, tuple) else one for one in _listed(param_group["params"])]
            if strays := [one for one in params if not isinstance(one, torch.Tensor | bridge.Unknown)]:
                kind = torch.typename(strays[0])
                raise TypeError(f"optimizer can only optimize Tensors, but one of the params is {kind}")
            taken = {id(one) for group in self.param_groups for one in group["params"]}
            if any(id(one) in taken for one in params if isinstance(one, torch.Tensor)):
                raise ValueError("some parameters appear in more than one parameter group")
            param_group.update(self.defaults | param_group, params=params)
        self.param_groups.append(param_group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return None if closure is None else torch.enable_grad()(closure)()

    def state_dict(self) -> dict[str, Any]:
        return {"state": {}, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def _listed(params: Any) -> list[Any]:
    return [params] if isinstance(params, bridge.Unknown | bridge.Tracked) else list(params)


def _get_scalar_dtype(is_fused: object = None) -> Any:
    return torch.get_default_dtype()
