"""For the parts of a library that matter to speed, precision or output, and so to no shape."""

import contextlib
from typing import Any


class Inert(contextlib.ContextDecorator):
    """A context manager and decorator that does nothing, such as `torch.autocast`."""

    def __new__(cls, *args: Any, **_kwargs: object) -> Any:
        is_bare_decorator = len(args) == 1 and hasattr(args[0], "__code__")
        return args[0] if is_bare_decorator else super().__new__(cls)

    def __enter__(self) -> Inert:
        return self

    def __exit__(self, *_exception: object) -> None:
        pass


def ignore(*_args: object, **_kwargs: object) -> None:
    pass


def unchanged(model: Any = None, *_args: object, **_kwargs: object) -> Any:
    """`torch.compile` and `torch.jit.script`, as functions or as decorators with options."""
    return unchanged if model is None else model


def never(*_args: object, **_kwargs: object) -> bool:
    return False


def first_argument(_self: object, value: Any, *_args: object, **_kwargs: object) -> Any:
    """A method that hands back what it is given, as gathering does in a single process."""
    return value
