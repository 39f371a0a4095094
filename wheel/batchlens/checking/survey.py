"""Checks one loader: runs what the core asks for, round by round, and tells it what happened."""

import json
import math
import multiprocessing
import os
import reprlib
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import torch
from torch.utils import data

from .. import _core
from ..progress import Show
from .cells import to_cells
from .fetching import Job
from .in_process import InProcess
from .loaders import Named, Step, known_collate, settings_of
from .order import Order, length_of, read_order
from .raised import Json, describe_error
from .table_reader import TableReader
from .watching import tolerates_truncation, with_slashes
from .workers import Answer, CannotSend, CannotStart, Pool, usable_cores

LEAST_WORKERS = 2


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, check_circular=False).encode(errors="replace")


def spelt(key: object) -> str:
    """There may be millions, and reprlib is slow."""
    return str(key) if type(key) is int else reprlib.repr(key)


def can_fork() -> bool:
    """macOS has fork, but its system libraries do not survive it. A daemon may have no children."""
    has_fork = "fork" in multiprocessing.get_all_start_methods() and sys.platform != "darwin"
    return has_fork and not multiprocessing.current_process().daemon


def await_device() -> None:
    """A GPU reports an error only when it is next waited for, which would blame a later batch."""
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()


def is_device_lost() -> bool:
    try:
        await_device()
    except RuntimeError:
        return True
    return False


