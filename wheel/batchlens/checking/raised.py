"""An exception as facts: its class, its words, and the user's line that led to it."""

import linecache
import os
import site
import sysconfig
import traceback
from functools import cache
from types import FrameType
from typing import Any

Json = dict[str, Any]


@cache
def library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.dirname(os.path.dirname(__file__)),
    ]
    return tuple(os.path.join(folder, "") for folder in folders)


def describe_error(error: BaseException) -> Json:
    places = list(traceback.walk_tb(error.__traceback__))
    own = [(frame.f_code.co_filename, line) for frame, line in places if not _is_in_library(frame)]
    kind = type(error).__name__
    return {
        # cv2.error, struct.error and zlib.error.
        "kind": f"{type(error).__module__}.{kind}" if kind == "error" else kind,
        "message": str(error).strip(),
        "function": places[-1][0].f_code.co_name if places else "",
        "line": _code_line(*own[-1]) if own else None,
    }


def _is_in_library(frame: FrameType) -> bool:
    """Cython's frames name their source by a relative path, so the module is asked too."""
    files = (frame.f_code.co_filename, frame.f_globals.get("__file__") or "")
    return any(str(file).startswith((*library_folders(), "<frozen")) for file in files)


def _code_line(file: str, line: int) -> Json:
    shown = file.removeprefix(os.path.join(os.getcwd(), ""))
    return {"file": shown, "line": line or 0, "text": linecache.getline(file, line or 0).strip()}
