"""Worker processes. One that dies or hangs costs the sample in hand, and is replaced."""

import faulthandler
import gc
import io
import multiprocessing.util
import os
import pickle
import random
import signal
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from multiprocessing.reduction import ForkingPickler
from typing import Any

import numpy as np
import torch
from torch.utils.data._utils import worker as torch_worker

from .cells import to_numpy
from .fetching import Fetcher, Job, Spoilt
from .forms import outline
from .handles import Handles
from .raised import Json, describe_error

# A spawned worker imports PyTorch anew.
SECONDS_TO_START = 120
REQUESTS_AHEAD = 64

Answer = tuple[Json, Json, Any]


class CannotStart(Exception):
    """The real loader's workers would not start either. Its argument is the exception's description."""


class CannotSend(Exception):
    """A batch of a loader without workers cannot leave the process that made it."""


def ended(worker_at: tuple[str, Any], opened: list[str], ending: Json) -> Json:
    """The reply to a request that got no further than this."""
    stage, sample = worker_at
    if stage != "sample":
        return {"seen": [], "collate_error": ending}
    reads = [{"path": path, "opens": 1} for path in opened]
    return {"seen": [{"sample": sample, "error": ending, "reads": reads}]}


class _BatchPickler(pickle.Pickler):
    """torch pickles a tensor through several copies, and a view with all of its storage."""

    def reducer_override(self, value: Any) -> Any:
        is_plain = type(value) is torch.Tensor and not value.requires_grad and not vars(value)
        array = to_numpy(value) if is_plain and value.is_contiguous() else None
        return NotImplemented if array is None else (torch.from_numpy, (array,))


def _pack(batch: Any, has_workers: bool) -> list[memoryview]:
    """The pickle, and then each array's memory as it lies, which spares several copies of a large batch."""
    if has_workers:
        # As the real workers send it: tensors stay in the shared memory that they were stacked into.
        return [ForkingPickler.dumps(batch)]
    packed = io.BytesIO()
    arrays: list[pickle.PickleBuffer] = []
    _BatchPickler(packed, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append).dump(batch)
    return [packed.getbuffer(), *(array.raw() for array in arrays)]


