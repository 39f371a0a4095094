"""The stated machine's GPUs."""

import sys
from types import SimpleNamespace
from typing import Any

from _inert import Inert, ignore
from batchlens import bridge
from batchlens.bridge import state
from batchlens.machine import computer

from . import _tensor, amp

sys.modules["torch.cuda.amp"] = amp

_MEMORY_BYTES = 24 << 30


class OutOfMemoryError(RuntimeError):
    pass


def is_available(*_args: object, **_kwargs: object) -> bool:
    return computer.gpus() > 0


is_initialized = is_bf16_supported = is_available
device_count, device = computer.gpus, Inert


def current_device() -> int:
    return state.machine.rank


def get_device_name(device: object = None) -> str:
    return "NVIDIA GPU"


def get_device_capability(device: object = None) -> tuple[int, int]:
    return (8, 6)


def get_device_properties(device: object = None) -> Any:
    return SimpleNamespace(
        name=get_device_name(), total_memory=_MEMORY_BYTES, major=8, minor=6, multi_processor_count=82
    )


def mem_get_info(device: object = None) -> tuple[int, int]:
    return _MEMORY_BYTES, _MEMORY_BYTES


def _no_bytes(device: object = None) -> int:
    return 0


set_device = synchronize = empty_cache = init = manual_seed = manual_seed_all = ignore
reset_peak_memory_stats = reset_max_memory_allocated = ignore
memory_allocated = max_memory_allocated = memory_reserved = max_memory_reserved = _no_bytes

for _name, _type in _tensor.LEGACY_TYPES.items():
    if not bridge.names.module_lacks(__name__, _name):
        globals()[_name] = _type
