"""The real epoch that `batchlens.check` is compared with, here and in tests/wheel."""

import re
from collections.abc import Callable
from typing import Any


def real_epoch(loader: Any, step: Callable[[Any], object] | None = None) -> tuple[str, str, int] | None:
    """The first exception's class, its last line and its step. None if the epoch ends."""
    number = 0
    try:
        for batch in loader:
            if step:
                step(batch)
            number += 1
    except Exception as error:
        message = str(error).strip()
        if inner := re.search(r"^Caught .*\n[\s\S]*?^\S+(?:Error|error): ([\s\S]*)", message, re.MULTILINE):
            message = inner[1]
        return type(error).__name__, message.strip(), number
    return None
