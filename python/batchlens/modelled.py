"""For stand-ins written in plain Python: what they do not model gives Unknown, and never a false crash."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from . import bridge


class NotModelled(Exception):
    """Raised inside a `modelled` function, which then gives Unknown."""


def modelled[Function: Callable[..., Any]](function: Function, label: str | None = None) -> Function:
    """Give Unknown for an argument that `function` does not declare, and when it raises NotModelled.

    It also serves `inplace=True`, by making the object become the result.
    """
    code = function.__code__
    keywords = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    name = label or f"{function.__module__.split('._')[0]}.{function.__qualname__}"

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        inplace = kwargs.pop("inplace", False) if kwargs else False
        try:
            if kwargs and not code.co_flags & inspect.CO_VARKEYWORDS and not keywords.issuperset(kwargs):
                raise NotModelled(", ".join(f"{key}=" for key in kwargs if key not in keywords))
            if len(args) > code.co_argcount and not code.co_flags & inspect.CO_VARARGS:
                raise NotModelled(f"{len(args)} positional arguments")
            result = function(*args, **kwargs)
        except NotModelled as gap:
            result = bridge.unknown(f"{name} with {gap}" if gap.args else name, *args, *kwargs.values())
        if inplace:
            args[0]._become(result)
            return None
        return result

    return call  # type: ignore[return-value]


def modelled_methods[Class: type](cls: Class) -> Class:
    """Apply `modelled` to the public methods of a class, and to its `__getitem__`."""
    library = cls.__module__.partition(".")[0]
    for name, member in list(vars(cls).items()):
        if isinstance(member, FunctionType) and (not name.startswith("_") or name == "__getitem__"):
            setattr(cls, name, modelled(member, f"{library} {name.strip('_')}()"))
    return cls


def known(value: Any) -> Any:
    if isinstance(value, bridge.Unknown):
        raise NotModelled("an unknown value")
    return value


class PartlyModelled:
    """What a subclass does not define is Unknown, unless the real class lacks it too."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or bridge.names.real_may_have(self, name) is False:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return bridge.unknown(f"{type(self).__name__}.{name}")
