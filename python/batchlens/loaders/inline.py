"""Threads, processes, pools and executors, all run at once in the one thread that there is."""

import contextlib
import functools
import importlib
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from types import SimpleNamespace
from typing import Any

from ..bridge import modules
from ..machine.patches import when_imported
from .sweeps import sweep

# A thread that sleeps this often is watching for something that will not come.
_MOST_SLEEPS = 100


class _WouldBlock(BaseException):
    """Ends a thread that waits for something which only another could bring."""


_depth = _sleeps = 0
# Threads that ended so. They start afresh when another comes to wait for them.
_blocked: list[Any] = []


def _start(thread: Any) -> None:
    global _depth
    _depth += 1
    target = {name: getattr(thread, name) for name in ("_target", "_args", "_kwargs")}
    try:
        thread.run()
    except _WouldBlock:
        vars(thread).update(target)
        _blocked.append(thread)
    finally:
        _depth -= 1


def sleep(_seconds: float) -> None:
    global _sleeps
    _sleeps += bool(_depth)
    if _sleeps > _MOST_SLEEPS:
        _sleeps = 0
        raise _WouldBlock


def _resume(*_args: object, **_kwargs: object) -> None:
    waiting, _blocked[:] = list(_blocked), []
    for thread in waiting:
        _start(thread)


def _patch_threading(threading: Any) -> None:
    threading.Thread.start, threading.Thread.join = _start, _resume
    threading.Timer.start = lambda _timer: None

    def wait(event: Any, timeout: float | None = None) -> bool:
        if not event.is_set() and _depth:
            raise _WouldBlock
        return bool(event.is_set())

    threading.Event.wait = wait


def _patch_queue(queue: Any) -> None:
    real_put, real_get = queue.Queue.put, queue.Queue.get

    def put(self: Any, item: Any, block: bool = True, timeout: float | None = None) -> None:
        self.maxsize = 0
        real_put(self, item)

    def get(self: Any, block: bool = True, timeout: float | None = None) -> Any:
        if self.empty() and block:
            if _depth and timeout is None:
                raise _WouldBlock
            _resume()
        return real_get(self, False)

    queue.Queue.put, queue.Queue.get, queue.Queue.join = put, get, _resume


class _Result:
    def __init__(self, work: Callable[[], Any], callback: Callable[[Any], object] | None) -> None:
        self._error: Exception | None = None
        try:
            self._value = work()
        except Exception as error:
            self._error = error
        if callback and not self._error:
            callback(self._value)

    def get(self, timeout: float | None = None) -> Any:
        if self._error:
            raise self._error
        return self._value

    def wait(self, timeout: float | None = None) -> None:
        pass

    def ready(self) -> bool:
        return True

    def successful(self) -> bool:
        return self._error is None


class Pool(contextlib.AbstractContextManager["Pool"]):
    def __init__(
        self,
        processes: int | None = None,
        initializer: Any = None,
        initargs: Any = (),
        *_args: Any,
        **_kwargs: Any,
    ) -> None:
        if initializer:
            initializer(*initargs)

    def imap(self, func: Any, iterable: Iterable[Any], chunksize: int | None = None) -> Iterator[Any]:
        return sweep(func, iterable)

    imap_unordered = imap

    def map(self, func: Any, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return list(sweep(func, iterable))

    def starmap(self, func: Any, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return self.map(lambda item: func(*item), iterable)

    def apply(self, func: Any, args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **(kwds or {}))

    def close(self, *_exception: object) -> None:
        pass

    join = terminate = __exit__ = close


def _deferring(name: str) -> Callable[..., _Result]:
    """In each, `callback` follows the three arguments of the plain method."""

    def start(pool: Pool, *args: Any, error_callback: Any = None, **kwargs: Any) -> _Result:
        callback = args[3] if args[3:] else kwargs.pop("callback", None)
        return _Result(lambda: getattr(pool, name)(*args[:3], **kwargs), callback)

    return start


for _name in ("apply", "map", "starmap"):
    setattr(Pool, f"{_name}_async", _deferring(_name))


def _patch_futures(futures: Any) -> None:
    class Executor(futures.Executor):  # type: ignore[misc]
        def __init__(self, *_args: Any, initializer: Any = None, initargs: Any = (), **_kwargs: Any) -> None:
            Pool(None, initializer, initargs)

        def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
            future = futures.Future()
            try:
                future.set_result(function(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)
            return future

        def map(self, function: Any, *iterables: Any, **_options: object) -> Iterator[Any]:
            """The work is done at once, and an exception waits until its result is asked for."""
            work = _Result(lambda: Pool().starmap(function, zip(*iterables, strict=False)), None)
            return (result for done in [work] for result in done.get())

    futures.ThreadPoolExecutor = futures.ProcessPoolExecutor = Executor


class _Multiprocessing(modules.UnknownModule):
    """The package and its submodules, which all offer the same names here."""

    def __getattr__(self, name: str) -> Any:
        names = {} if name.startswith("__") else _multiprocessing_names()
        return names[name] if name in names else super().__getattr__(name)


@functools.cache
def _multiprocessing_names() -> dict[str, Any]:
    threading, queue = importlib.import_module("threading"), importlib.import_module("queue")

    def shared_value(_kind: object, value: Any = 0, **_options: object) -> Any:
        return SimpleNamespace(value=value, get_lock=threading.RLock)

    class Manager(contextlib.nullcontext[Any]):
        def __init__(self) -> None:
            super().__init__(self)
            vars(self).update(names, list=list, dict=dict, Namespace=SimpleNamespace)

    class Process(threading.Thread):  # type: ignore[name-defined, misc]
        exitcode, pid = 0, 1
        terminate = kill = close = Pool.close

    names = {
        **dict.fromkeys(("Pool", "ThreadPool"), Pool),
        **dict.fromkeys(("Queue", "SimpleQueue", "JoinableQueue"), queue.Queue),
        **dict.fromkeys(
            ("set_start_method", "freeze_support", "set_sharing_strategy"), lambda *_, **__: None
        ),
        **{name: getattr(threading, name) for name in ("Lock", "RLock", "Event", "Semaphore")},
        **dict.fromkeys(("pool", "dummy"), sys.modules["multiprocessing"]),
        "Process": Process,
        "Manager": Manager,
        "Value": shared_value,
        "Array": lambda _kind, values, **_: [0] * values if isinstance(values, int) else list(values),
        "cpu_count": sys.modules["os"].cpu_count,
        "get_context": lambda *_args: sys.modules["multiprocessing"],
        "get_start_method": lambda *_args, **_kwargs: "fork",
        "current_process": lambda: SimpleNamespace(name="MainProcess", pid=1, daemon=False, _identity=()),
    }
    return names


def install() -> None:
    vars(time).update(sleep=sleep)
    when_imported("threading", _patch_threading)
    when_imported("queue", _patch_queue)
    when_imported("concurrent.futures", _patch_futures)
    for name in ("multiprocessing", "multiprocessing.pool", "multiprocessing.dummy"):
        sys.modules[name] = _Multiprocessing(name)
        sys.modules[name].__path__ = []
