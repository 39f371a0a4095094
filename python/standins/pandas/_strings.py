"""The `str` accessor."""

import re
from collections.abc import Callable
from operator import methodcaller
from typing import Any

from batchlens import bridge
from batchlens.modelled import modelled, modelled_methods

from ._column import FLOATS, INTEGERS, NAN, Column, is_missing
from ._shaped import Shaped

_SAME_AS_PYTHON = frozenset(
    {"capitalize", "casefold", "lower", "swapcase", "title", "upper", "find", "rfind"}
    | {"center", "ljust", "rjust", "zfill", "strip", "lstrip", "rstrip", "removeprefix", "removesuffix"}
)
_PYTHON_TESTS = frozenset(
    {"isalnum", "isalpha", "isdecimal", "isdigit", "islower", "isnumeric", "isspace", "isupper"}
)


@modelled_methods
class Strings:
    def __init__(self, column: Column, wrap: Callable[[Column], Any]) -> None:
        kinds = {"integer": INTEGERS, "floating": FLOATS, "boolean": {"bool"}}
        for kind, dtypes in kinds.items():
            if column.dtype in dtypes:
                raise AttributeError(f"Can only use .str accessor with string values, not {kind}")
        self._column = column
        self._wrap = wrap

    def _each(self, change: Callable[[Any], Any], takes: Any = str) -> list[Any]:
        return [change(cell) if isinstance(cell, takes) else NAN for cell in self._column.known_cells()]

    def _map(self, change: Callable[[Any], Any], takes: Any = str) -> Any:
        return self._wrap(Column.infer(self._each(change, takes)))

    def _test(self, test: Callable[[str], Any], na: Any = False) -> Any:
        flags = self._each(lambda cell: bool(test(cell)))
        return self._wrap(Column([bool(na) if is_missing(flag) else flag for flag in flags], "bool"))

    def _table(self, rows: list[Any], names: list[Any] | None = None) -> Any:
        lists = [row if isinstance(row, list) else [] for row in rows]
        return Shaped._frame_class(lists, index=self._wrap(self._column).index, columns=names)

    def _method(self, name: str) -> Callable[..., Any] | None:
        """One that calls the method of this name of each text."""
        if name in _SAME_AS_PYTHON:
            return lambda *args: self._map(methodcaller(name, *args))
        if name in _PYTHON_TESTS:
            return lambda: self._test(methodcaller(name))
        if name in ("startswith", "endswith"):
            return lambda pat, na=False: self._test(methodcaller(name, pat), na)
        if name in ("partition", "rpartition"):
            return lambda sep=" ": self._table(self._each(lambda cell: list(getattr(cell, name)(sep))))
        return None

    def __getattr__(self, name: str) -> Any:
        method = self._method(name)
        return modelled(method, f"pandas str.{name}()") if method else bridge.unknown(f"pandas str.{name}")

    def __getitem__(self, key: Any) -> Any:
        return (
            self._map(lambda cell: cell[key], (str, list, tuple)) if isinstance(key, slice) else self.get(key)
        )

    def get(self, i: Any) -> Any:
        def item(cell: Any) -> Any:
            return cell.get(i) if isinstance(cell, dict) else cell[i] if -len(cell) <= i < len(cell) else NAN

        items = self._each(item, (str, list, tuple, dict))
        inferred = Column.infer(items)
        is_object = self._column.dtype == "object" and inferred.dtype == "str"
        return self._wrap(Column(items, "object") if is_object else inferred)

    def slice(self, start: int | None = None, stop: int | None = None, step: int | None = None) -> Any:
        return self._map(lambda cell: cell[start:stop:step], (str, list, tuple))

    def len(self) -> Any:
        return self._map(len, (str, list, tuple, dict))

    def contains(
        self, pat: Any, case: bool = True, flags: int = 0, na: Any = False, regex: bool = True
    ) -> Any:
        return self._test(_compile(pat, case, flags, regex).search, na)

    def match(self, pat: Any, case: bool = True, flags: int = 0, na: Any = False) -> Any:
        return self._test(_compile(pat, case, flags).match, na)

    def fullmatch(self, pat: Any, case: bool = True, flags: int = 0, na: Any = False) -> Any:
        return self._test(_compile(pat, case, flags).fullmatch, na)

    def count(self, pat: Any, flags: int = 0) -> Any:
        return self._map(lambda cell: len(re.findall(pat, cell, flags)))

    def findall(self, pat: Any, flags: int = 0) -> Any:
        return self._map(_compile(pat, flags=flags).findall)

    def replace(
        self, pat: Any, repl: Any, n: int = -1, case: bool = True, flags: int = 0, regex: bool = False
    ) -> Any:
        pattern = _compile(pat, case, flags, regex)
        replacement = repl if regex else lambda _: repl
        return self._map(lambda cell: pattern.sub(replacement, cell, count=max(n, 0)))

    def split(self, pat: Any = None, n: int = -1, *, expand: bool = False, regex: bool | None = None) -> Any:
        def cut(cell: str) -> list[str]:
            is_pattern = pat is not None and len(pat) > 1 if regex is None else regex
            return re.split(pat, cell, maxsplit=max(n, 0)) if is_pattern else cell.split(pat, n or -1)

        return self._table(self._each(cut)) if expand else self._map(cut)

    def rsplit(self, pat: Any = None, n: int = -1, *, expand: bool = False) -> Any:
        rows = self._each(lambda cell: cell.rsplit(pat, n or -1))
        return self._table(rows) if expand else self._wrap(Column.infer(rows))

    def extract(self, pat: str, flags: int = 0, expand: bool = True) -> Any:
        pattern = _compile(pat, flags=flags)
        if not pattern.groups:
            raise ValueError("pattern contains no capture groups")
        names = {number - 1: name for name, number in pattern.groupindex.items()}
        rows = self._each(lambda cell: list(found.groups(NAN)) if (found := pattern.search(cell)) else [NAN])
        table = self._table(rows, [names.get(group, group) for group in range(pattern.groups)])
        return table if expand or pattern.groups > 1 else table.iloc[:, 0]

    def join(self, sep: str) -> Any:
        return self._map(sep.join, (str, list, tuple))

    def cat(self, others: Any = None, sep: str = "") -> Any:
        return sep.join(self._column.present()) if others is None else self._wrap(self._column) + sep + others

    def get_dummies(self, sep: str = "|") -> Any:
        tags = [set() if is_missing(cell) else set(cell.split(sep)) for cell in self._column.known_cells()]
        names = sorted(set().union(*tags) - {""})
        return self._table([[int(name in row) for name in names] for row in tags], names)


def _compile(pattern: Any, case: bool = True, flags: int = 0, regex: bool = True) -> re.Pattern[str]:
    return re.compile(pattern if regex else re.escape(pattern), flags | (0 if case else re.IGNORECASE))
