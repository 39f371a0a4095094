"""The script's standard streams. What it prints is dropped, but for the end of stderr."""

import builtins
import io
import os
import sys

from ..bridge.unknowns import unknown

_KEPT_CHARACTERS = 2000


class _Sink(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, descriptor: int) -> None:
        self.tail = ""
        self.buffer = open(os.devnull, "wb")  # noqa: SIM115
        self._descriptor = descriptor

    def write(self, text: str) -> int:
        self.tail = (self.tail + text)[-_KEPT_CHARACTERS:]
        return len(text)

    def fileno(self) -> int:
        return self._descriptor

    def reconfigure(self, **_options: object) -> None:
        pass


_stderr = _Sink(2)


def argparse_complaint() -> str:
    return _stderr.tail.partition(": error: ")[2].strip()


def install() -> None:
    sys.stdout, sys.stderr, sys.stdin = _Sink(1), _stderr, io.StringIO()
    builtins.input = lambda *_prompt: unknown("what is typed at input()")
    builtins.breakpoint = lambda *_args, **_kwargs: None
