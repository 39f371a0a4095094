"""click's commands, read by argparse. Ranges and the existence of paths are not checked."""

from __future__ import annotations

import argparse
import functools
import pathlib
import sys
from collections.abc import Callable, Sequence
from distutils import strtobool
from typing import Any

from _framework import ignore
from batchlens import bridge

Decorator = Callable[[Any], Any]
INT, FLOAT, STRING, BOOL = int, float, str, bool
echo = secho = ignore


class ClickException(Exception):
    pass


class UsageError(ClickException):
    pass


class BadParameter(UsageError):
    pass


def Path(*_args: object, path_type: Any = str, **_options: object) -> Any:
    return pathlib.Path if path_type is pathlib.Path else str


def Choice(choices: Sequence[Any], **_options: object) -> Callable[[Any], Any]:
    return lambda text: next((choice for choice in choices if str(choice) == str(text)), text)


def IntRange(*_args: object, **_options: object) -> type:
    return int


def FloatRange(*_args: object, **_options: object) -> type:
    return float


class _Parameter:
    def __init__(self, declarations: Sequence[str], options: dict[str, Any]) -> None:
        self._options = options
        self._flags = [one.replace(" ", "").split("/") for one in declarations if one.startswith("-")]
        words = [one for one in declarations if not one.startswith("-")]
        longest = words[0] if words else max((pair[0] for pair in self._flags), key=len)
        self.name = longest.lstrip("-").replace("-", "_").lower()

    def add_to(self, parser: argparse.ArgumentParser) -> None:
        options, on = self._options, [pair[0] for pair in self._flags]
        off = [pair[1] for pair in self._flags if len(pair) > 1]
        if not on:
            is_optional = "default" in options or options.get("required") is False
            parser.add_argument(
                self.name, nargs="*" if options.get("nargs") == -1 else "?" if is_optional else None
            )
        elif off or options.get("is_flag") or "flag_value" in options:
            options.setdefault("default", False)
            parser.add_argument(
                *on, dest=self.name, action="store_const", const=options.get("flag_value", True)
            )
            for flag in off:
                parser.add_argument(flag, dest=self.name, action="store_const", const=False)
        else:
            action = "append" if options.get("multiple") else "store"
            is_required = bool(options.get("required")) and options.get("default") is None
            parser.add_argument(
                *on, dest=self.name, action=action, nargs=options.get("nargs"), required=is_required
            )

    def value(self, given: Any) -> Any:
        default = self._options.get("default", () if self._options.get("multiple") else None)
        default = default() if callable(default) else default
        kind: Any = self._options.get("type") or (
            type(default) if type(default) in (int, float, bool) else str
        )

        def convert(one: Any) -> Any:
            if not isinstance(one, str):
                return float(one) if kind is float and one is not None else one
            if hasattr(kind, "convert"):
                return kind.convert(one, None, None)
            return bool(strtobool(one)) if kind is bool else kind(one)

        value = default if given is None else given
        value = tuple(map(convert, value)) if isinstance(value, list | tuple) else convert(value)
        return self._options["callback"](None, self, value) if "callback" in self._options else value


class Command:
    def __init__(self, callback: Callable[..., Any], name: str | None = None) -> None:
        self.callback, self.name = callback, name or callback.__name__.replace("_", "-")
        self.commands: dict[str, Command] = {}

    def command(self, name: Any = None, **_options: object) -> Any:
        if callable(name):
            return self.command()(name)
        return lambda callback: self.add_command(Command(callback, name))

    group = command

    def add_command(self, cmd: Command, name: str | None = None) -> Command:
        self.commands[name or cmd.name] = cmd
        return cmd

    def __call__(self, args: Sequence[str] | None = None, **_options: object) -> Any:
        parameters = vars(self.callback).get("_parameters", [])
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        for parameter in parameters:
            parameter.add_to(parser)
        if self.commands:
            parser.add_argument("COMMAND", nargs=argparse.PARSER, choices=list(self.commands))
        given = vars(parser.parse_args(sys.argv[1:] if args is None else args))
        result = self.callback(
            **{parameter.name: parameter.value(given[parameter.name]) for parameter in parameters}
        )
        return self.commands[given["COMMAND"][0]](given["COMMAND"][1:]) if self.commands else result

    main = __call__


def command(name: Any = None, **_options: object) -> Any:
    return Command(name) if callable(name) else lambda callback: Command(callback, name)


def option(*declarations: str, **options: Any) -> Decorator:
    def attach(target: Any) -> Any:
        function = target.callback if isinstance(target, Command) else target
        vars(function).setdefault("_parameters", []).insert(0, _Parameter(declarations, options))
        return target

    return attach


def pass_context(function: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(function)(lambda **values: function(bridge.unknown("click's Context"), **values))


group, argument = command, option
__getattr__ = bridge.fallback(__name__)
