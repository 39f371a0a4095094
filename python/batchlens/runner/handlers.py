"""Whether the script has an `except` in place that could catch what is raised now."""

import sys
from types import FrameType
from typing import Any

from ..bridge import notes

# The lines of each `try` block that has a handler which does not raise again or exit.
guarded_lines: set[notes.Place] = set()


def could_catch(*, within: dict[str, Any] | None = None) -> bool:
    """With `within`, only the frames up to the first one that has these globals are looked at."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals is not within:
        if (frame.f_code.co_filename, frame.f_lineno) in guarded_lines:
            return True
        frame = frame.f_back
    return False
