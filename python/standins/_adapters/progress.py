"""tqdm counts as it does, and draws nothing."""

import sys
from typing import Any

from _inert import ignore


def silence(std: Any) -> None:
    # The monitor is a thread, and the pandas stand-in always has `progress_apply`.
    std.tqdm.monitor_interval, std.tqdm.display, std.tqdm.pandas = 0, ignore, staticmethod(ignore)
    std.tqdm_notebook, std.tnrange = std.tqdm, std.trange
    # The other flavours need a notebook, asyncio or rich.
    for flavour in ("_tqdm_notebook", "asyncio", "auto", "autonotebook", "notebook", "rich"):
        vars(sys.modules["tqdm"])[flavour] = sys.modules[f"tqdm.{flavour}"] = std
