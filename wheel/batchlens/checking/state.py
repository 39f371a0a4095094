"""Putting back what running the user's objects changes: random states, samplers, datasets."""

import io
import random
import types
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import torch

MOST_OBJECTS = 5_000_000
MOST_ARRAY_BYTES = 256 << 20
SCALARS = {str, bytes, int, float, bool, type(None)}
CODE = (type, types.ModuleType, types.BuiltinFunctionType)


@contextmanager
def random_states_kept() -> Iterator[None]:
    python, numpy, cpu = random.getstate(), np.random.get_state(), torch.get_rng_state()
    gpus = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        torch.set_rng_state(cpu)
        torch.cuda.set_rng_state_all(gpus)


class Snapshot:
    """The state of all that some objects hold, to be restored in place. Of `shallow`, only its attributes."""

    def __init__(self, roots: Iterable[object], shallow: object = None) -> None:
        self.holds_iterator = False
        self._undo: list[Callable[[], object]] = []
        self._array_bytes = 0
        seen: dict[int, object] = {}
        waiting = deque(roots)
        while waiting and len(seen) < MOST_OBJECTS:
            value = waiting.popleft()
            if type(value) in SCALARS or id(value) in seen or isinstance(value, CODE):
                continue
            seen[id(value)] = value
            if value is shallow and hasattr(value, "__dict__"):
                self._keep(vars(value))
            else:
                waiting.extend(self._keep(value))

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def __enter__(self) -> "Snapshot":
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def _keep(self, value: Any) -> Iterable[object]:
        """Remembers one object, and gives those that it holds."""
        keep = self._undo.append
        if isinstance(value, torch.Generator | np.random.RandomState):
            keep(partial(value.set_state, value.get_state()))
        elif isinstance(value, np.random.Generator):
            keep(partial(setattr, value.bit_generator, "state", value.bit_generator.state))
        elif isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
            keep(partial(value.setstate, value.getstate()))
        elif isinstance(value, np.ndarray | torch.Tensor):
            self._keep_numbers(value)
        elif isinstance(value, io.IOBase):
            if not value.closed and value.seekable() and not value.writable():
                keep(partial(_rewind, value, value.tell()))
        elif isinstance(value, dict):
            keep(partial(_refill_dict, value, dict(value)))
            return list(value.values())
        elif isinstance(value, list | set | deque):
            keep(partial(_refill, value, list(value)))
            return list(value)
        elif isinstance(value, tuple):
            return value
        elif isinstance(value, types.MethodType):
            return [value.__self__]
        elif isinstance(value, types.FunctionType):
            return closure_of(value).values()
        elif hasattr(value, "__dict__"):
            # A model that the step trains must keep what it has learnt.
            is_model = isinstance(value, torch.nn.Module) and next(value.parameters(), None) is not None
            return [] if is_model or isinstance(value, torch.optim.Optimizer) else [vars(value)]
        elif isinstance(value, Iterator):
            self.holds_iterator = True
        return []

    def _keep_numbers(self, value: Any) -> None:
        if isinstance(value, torch.Tensor):
            is_plain = value.device.type == "cpu" and value.layout == torch.strided
            if not is_plain or value.requires_grad or value.dtype == torch.bfloat16:
                return
            value = value.numpy()
        fits = self._array_bytes + value.nbytes <= MOST_ARRAY_BYTES
        if fits and value.flags.writeable and not isinstance(value, np.memmap):
            self._array_bytes += value.nbytes
            self._undo.append(partial(np.copyto, value, value.copy()))


def closure_of(function: types.FunctionType) -> dict[str, object]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            found[name] = cell.cell_contents
        except ValueError:  # Not assigned yet.
            continue
    return found


def own_attributes(value: object) -> Any:
    """No code of the user's is run, as a lazy module's or a proxy's `__getattr__` would be."""
    with suppress(AttributeError, TypeError):
        return object.__getattribute__(value, "__dict__")
    return {}


def _rewind(file: io.IOBase, position: int) -> None:
    if not file.closed:
        file.seek(position)


def _differ(now: Any, before: Any) -> bool:
    return len(now) != len(before) or any(one is not other for one, other in zip(now, before, strict=True))


def _refill_dict(target: dict[Any, Any], before: dict[Any, Any]) -> None:
    if _differ(target, before) or _differ(target.values(), before.values()):
        target.clear()
        target.update(before)


def _refill(target: Any, before: list[object]) -> None:
    if _differ(target, before):
        target.clear()
        (target.update if isinstance(target, set) else target.extend)(before)
