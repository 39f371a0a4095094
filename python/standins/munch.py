"""A dict whose keys are also its attributes."""

from typing import Any

from batchlens import bridge


class Munch(dict[str, Any]):
    __setattr__ = dict.__setitem__

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    @classmethod
    def fromDict(cls, d: Any) -> Any:
        if isinstance(d, dict):
            return cls({key: cls.fromDict(value) for key, value in d.items()})
        return type(d)(map(cls.fromDict, d)) if type(d) in (list, tuple) else d


munchify = Munch.fromDict
__getattr__ = bridge.fallback(__name__)
