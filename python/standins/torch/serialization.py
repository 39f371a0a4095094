"""torch.save keeps the object in memory and writes a token, from which torch.load gives it back."""

import copy
import os
from typing import Any

from batchlens import bridge
from batchlens.machine import paths

_TOKEN = b"batchlens checkpoint "
_saved: list[Any] = []


def save(obj: object, f: Any, *_args: object, **_kwargs: object) -> None:
    if isinstance(f, bridge.Unknown):
        return
    folder = "" if hasattr(f, "write") else os.path.dirname(f)
    if folder and not os.path.isdir(folder):
        bridge.assume(f"The folder {folder}, where a checkpoint is saved, exists on the real machine.")
        os.makedirs(folder)
    bridge.write_placeholder(f, _TOKEN + b"%d" % len(_saved))
    _saved.append(copy.copy(obj))


def load(f: Any, *_args: object, **_kwargs: object) -> Any:
    if isinstance(f, bridge.Unknown):
        return f
    if hasattr(f, "read"):
        head = f.read(64)
    elif os.path.exists(f) or bridge.draws.in_sample():
        with open(f, "rb") as file:
            head = file.read(64)
    else:
        paths.assume_checkpoint(os.fspath(f))
        head = b""
    if head.startswith(_TOKEN):
        return copy.copy(_saved[int(head.removeprefix(_TOKEN))])
    return bridge.unknown("the contents of a file read by torch.load")
