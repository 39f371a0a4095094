"""Calls a function, or one of several, with the command line's arguments."""

import ast
import inspect
import sys
from typing import Any

from batchlens import bridge
from batchlens.runner.sources import InputError


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def _read(arguments: list[str]) -> tuple[list[Any], dict[str, Any]]:
    words: list[Any] = []
    flags: dict[str, Any] = {}
    while arguments:
        name, has_value, text = (argument := arguments.pop(0)).partition("=")
        if not name.startswith("--"):
            words.append(_value(argument))
            continue
        if not has_value:
            text = arguments.pop(0) if arguments and not arguments[0].startswith("--") else "True"
        flags[name[2:].replace("-", "_")] = _value(text)
    return words, flags


def Fire(component: Any = None, command: list[str] | None = None, **_options: object) -> Any:
    words, flags = _read(list(sys.argv[1:] if command is None else command))
    component = sys._getframe(1).f_globals if component is None else component
    if inspect.isclass(component):
        wanted = inspect.signature(component).parameters
        component = component(**{name: flags.pop(name) for name in wanted if name in flags})
    try:
        if not inspect.isroutine(component):
            name = words.pop(0).replace("-", "_")
            component = component[name] if isinstance(component, dict) else getattr(component, name)
        inspect.signature(component).bind(*words, **flags)
    except (LookupError, AttributeError, TypeError) as error:
        complaint = error if isinstance(error, TypeError) else "it needs the name of a command"
        raise InputError(f"The script rejects its arguments: {complaint}. Give them after `--`.") from None
    return component(*words, **flags)


__getattr__ = bridge.fallback(__name__)
