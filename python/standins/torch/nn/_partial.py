"""For models of which only the parts that meet the data are modelled."""

from typing import Any

from _arraylike import unlisted

from .modules.module import Module


class Partial(Module):
    """What it lacks is unknown. One unknown child stands for the layers that are left out."""

    def __init__(self) -> None:
        super().__init__()
        self.add_module("rest", unlisted())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or any(name in members for members in self._tables()):
            return super().__getattr__(name)
        return unlisted()

    def __getitem__(self, index: object) -> Any:
        return self._modules.get(str(index), unlisted())

    def forward(self, *_args: Any, **_kwargs: Any) -> Any:
        return unlisted()

    def _plant(self, path: str, module: Any) -> None:
        name, _, rest = path.partition(".")
        if rest:
            self._modules.setdefault(name, Partial())._plant(rest, module)
        else:
            self.add_module(name, module)
