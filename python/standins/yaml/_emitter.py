"""Block-style YAML that loads again to the same values."""

import json
import re
from collections.abc import Mapping
from typing import Any

from .resolver import Resolver

_NEEDS_QUOTES = re.compile(r"""^[\s#,\[\]{}&*!|>'"%@`]|^[-?:](\s|$)|^(---|\.\.\.)|:(\s|$)|\s#|\s$""")


def lines(value: Any, sort_keys: bool) -> list[str]:
    if isinstance(value, Mapping) and value:
        keys = sorted(value, key=lambda key: (isinstance(key, str), key)) if sort_keys else value
        return [line for key in keys for line in _entry(key, value[key], sort_keys)]
    if isinstance(value, list | tuple) and value:
        items = (enumerate(lines(item, sort_keys)) for item in value)
        return [("  " if number else "- ") + line for item in items for number, line in item]
    return [_scalar(value)]


def _entry(key: Any, value: Any, sort_keys: bool) -> list[str]:
    if not isinstance(value, Mapping | list | tuple) or not value:
        return [f"{_scalar(key)}: {_scalar(value)}"]
    indent = "  " if isinstance(value, Mapping) else ""
    return [f"{_scalar(key)}:", *(indent + line for line in lines(value, sort_keys))]


def _scalar(value: Any) -> str:
    if isinstance(value, float):
        text = repr(float(value))
        # Without a dot, an exponent would load as text.
        return re.sub(r"^(-?\d+)e", r"\1.0e", text).replace("inf", ".inf").replace("nan", ".nan")
    if value is None or isinstance(value, int):
        return json.dumps(value)
    if isinstance(value, Mapping | list | tuple):
        return "{}" if isinstance(value, Mapping) else "[]"
    text = str(value)
    if not text.isprintable():
        return json.dumps(text, ensure_ascii=False)
    is_plain = not _NEEDS_QUOTES.search(text) and Resolver()._resolve(text) == Resolver.DEFAULT_SCALAR_TAG
    return text if is_plain else "'" + text.replace("'", "''") + "'"
