"""Abseil's flags, read by argparse."""

import argparse
import sys
from collections.abc import Callable, Sequence
from distutils import strtobool
from types import SimpleNamespace
from typing import Any

from _submodules import submodule
from batchlens import bridge

_parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)


class _Flags(SimpleNamespace):
    def __call__(self, argv: Sequence[str]) -> list[str]:
        # A library that we do not model may define further flags.
        _, rest = _parser.parse_known_args(argv[1:], self)
        return [argv[0], *(argument for argument in rest if not argument.startswith("--"))]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return bridge.unknown(f"FLAGS.{name}")


FLAGS = _Flags()


class _Holder:
    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def value(self) -> Any:
        return getattr(FLAGS, self.name)


def _definer(kind: Callable[[str], Any], **how: Any) -> Callable[..., _Holder]:
    def define(name: str, default: Any, *_args: object, **_options: object) -> _Holder:
        setattr(FLAGS, name, kind(default) if isinstance(default, str) else default)
        _parser.add_argument(f"--{name}", dest=name, type=kind, default=argparse.SUPPRESS, **how)
        if "const" in how:
            _parser.add_argument(f"--no{name}", dest=name, action="store_false", default=argparse.SUPPRESS)
        return _Holder(name)

    return define


def run(main: Callable[[list[str]], Any], argv: Sequence[str] | None = None) -> None:
    sys.exit(main(FLAGS(argv or sys.argv)))


_KINDS: dict[str, Any] = {
    "string": str,
    "enum": str,
    "integer": int,
    "float": float,
    "list": lambda text: text.split(","),
}
_definers = {f"DEFINE_{name}": _definer(kind) for name, kind in _KINDS.items()}
_boolean = _definer(lambda text: bool(strtobool(text)), nargs="?", const=True)

submodule("absl.flags", FLAGS=FLAGS, DEFINE_bool=_boolean, DEFINE_boolean=_boolean, **_definers)
submodule("absl.app", run=run)
__getattr__ = bridge.fallback(__name__)
