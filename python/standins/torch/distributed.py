"""A process group whose ranks run one after another. Collectives leave each rank's values as they are."""

import os
from typing import Any

from _inert import ignore
from batchlens import bridge
from batchlens.bridge import state
from batchlens.machine import computer

# The rank and the world size, while there is a group.
_group: tuple[int, int] | None = None


def _given(value: Any, variable: str, default: int) -> int:
    return value if type(value) is int and value >= 0 else int(os.environ.get(variable, default))


def init_process_group(
    backend: object = None,
    init_method: object = None,
    timeout: object = None,
    world_size: Any = -1,
    rank: Any = -1,
    *_args: object,
    **_kwargs: object,
) -> None:
    global _group
    _group = (
        _given(rank, "RANK", state.machine.rank),
        _given(world_size, "WORLD_SIZE", computer.processes()),
    )


def destroy_process_group(group: object = None) -> None:
    global _group
    _group = None


def is_available() -> bool:
    return True


is_nccl_available = is_gloo_available = is_available


def is_initialized() -> bool:
    return _group is not None


def _joined() -> tuple[int, int]:
    if _group is None:
        # A library that we do not model may have made the group, so its absence is no crash.
        bridge.assume("torch.distributed is asked for a rank without a process group; it is rank 0 of 1.")
    return _group or (0, 1)


def get_rank(group: object = None) -> int:
    return _joined()[0]


def get_world_size(group: object = None) -> int:
    return _joined()[1]


barrier = all_reduce = reduce = broadcast = broadcast_object_list = all_gather_into_tensor = ignore


def all_gather(outputs: list[Any], value: Any, *_args: object, **_kwargs: object) -> None:
    outputs[:] = [value] * len(outputs)


all_gather_object = all_gather
