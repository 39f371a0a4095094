"""Runs a loader without workers in this very process, where a fork cannot stand in for it."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .fetching import Fetcher, Job
from .raised import Json
from .state import Snapshot
from .workers import Answer, ended

SECONDS_BETWEEN_LOOKS = 0.2


class InProcess:
    """Answers as a Pool does. The Dataset is restored afterwards, and a hang is broken off by Ctrl+C."""

    size = 1

    def __init__(self, job: Job, timeout: float) -> None:
        self._job, self._timeout = job, timeout
        self._fetcher = Fetcher(job, self._hear)
        self._at: tuple[str, Any] = ("collate", None)
        self._opened: list[str] = []
        self._heard: float | None = None
        self._has_hung = False
        self._stack = ExitStack()

    def __enter__(self) -> "InProcess":
        self._stack.enter_context(Snapshot([self._job.dataset, self._job.collate]))
        self._stack.enter_context(self._fetcher.watcher.installed(self._job.dataset))
        if threading.current_thread() is threading.main_thread():
            self._stack.enter_context(self._watchdog())
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, requests: list[Json], seconds: float) -> Iterator[Answer]:
        deadline = time.monotonic() + seconds
        for request in requests:
            try:
                reply, batch = self._fetcher.answer(request)
            except KeyboardInterrupt:
                if not self._has_hung:
                    raise
                reply, batch = ended(self._at, self._opened, {"ending": {"hung": self._timeout}}), None
            finally:
                self._heard, self._has_hung = None, False
            yield request, reply, batch
            if time.monotonic() >= deadline:
                return

    def _hear(self, news: str, content: Any) -> None:
        self._heard = time.monotonic()
        if news == "open":
            self._opened.append(content)
        else:
            self._at, self._opened = (news, content), []

    @contextmanager
    def _watchdog(self) -> Iterator[None]:
        is_over, main = threading.Event(), threading.get_ident()

        def watch() -> None:
            while not is_over.wait(SECONDS_BETWEEN_LOOKS):
                heard = self._heard
                if heard is not None and time.monotonic() - heard > self._timeout:
                    self._heard, self._has_hung = None, True
                    if hasattr(signal, "pthread_kill"):
                        signal.pthread_kill(main, signal.SIGINT)
                    else:
                        signal.raise_signal(signal.SIGINT)

        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()
            if handler is not None:
                signal.signal(signal.SIGINT, handler)
