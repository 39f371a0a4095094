"""What a worker does: fetches samples and collates them as the DataLoader would, and says what it saw."""

import copy
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from torch.utils.data import Subset

from .draws import forced
from .forms import describe, outline
from .raised import Json, describe_error
from .readers import readers_called
from .watching import Watcher, bytes_read

# A failure that outlasts so many more draws is no matter of chance.
FURTHER_DRAWS = 20
NO_SAMPLE = object()


@dataclass
class Job:
    """The parts of a DataLoader that its workers are given."""

    dataset: Any
    collate: Callable[[Any], Any]
    worker_init: Callable[[int], object] | None
    # What the sampler gives for each sample.
    keys: Sequence[Any]
    # None where the loader makes no batches.
    batch_size: int | None
    drop_last: bool
    num_workers: int
    seed: int
    has_own_collate: bool
    # Whether each epoch starts from an untouched copy of the Dataset.
    starts_afresh: bool


class Spoilt(BaseException):
    """Fetching a sample has changed this copy of the Dataset, in a way that a real epoch would not meet.

    If the sample came out otherwise than at first, the arguments are its number and its first outline.
    """


class Fetcher:
    """`tell` is given each sample, file and stage before it is begun, in case that is the worker's end."""

    def __init__(
        self, job: Job, tell: Callable[[str, Any], object], moved: Callable[[], list[str]] = list
    ) -> None:
        self.watcher = Watcher(lambda path: tell("open", path))
        self._job, self._tell, self._moved = job, tell, moved
        self._takes_batches = job.batch_size is not None and _takes_batches(job.dataset)
        self._outlines: dict[int, Any] = {}
        self._stream: Iterator[Any] | None = None

    def answer(self, request: Json) -> tuple[Json, Any]:
        """The reply, and the batch if one was made."""
        started = time.perf_counter()
        reply, batch = self._next_of_stream() if "worker" in request else self._fetch(request)
        return {**reply, "seconds": time.perf_counter() - started}, batch

    def _fetch(self, request: Json) -> tuple[Json, Any]:
        seen: list[Json] = []
        samples: dict[int, Any] = {}
        drawn: list[Any] = []
        redraws = request.get("redraws") and not self._takes_batches
        for number in request["samples"] if redraws else dict.fromkeys(request["samples"]):
            with forced(request["draws"]):
                observation, samples[number] = self._observe(
                    number, lambda number=number: self._sample(number), not request["collates"]
                )
            drawn.append(samples[number])
            if "error" in observation:
                self._require_unspoilt(number)
            elif self._job.starts_afresh:
                now = outline(observation["form"])
                first = self._outlines.setdefault(number, now)
                if now != first and request.get("repeats_itself"):
                    raise Spoilt(number, first)
            seen.append(observation)
        if not request["collates"] or any("error" in observation for observation in seen):
            return {"seen": seen}, None
        return self._collate(seen, lambda: drawn if redraws else self._members(request["samples"], samples))

    def _members(self, numbers: list[int], samples: dict[int, Any]) -> Any:
        if self._takes_batches:
            return self._job.dataset.__getitems__([self._job.keys[number] for number in numbers])
        # A collate function may change its samples, so a repeated one is copied.
        first = {number: position for position, number in reversed(list(enumerate(numbers)))}
        return [samples[n] if first[n] == at else copy.deepcopy(samples[n]) for at, n in enumerate(numbers)]

    def _sample(self, number: int) -> Any:
        key = self._job.keys[number]
        if not self._takes_batches:
            return self._job.dataset[key]
        fetched = self._job.dataset.__getitems__([key])
        return fetched[0] if isinstance(fetched, list) and len(fetched) == 1 else fetched

    def _require_unspoilt(self, number: int) -> None:
        if not self._job.starts_afresh or number not in self._outlines:
            return
        for _ in range(FURTHER_DRAWS):
            if "error" not in self._observe(number, lambda: self._sample(number), False)[0]:
                return
        raise Spoilt

    def _observe(self, number: int, fetch: Callable[..., Any], is_alone: bool) -> tuple[Json, Any]:
        self._tell("sample", number)
        observation: Json = {"sample": number}
        sample, before = None, bytes_read()
        # Following calls is slow, and every kind of Dataset has samples that are fetched alone.
        following = readers_called() if is_alone else nullcontext(set[str]())
        with self.watcher.watching() as reads, following as readers:
            try:
                sample = fetch()
            except (Exception, SystemExit) as error:
                observation["error"] = describe_error(error)
            else:
                observation["form"] = describe(sample)
                if is_alone and self._job.has_own_collate:
                    observation["alone"] = self._collate_alone(number, sample)
            for path in self._moved():
                if path not in reads:
                    self.watcher.saw(path)["is_inherited"] = True
        observation |= {"bytes_read": bytes_read() - before, "lists_folder": self.watcher.lists_folder}
        readers |= {"EXIF tags"} if self.watcher.reads_tags else set()
        observation |= {"undeclared": sorted(self.watcher.undeclared), "readers": sorted(readers)}
        return {**observation, "reads": list(reads.values())}, sample

    def _collate_alone(self, number: int, sample: Any) -> Json:
        """The user's collate function may be where files are decoded and labels are made."""
        try:
            batch = self._make_batch(self._members([number], {number: sample}))
        except (Exception, SystemExit) as error:
            return {"Err": describe_error(error)}
        return {"Ok": describe(batch)}

    def _make_batch(self, members: Any) -> Any:
        return self._job.collate(members[0] if self._job.batch_size is None else members)

    def _collate(self, seen: list[Json], members: Callable[[], Any]) -> tuple[Json, Any]:
        self._tell("collate", None)
        try:
            return {"seen": seen, "is_collated": True}, self._make_batch(members())
        except (Exception, SystemExit) as error:
            return {"seen": seen, "collate_error": describe_error(error)}, None

    def _next_of_stream(self) -> tuple[Json, Any]:
        def fetch() -> Any:
            if self._stream is None:
                self._stream = iter(self._job.dataset)
            return next(self._stream, NO_SAMPLE)

        seen: list[Json] = []
        samples: list[Any] = []
        size = self._job.batch_size or 1
        while len(samples) < size:
            observation, sample = self._observe(0, fetch, False)
            if sample is NO_SAMPLE:
                break
            seen.append(observation)
            samples.append(sample)
            if "error" in observation:
                return {"seen": seen}, None
        if not samples or self._job.drop_last and len(samples) < size:
            return {"seen": [], "is_last": True}, None
        reply, batch = self._collate(seen, lambda: samples)
        return {**reply, "is_last": len(samples) < size}, batch


def _takes_batches(dataset: Any) -> bool:
    """Subset only hands the call on."""
    while getattr(type(dataset), "__getitems__", None) is getattr(Subset, "__getitems__", NO_SAMPLE):
        dataset = dataset.dataset
    return bool(getattr(dataset, "__getitems__", None))
