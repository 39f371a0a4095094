"""What a plain scalar means in YAML 1.1, where `no` is false and `1e-3` is text."""

import re
from typing import Any

STANDARD = "tag:yaml.org,2002:"

_DIGITS = "[0-9][0-9_]*"
_EXPONENT = "([eE][-+][0-9]+)?"
_BASE_60 = "(:[0-5]?[0-9])+"
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]*)?([ \t]*(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?"


def _cases(*words: str) -> str:
    return "|".join(form for word in words for form in (word, word.title(), word.upper()))


_PATTERNS = {
    "bool": _cases("yes", "no", "true", "false", "on", "off"),
    "float": rf"[-+]?{_DIGITS}(\.[0-9_]*{_EXPONENT}|{_BASE_60}\.[0-9_]*)|\.{_DIGITS}{_EXPONENT}"
    rf"|[-+]?\.({_cases('inf')})|\.(nan|NaN|NAN)",
    "int": f"[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*({_BASE_60})?)",
    "merge": "<<",
    "null": f"~|{_cases('null')}|",
    "timestamp": rf"{_DAY}|[0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}}([Tt]|[ \t]+){_TIME}",
}


class Resolver:
    DEFAULT_SCALAR_TAG = f"{STANDARD}str"
    DEFAULT_SEQUENCE_TAG = f"{STANDARD}seq"
    DEFAULT_MAPPING_TAG = f"{STANDARD}map"

    # By a scalar's first letter; None holds those that are tried on every scalar.
    yaml_implicit_resolvers: dict[str | None, list[tuple[str, re.Pattern[str]]]] = {
        None: [(STANDARD + kind, re.compile(rf"(?:{pattern})\Z")) for kind, pattern in _PATTERNS.items()]
    }

    @classmethod
    def add_implicit_resolver(cls, tag: str, regexp: re.Pattern[str], first: Any = None) -> None:
        resolvers = {letter: list(entries) for letter, entries in cls.yaml_implicit_resolvers.items()}
        for letter in first or [None]:
            resolvers.setdefault(letter, []).append((tag, regexp))
        cls.yaml_implicit_resolvers = resolvers

    def _resolve(self, text: str) -> str:
        resolvers = self.yaml_implicit_resolvers
        candidates = (*resolvers.get(None, ()), *resolvers.get(text[:1], ()))
        return next((tag for tag, pattern in candidates if pattern.match(text)), self.DEFAULT_SCALAR_TAG)


BaseResolver = Resolver
