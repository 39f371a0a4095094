"""`spawn` runs its processes one after another, in this one."""

import multiprocessing
from collections.abc import Callable
from typing import Any

from batchlens import bridge
from batchlens.machine import computer


def spawn(
    fn: Callable[..., object], args: tuple[Any, ...] = (), nprocs: int = 1, *_args: object, **_kwargs: object
) -> None:
    bridge.assume("The processes of mp.spawn run one after another.")
    computer.spawned = nprocs > 1
    try:
        for computer.rank in range(nprocs):
            fn(computer.rank, *args)
    finally:
        computer.rank = 0


start_processes = spawn


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(multiprocessing, name)
