"""Reads `${a.b}`, `${..sibling}` and `${resolver:arguments}`."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from batchlens import bridge

from .errors import (
    InterpolationKeyError,
    InterpolationResolutionError,
    InterpolationToMissingValueError,
    MissingMandatoryValue,
)

if TYPE_CHECKING:
    from ._containers import Container

ABSENT: Any = object()
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_WORDS = {"null": None, "true": True, "false": False}
_RESOLVER_CALL = re.compile(r"\s*([\w.-]+)\s*:(.*)", re.DOTALL)


def is_interpolation(value: object) -> bool:
    return isinstance(value, str) and "${" in value


def key_parts(key: str) -> list[str]:
    return re.findall(r"[^.\[\]]+", key)


def _outermost(text: str) -> Iterator[tuple[int, str]]:
    """The characters that are outside all brackets and quotes, with their positions."""
    awaited: list[str] = []
    for position, character in enumerate(text):
        if awaited and character == awaited[-1]:
            awaited.pop()
        elif awaited and awaited[-1] in "'\"":
            continue
        elif character in "'\"" or character in _CLOSERS:
            awaited.append(_CLOSERS.get(character, character))
        elif not awaited:
            yield position, character


def _split(text: str) -> list[str]:
    commas = [position for position, character in _outermost(text) if character == ","]
    bounds = zip([-1, *commas], [*commas, len(text)], strict=True)
    return [text[start + 1 : end] for start, end in bounds] if text.strip() else []


def literal(text: str, expand: Callable[[str], Any] = str) -> Any:
    """The value of a resolver's argument, which is also how Hydra reads an override's."""
    text = text.strip()
    ends = text[:1] + text[-1:]
    if len(text) > 1 and ends in ("''", '""'):
        return str(expand(text[1:-1]))
    if ends == "[]":
        return [literal(item, expand) for item in _split(text[1:-1])]
    if ends == "{}":
        entries = (item.partition(":") for item in _split(text[1:-1]))
        return {key.strip(): literal(value, expand) for key, _, value in entries}
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"[-+]?(0|[1-9][\d_]*)", text):
        return int(text)
    if re.fullmatch(r"[-+]?((\d+\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+|inf|nan)", text.lower()):
        return float(text)
    return expand(text)


def expand(text: str, parent: Container) -> Any:
    """A text that is one interpolation keeps the type of what it names."""
    pieces: list[Any] = []
    while (start := text.find("${")) >= 0:
        if text[:start].endswith("\\"):
            pieces.append(text[: start - 1] + "${")
            text = text[start + 2 :]
            continue
        inner = text[start + 2 :]
        end = next((position for position, character in _outermost(inner) if character == "}"), None)
        if end is None:
            return bridge.unknown("an interpolation without its closing brace")
        pieces += [text[:start]] if start else []
        pieces.append(_evaluate(inner[:end], parent))
        text = inner[end + 1 :]
    if len(pieces) == 1 and not text:
        return pieces[0]
    unknowns = (piece for piece in pieces if isinstance(piece, bridge.Unknown))
    return next(unknowns, "".join(map(str, pieces)) + text)


def _evaluate(body: str, parent: Container) -> Any:
    if call := _RESOLVER_CALL.fullmatch(body):
        arguments = [literal(item, lambda text: expand(text, parent)) for item in _split(call[2])]
        return _call_resolver(call[1], arguments, parent)
    key = str(expand(body.strip(), parent))
    try:
        value = follow(key, parent)
    except MissingMandatoryValue as error:
        reason = str(error).partition("\n")[0]
        raise InterpolationToMissingValueError(
            f"MissingMandatoryValue while resolving interpolation: {reason}"
        ) from None
    if value is ABSENT:
        raise InterpolationKeyError(f"Interpolation key '{key}' not found")
    return value


def follow(key: str, parent: Container) -> Any:
    """Each leading dot after the first goes up a level. Without any, a key starts at the root."""
    start = parent if key.startswith(".") else parent._root()
    for _ in range(len(key) - len(key.lstrip(".")) - 1):
        start = start if start._parent is None else start._parent
    return start._select(key_parts(key))


def _call_resolver(name: str, arguments: list[Any], parent: Container) -> Any:
    if name not in resolvers:
        # A library that we do not model may have registered it.
        return bridge.unknown(f"the OmegaConf resolver {name}")
    resolver = resolvers[name]
    wanted = inspect.signature(resolver).parameters if inspect.isfunction(resolver) else ()
    context = {"_parent_": parent, "_root_": parent._root()}
    try:
        return resolver(*arguments, **{key: node for key, node in context.items() if key in wanted})
    except Exception as error:
        message = f"{type(error).__name__} raised while resolving interpolation: {error}"
        raise InterpolationResolutionError(message) from error


def _environment(name: str, default: Any = ABSENT) -> Any:
    if name not in os.environ and default is ABSENT:
        return bridge.unknown(f"the environment variable {name}")
    return os.environ.get(name, default if default is None else str(default))


def _select(key: str, default: Any = None, *, _parent_: Container) -> Any:
    value = follow(key, _parent_)
    return default if value is ABSENT else value


resolvers: dict[str, Callable[..., Any]] = {
    "oc.env": _environment,
    "oc.select": _select,
    "oc.decode": lambda text: literal(text) if isinstance(text, str) else text,
}