class Survey:
    def __init__(
        self, core: _core.Check, named: Named, step: Step | None, timeout: float, show: Show | None
    ) -> None:
        self._core, self._named, self._step, self._show = core, named, step, show
        self.name = named.name
        self._fetched = 0
        self._started = time.monotonic()
        self._loader = loader = named.loader
        self._timeout = loader.timeout or timeout
        self._is_stream = isinstance(loader.dataset, data.IterableDataset)
        self.order: Order = read_order(loader, can_fork())
        self._job = Job(
            dataset=loader.dataset,
            collate=loader.collate_fn,
            worker_init=loader.worker_init_fn,
            keys=self.order.keys,
            batch_size=None
            if loader.batch_sampler is None
            else getattr(loader.batch_sampler, "batch_size", 1),
            drop_last=loader.drop_last,
            num_workers=loader.num_workers,
            seed=self.order.seed,
            has_own_collate=known_collate(loader) is None and loader.collate_fn is not data.default_convert,
            starts_afresh=loader.num_workers > 0 and not loader.persistent_workers,
        )

    def run(self) -> None:
        self._core.begin(encode(self._facts()), time.monotonic() - self._started)
        follow = self._follow_stream if self._is_stream else self._follow_rounds
        try:
            try:
                self._with_workers(follow)
            except CannotSend:
                self._in_process(follow)
        except CannotStart as failure:
            self._core.fail(encode(failure.args[0]))

    def indices_without(self, samples: list[int]) -> list[int] | None:
        """The Dataset's indices but for these samples. None for a stream."""
        dropped = {
            key for sample in samples if not self._is_stream and type(key := self.order.keys[sample]) is int
        }
        indices = range(length_of(self._loader.dataset))
        return None if self._is_stream else [index for index in indices if index not in dropped]

    def _with_workers(self, follow: Callable[[Pool | InProcess], None]) -> None:
        """The loader's own kind of worker. For a loader with none, a fork shields this process."""
        loader = self._loader
        if loader.num_workers > 0:
            method = (
                multiprocessing.get_start_method(allow_none=True)
                or multiprocessing.get_all_start_methods()[0]
            )
            context = loader.multiprocessing_context or multiprocessing.get_context(method)
        elif can_fork():
            context = multiprocessing.get_context("fork")
        else:
            return self._in_process(follow)
        size = min(loader.num_workers or LEAST_WORKERS, usable_cores())
        size = max(loader.num_workers, 1) if self._is_stream else size
        if loader.num_workers > 0 or not self._fails_in_fork(context):
            with Pool(self._job, context, size, self._timeout) as pool:
                return follow(pool)
        return self._in_process(follow)

    def _in_process(self, follow: Callable[[Pool | InProcess], None]) -> None:
        self._core.note_in_process()
        with InProcess(self._job, self._timeout) as runner:
            follow(runner)

    def _fails_in_fork(self, context: Any) -> bool:
        """A fork lacks the GPU and our threads. If the Dataset needs them, nothing loads there."""
        has_gpu = torch.cuda.is_initialized()
        first = next((batch for epoch in self.order.epochs for batch in epoch if batch), None)
        if not has_gpu and threading.active_count() == 1 or not first and not self._is_stream:
            return False
        request = {"worker": 0} if self._is_stream else {"samples": first, "draws": None, "collates": True}
        with Pool(self._job, context, 1, self._timeout) as pool:
            [(_, reply, _)] = pool.run([{**request, "steps": False}], math.inf)
        if "collate_error" in reply:
            return bool(has_gpu and self._job.has_own_collate)
        errors = [seen.get("error") for seen in reply["seen"]]
        return bool(errors) and all(error and error.get("ending", {}).keys() <= {"hung"} for error in errors)

    def _follow_rounds(self, runner: Pool | InProcess) -> None:
        while round_ := json.loads(self._core.next_round(runner.size)):
            replies = [self._finish(answer) for answer in runner.run(round_["requests"], round_["seconds"])]
            self._core.record(encode(replies))

    def _follow_stream(self, runner: Pool | InProcess) -> None:
        """Takes a batch from each worker in turn, as the loader does, until the first exception."""
        deadline = time.monotonic() + self._core.stream_seconds()
        workers = list(range(runner.size))
        replies: list[Json] = []
        has_failed = False
        while workers and not has_failed and (not replies or time.monotonic() < deadline):
            requests = [{"worker": worker, "steps": self._step is not None} for worker in workers]
            for answer in runner.run(requests, math.inf):
                request, reply, _ = answer
                if reply.get("is_last"):
                    workers.remove(request["worker"])
                if reply["seen"] or "collate_error" in reply:
                    replies.append({**self._finish(answer), "worker": request["worker"]})
                # A generator that has raised is at its end.
                has_failed |= any("error" in seen for seen in reply["seen"])
                has_failed |= "ending" in reply.get("collate_error", {})
        self._core.record_stream(encode(replies), not workers)

    def _finish(self, answer: Answer) -> Json:
        request, reply, batch = answer
        self._fetched += len(reply["seen"])
        if self._show:
            self._show(f"Running {self.name}: {self._fetched:,} samples", self._fetched, 0)
        if self._step and request["steps"] and reply.get("is_collated"):
            started = time.perf_counter()
            try:
                self._step(batch)
                await_device()
            except (Exception, SystemExit) as error:
                reply["step_error"] = describe_error(error) | {"is_of_device": is_device_lost()}
            reply["step_seconds"] = time.perf_counter() - started
        return reply

    def _facts(self) -> Json:
        loader, order = self._loader, self.order
        facts = settings_of(loader) | order.facts
        longest = max((len(batch) for epoch in order.epochs[:1] for batch in epoch), default=1)
        facts |= {
            "name": self._named.name,
            "trains": self._named.trains,
            "starts_later": self._named.starts_later,
            "batch_size": loader.batch_size or getattr(loader.batch_sampler, "batch_size", None) or longest,
            "has_own_collate": self._job.has_own_collate,
            "has_step": self._step is not None,
            "tolerates_truncation": tolerates_truncation(),
            "working_folder": with_slashes(os.getcwd()),
            "dataset_length": length_of(loader.dataset),
            "samples": len(order.keys),
            "keys": [] if order.keys == list(range(len(order.keys))) else list(map(spelt, order.keys)),
            "epochs": order.epochs,
            "sampler_error": order.error,
        }
        if self._is_stream:
            return facts
        try:
            return facts | self._cells()
        except (
            Exception
        ):  # The user's objects may refuse to be read in any way. That is our gap, and no crash.
            return facts | {"unlinked": [type(loader.dataset).__name__]}

    def _cells(self) -> Json:
        embed = self._core.embed
        table = (
            TableReader(embed)
            .read(self._loader.dataset, self._loader.collate_fn, self._step)
            .take(self.order.keys)
        )
        columns = [
            {"name": name, "cells": to_cells(cells, name, embed), "is_only_opened": name in table.only_opened}
            for name, cells in table.columns.items()
        ]
        folders = list(map(with_slashes, table.folders))
        return {
            "columns": columns,
            "parts": table.parts or [],
            "unlinked": table.unlinked,
            "folders": folders,
        }
