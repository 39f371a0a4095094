"""Steers the script's loops: cuts the epochs short, and carries on past a batch that fails.

An exception met on one batch is held until the loop ends, when every other batch has been tried. It is
raised then if the script has a handler for it. If not, the run goes on to the loaders that come later.
"""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from ..bridge import handlers, notes, state
from ..bridge.unknowns import Unknown, gap_here
from ..faults import failures
from .eager import Sweep

# A loop goes round again with nothing new to learn at most this often, and for this many samples.
_MOST_REPEATS = 11
_MOST_REPEATED_SAMPLES = 1500
# And for this much work, which takes a few seconds.
_MOST_REPEATED_WORK = 30_000
# A counting loop that reads no file, as one that samples from a diffusion model, ends after this much.
_MOST_IDLE_WORK, _FEWEST_IDLE_ROUNDS = 25_000, 3
# For a loop that builds a new loader each time round, as over folds.
_MOST_FRESH_ROUNDS = 10
_TURNS_BETWEEN_CLOCKS = 4096
_COLLECTIONS = (list, tuple, dict, set, str)


class Feeder(Protocol):
    def step_failed(self, error: BaseException) -> bool:
        """Takes an exception raised while its batch was in use. Says whether the real run raises it."""


class Progress:
    """Counters that the loaders advance, from which a loop tells what its last round did."""

    def __init__(self) -> None:
        self.first_epoch_batches = 0
        self.samples = 0
        self.epochs = 0
        self.new_datasets = 0


progress = Progress()
_running: list[Loop] = []


class Loop:
    # A `while` has none, as it might try the same file for ever.
    _sweep: Sweep | None = None

    def __init__(self) -> None:
        self.feeder: Feeder | None = None
        self.pulling = False
        self._held: BaseException | None = None
        self._seen = (progress.first_epoch_batches, progress.samples, progress.epochs, progress.new_datasets)
        self._spans_epoch = self._fed_directly = False
        self._repeats = self._repeated_samples = self._fresh_rounds = self._turns = 0
        self._quiet_since = 0.0
        self._work_before, self._loads_before = state.work, state.loads

    def __enter__(self) -> Loop:
        _running.append(self)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        _running.remove(self)
        self._end_sweep()
        if self._held is None:
            return
        if error is not None or handlers.could_catch():
            raise self._held
        state.fatal_errors.append(self._held)

    def _end_sweep(self) -> None:
        if self._sweep is not None:
            self._sweep.end()

    def _sweeps(self) -> bool:
        return self._sweep is not None and self._sweep.absorbs(sys.exception())

    def over(self, iterable: Iterable[Any]) -> Iterable[Any]:
        self._sweep = Sweep()
        if type(iterable) in _COLLECTIONS or isinstance(iterable, Unknown):
            return iterable
        return self._items(iterable)

    def _items(self, iterable: Iterable[Any]) -> Iterator[Any]:
        self.pulling = True
        for item in iterable:
            self.pulling = False
            if not self._worth_a_round(counts_rounds=type(item) is int):
                return
            yield item
            self.pulling = True
        self.pulling = False

    def again(self) -> bool:
        """Stands before the condition of a `while`."""
        return self._worth_a_round(counts_rounds=True)

    def _worth_a_round(self, *, counts_rounds: bool) -> bool:
        if (progress.samples, progress.epochs) == self._seen[1:3] and not self._spans_epoch:
            self._turns += 1
            if self._turns % _TURNS_BETWEEN_CLOCKS == 0:
                self._check_clock()
            is_long = self._turns > _FEWEST_IDLE_ROUNDS and state.work - self._work_before > _MOST_IDLE_WORK
            if is_long and counts_rounds and state.has_batches and state.loads == self._loads_before:
                # What it gathers is now too short, so later shapes may be wrong.
                state.guessed_size = gap_here("the later rounds of a long loop")
                return self._cut_short()
            return True
        now = (progress.first_epoch_batches, progress.samples, progress.epochs, progress.new_datasets)
        first_batches, samples, epochs, datasets = (
            new - old for new, old in zip(now, self._seen, strict=True)
        )
        self._seen, self._quiet_since = now, 0.0
        self._spans_epoch |= epochs > 0
        if not self._spans_epoch and self._fed_directly or first_batches and not epochs:
            return True
        if state.fatal_errors and counts_rounds and self._spans_epoch:
            return False
        if datasets and self._fresh_rounds < _MOST_FRESH_ROUNDS:
            self._fresh_rounds += 1
            return True
        self._repeats += 1
        self._repeated_samples += samples
        work = state.work - self._work_before
        is_costly = self._repeated_samples > _MOST_REPEATED_SAMPLES or work > _MOST_REPEATED_WORK
        return self._repeats <= _MOST_REPEATS and not (counts_rounds and is_costly) or self._cut_short()

    def _cut_short(self) -> bool:
        state.cut_short = True
        notes.assume_here("the loop is cut short; its later rounds are taken to be like these.")
        return False

    def _check_clock(self) -> None:
        now = time.monotonic()
        self._quiet_since = self._quiet_since or now
        if now - self._quiet_since > state.seconds_allowed:
            raise EndlessLoopError(
                f"the rest of the script: a loop ran for {state.seconds_allowed:g} s without a batch"
            )

    def hold(self, error: BaseException) -> None:
        self._held = self._held or error

    def carries_on(self) -> bool:
        """Called with an exception from the body in hand."""
        if self.feeder is None:
            return not state.has_batches and self._sweeps()
        error = sys.exception()
        if not isinstance(error, failures.FAILURES) or isinstance(error, StopIteration):
            return False
        if self.feeder.step_failed(error):
            self.hold(error)
        return True


class EndlessLoopError(failures.NotModelledError):
    pass


class _DataLoop(Loop):
    """A loop inside data code, which only has to end."""

    def __init__(self) -> None:
        self._turns, self._quiet_since = 0, 0.0

    def __enter__(self) -> Loop:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._end_sweep()

    def over(self, iterable: Iterable[Any]) -> Iterable[Any]:
        self._sweep = Sweep() if state.draw_log is None else None
        return iterable

    def again(self) -> bool:
        self._turns += 1
        if self._turns % _TURNS_BETWEEN_CLOCKS == 0:
            self._check_clock()
        return True

    def carries_on(self) -> bool:
        return self._sweeps()


def loop() -> Loop:
    return _DataLoop() if state.data_depth else Loop()


def claim(feeder: Feeder) -> Loop | None:
    """Ties a loader to the loop that will use its batch. Returns that loop if it is asking for the batch."""
    if not _running:
        return None
    asking = _running[-1]
    if asking.pulling:
        asking.feeder, asking._fed_directly = feeder, True
        return asking
    if not asking._fed_directly:
        asking.feeder = feeder
    return None
