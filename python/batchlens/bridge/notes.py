"""Remarks for the report, each with the line of the user's code that led to it."""

import linecache
import os
import sys
from types import FrameType
from typing import TypedDict

from . import core
from .run_state import Place as Place
from .run_state import state

OUR_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + "/"
STANDINS, PACKAGES, SITE_PACKAGES = (OUR_ROOT + name for name in ("standins", "packages", "site-packages"))
_LIBRARY_ROOTS = (OUR_ROOT, "<frozen", "<string>", "/lib/python")


class CodeLine(TypedDict):
    file: str
    line: int
    text: str


_said: set[object] = set()


def is_users(filename: str) -> bool:
    return not filename.startswith(_LIBRARY_ROOTS)


def is_shipped(filename: str) -> bool:
    return filename.startswith(PACKAGES)


def is_library(filename: str) -> bool:
    """Whether a file belongs to a real package, shipped or the user's."""
    return filename.startswith((PACKAGES, SITE_PACKAGES))


def is_ours(filename: str) -> bool:
    return filename.startswith(OUR_ROOT) and not is_library(filename)


def outer_frame() -> FrameType | None:
    """The innermost frame that is not ours."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and is_ours(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def called_by_library() -> bool:
    return (frame := outer_frame()) is not None and is_library(frame.f_code.co_filename)


def user_frame() -> FrameType | None:
    """The innermost frame of the user's own code."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_LIBRARY_ROOTS):
        frame = frame.f_back
    return frame


def user_place() -> Place | None:
    frame = user_frame()
    return (frame.f_code.co_filename, frame.f_lineno) if frame else None


def code_line(place: Place | None) -> CodeLine | None:
    if place is None:
        return None
    filename, line = place
    text = linecache.getline(filename, line).strip()
    return {"file": filename.removeprefix(state.machine.project_root + "/"), "line": line, "text": text}


def first_time(key: object) -> bool:
    if key in _said:
        return False
    _said.add(key)
    return True


def assume(sentence: str) -> None:
    """States something that the dry run takes for granted."""
    if first_time(sentence):
        core.emit("assumption", sentence)


def assume_here(remark: str) -> None:
    """The same, of the line of the user's code that is running."""
    if line := code_line(user_place()):
        assume(f"{line['file']}, line {line['line']}: {remark}")