def _serve(connection: Any, parents_end: Any, job: Job, number: int, python_state: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    is_forked = parents_end is not None
    if is_forked:
        # Collecting the parent's garbage would run its finalisers here, and copy its memory.
        gc.freeze()
        parents_end.close()
        # The parent may be under pytest, whose handler would print the crash that we are looking for.
        faulthandler.disable()
    fetcher = Fetcher(job, lambda *news: connection.send(news), Handles().moved if is_forked else list)
    try:
        _become_worker(job, number, python_state)
    except Exception as error:
        connection.send(("failed", describe_error(error)))
        return
    connection.send(("ready", None))
    with fetcher.watcher.installed(job.dataset), suppress(EOFError, BrokenPipeError):
        while True:
            request = connection.recv()
            try:
                reply, batch = fetcher.answer(request)
            except Spoilt as spoilt:
                connection.send(("spoilt", spoilt.args))
                return
            packed: list[memoryview] = []
            if request["steps"] and reply.get("is_collated"):
                try:
                    packed = _pack(batch, job.num_workers > 0)
                except Exception as error:
                    reply |= {"is_collated": False, "is_unsent": True, "collate_error": describe_error(error)}
            connection.send(("reply", (reply, len(packed))))
            for part in packed:
                connection.send_bytes(part)


def _become_worker(job: Job, number: int, python_state: Any) -> None:
    torch.set_num_threads(1)
    if job.num_workers == 0 and number == 0:
        random.setstate(python_state)
        return
    seed = job.seed + number
    random.seed(seed)
    torch.default_generator.manual_seed(seed)
    np.random.seed(torch_worker._generate_state(job.seed, number))  # type: ignore[no-untyped-call, unused-ignore]
    if job.num_workers > 0:
        own = number % job.num_workers
        # default_collate then stacks into shared memory, and fails in other words.
        torch_worker._worker_info = torch_worker.WorkerInfo(
            id=own, num_workers=job.num_workers, seed=seed, dataset=job.dataset
        )
        if job.worker_init:
            job.worker_init(own)


@dataclass
class Worker:
    process: Any
    connection: Any
    heard: float
    is_ready: bool = False
    # The place of the request in hand.
    place: int | None = None
    at: tuple[str, Any] = ("collate", None)
    opened: list[str] = field(default_factory=list)


class Pool:
    def __init__(self, job: Job, context: Any, size: int, timeout: float) -> None:
        self.size = size
        self._job, self._context, self._timeout = job, context, timeout
        self._workers: list[Worker | None] = [None] * size
        self._starts = [0] * size
        # Whether an untouched Dataset gives a sample the same outline each time, as far as we have seen.
        self._repeats_itself = True
        self._first_outlines: dict[int, Any] = {}

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        for slot in range(self.size):
            self._stop(slot)

    def run(self, requests: list[Json], seconds: float) -> Iterator[Answer]:
        """Answers in order. After `seconds`, no further request is begun."""
        deadline = time.monotonic() + seconds
        done: dict[int, tuple[Json, Any]] = {}
        sent = given = 0
        while True:
            # Batches that wait for the step take memory.
            while sent < len(requests) and (sent == 0 or time.monotonic() < deadline):
                ahead = 2 * self.size if requests[sent]["steps"] else REQUESTS_AHEAD
                slot = self._free_slot(requests[sent])
                if slot is None or sent - given >= ahead:
                    break
                self._send(slot, sent, requests[sent])
                sent += 1
            if given == sent:
                return
            if given not in done:
                self._listen(requests, done)
                continue
            reply, batch = done.pop(given)
            if reply.pop("is_unsent", False) and self._job.num_workers == 0:
                raise CannotSend
            paused = time.monotonic()
            yield requests[given], reply, batch
            given += 1
            for worker in filter(None, self._workers):
                worker.heard += time.monotonic() - paused

    def _free_slot(self, request: Json) -> int | None:
        slots = [request["worker"]] if "worker" in request else range(self.size)
        return next((slot for slot in slots if not (w := self._workers[slot]) or w.place is None), None)

    def _send(self, slot: int, place: int, request: Json) -> None:
        worker = self._workers[slot] = self._workers[slot] or self._start(slot)
        worker.place, worker.heard = place, time.monotonic()
        # One that has died is found by listening.
        with suppress(OSError):
            worker.connection.send({**request, "repeats_itself": self._repeats_itself})

    def _start(self, slot: int) -> Worker:
        ours, theirs = self._context.Pipe()
        # Workers that are killed would each leave a folder of their own behind.
        multiprocessing.util.get_temp_dir()
        forks = self._context.get_start_method() == "fork"
        # A replacement must not repeat the draws of the one before it.
        number = slot + self._starts[slot] * self.size
        self._starts[slot] += 1
        arguments = (theirs, ours if forks else None, self._job, number, random.getstate())
        process = self._context.Process(target=_serve, args=arguments, daemon=self._job.num_workers > 0)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)
                process.start()
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            ours.close()
            raise CannotStart(describe_error(error)) from None
        finally:
            theirs.close()
        return Worker(process, ours, time.monotonic())

    def _stop(self, slot: int) -> None:
        if worker := self._workers[slot]:
            self._workers[slot] = None
            worker.process.kill()
            worker.process.join()
            worker.process.close()
            worker.connection.close()

    def _listen(self, requests: list[Json], done: dict[int, tuple[Json, Any]]) -> None:
        def due(worker: Worker) -> float:
            return worker.heard + (self._timeout if worker.is_ready else max(self._timeout, SECONDS_TO_START))

        busy = [(slot, w, w.place) for slot, w in enumerate(self._workers) if w and w.place is not None]
        patience = min(due(worker) for _, worker, _ in busy) - time.monotonic()
        # A child of the worker's may hold its pipe open, so a death is also looked for now and then.
        speaking = wait([worker.connection for _, worker, _ in busy], min(max(patience, 0), 1))
        for slot, worker, place in busy:
            if worker.connection in speaking or not worker.process.is_alive():
                news, content = _receive(worker)
            elif time.monotonic() > due(worker):
                news, content = "ended", {"ending": {"hung": self._timeout}}
            else:
                continue
            worker.heard = time.monotonic()
            if news == "failed" or news == "ended" and not worker.is_ready:
                raise CannotStart(content)
            if news == "ready":
                worker.is_ready = True
            elif news == "open":
                worker.opened.append(content)
            elif news == "reply":
                done[place], worker.place = content, None
                self._compare_outlines(content[0]["seen"])
            elif news == "spoilt":
                self._first_outlines.update([content] if content else [])
                self._stop(slot)
                self._send(slot, place, requests[place])
            elif news == "ended":
                done[place] = ended(worker.at, worker.opened, content), None
                self._stop(slot)
            else:
                worker.at, worker.opened = (news, content), []

    def _compare_outlines(self, seen: list[Json]) -> None:
        """If a new worker too gives another outline, chance decides it, and no worker was spoilt."""
        for observation in seen:
            first = self._first_outlines.pop(observation["sample"], None)
            self._repeats_itself &= first is None or first == outline(observation.get("form"))


def _receive(worker: Worker) -> tuple[str, Any]:
    with suppress(EOFError, OSError):
        if worker.connection.poll():
            news, content = worker.connection.recv()
            if news == "reply":
                packed = [bytearray(worker.connection.recv_bytes()) for _ in range(content[1])]
                # Shared memory can be had only while its worker lives.
                content = content[0], pickle.loads(packed[0], buffers=packed[1:]) if packed else None
            return news, content
    worker.process.join(1)
    code = worker.process.exitcode or 0
    ending = {"killed": signal.strsignal(-code) or str(-code)} if code < 0 else {"exited": code}
    return "ended", {"ending": ending}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
