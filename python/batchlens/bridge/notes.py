"""Remarks for the report, each with the line of the user's code that led to it."""

import linecache
import os
import sys
from types import FrameType
from typing import TypedDict

from . import core

OUR_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + "/"
_LIBRARY_ROOTS = (OUR_ROOT, "<frozen", "<string>", "/lib/python")

# A file name as Python knows it, and a line number.
Place = tuple[str, int]


class CodeLine(TypedDict):
    file: str
    line: int
    text: str


project_root = ""
_said: set[object] = set()


def is_users(filename: str) -> bool:
    return not filename.startswith(_LIBRARY_ROOTS)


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
    return {"file": filename.removeprefix(project_root + "/"), "line": line, "text": text}


def first_time(key: object) -> bool:
    if key in _said:
        return False
    _said.add(key)
    return True


def assume(sentence: str) -> None:
    """States something that the dry run takes for granted."""
    if first_time(sentence):
        core.emit("assumption", sentence)


def removed(name: str, release: str, instead: str | None = None) -> None:
    """Notes that the script uses a name or an argument that `release` took away."""
    if first_time(("removed", name)):
        line = code_line(user_place())
        core.emit("removed", {"name": name, "release": release, "instead": instead, "line": line})
