"""One stated machine, the same through every way of asking, with nothing that reaches the real one."""

import os
import posix
import sys
from collections.abc import Callable
from typing import Any

from ..bridge import modules, notes, state
from ..bridge.unknowns import unknown
from . import downloads, paths, randomness
from .patches import when_imported

CPUS = 8
_HOST_MODULES = (
    "js",
    "pyodide",
    "pyodide_js",
    "_pyodide",
    "_pyodide_core",
    "ctypes",
    "_ctypes",
)


def gpus() -> int:
    """How many CUDA devices the script can see."""
    count, visible = state.machine.gpus, os.environ.get("CUDA_VISIBLE_DEVICES")
    devices = {0: "no GPU", 1: "one CUDA GPU"}.get(count, f"{count} CUDA GPUs")
    notes.assume(f"The machine runs Linux and has {devices}.")
    if visible is None:
        return count
    return min(count, sum(part.strip() not in ("", "-1") for part in visible.split(",")))


def processes() -> int:
    """How many processes a launcher would start: one for each GPU."""
    return max(gpus(), 1)


def _not_run(name: str, result: Any = None) -> Callable[..., Any]:
    def refuse(*_args: object, **_kwargs: object) -> Any:
        paths.note_skipped_command()
        value = unknown(f"{name}, which is not run")
        return value if result is None else result

    return refuse


def _close_processes() -> None:
    for name in dir(posix):
        if name.startswith(("exec", "spawn", "posix_spawn", "fork", "kill")) or name == "system":
            refusal = _not_run(f"os.{name}", 0 if name == "system" else None)
            setattr(posix, name, refusal)
            setattr(os, name, refusal)
    vars(os).update(popen=_not_run("os.popen"), _exit=sys.exit, abort=lambda: sys.exit(134))
    calls = {"run": None, "Popen": None, "check_output": None, "getoutput": None, "call": 0, "check_call": 0}
    when_imported(
        "subprocess",
        lambda module: vars(module).update(
            {name: _not_run(f"subprocess.{name}", result) for name, result in calls.items()}
        ),
    )


def _close_network() -> None:
    def patch_socket(socket: Any) -> None:
        names = ("socket", "create_connection", "create_server", "socketpair", "getaddrinfo", "gethostbyname")
        vars(socket).update(dict.fromkeys(names, unknown_socket), gethostname=lambda: "localhost")

    class unknown_socket:  # noqa: N801
        """A class, so that the standard library can still derive from it."""

        __new__ = _not_run("a socket")

    when_imported("socket", patch_socket)
    downloads.install()


def _close_javascript() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in _HOST_MODULES]:
        del sys.modules[name]
    sys.meta_path[:] = [finder for finder in sys.meta_path if "pyodide" not in type(finder).__module__]
    sys.modules.update({name: modules.UnknownModule(name) for name in _HOST_MODULES})
    for name in _HOST_MODULES:
        sys.modules[name].__path__ = []


def _complete_environment() -> None:
    """`os.environ[name]` gives what a launcher would have set. `get` and `in` still find nothing."""
    cls = type(os.environ)
    real = cls.__getitem__

    def lookup(self: Any, name: str) -> Any:
        try:
            return real(self, name)
        except KeyError:
            if not notes.is_users(sys._getframe(1).f_code.co_filename):
                raise
        if name not in ("RANK", "LOCAL_RANK", "WORLD_SIZE", "LOCAL_WORLD_SIZE"):
            return unknown(f"the environment variable {name}")
        value = processes() if name.endswith("SIZE") else state.machine.rank
        notes.assume(f"The environment variable {name} is {value}, as a launcher would set it.")
        return str(value)

    cls.__getitem__ = lookup  # type: ignore[method-assign]


def _describe_linux() -> None:
    def patch_platform(platform: Any) -> None:
        answers = {
            "system": "Linux",
            "machine": "x86_64",
            "processor": "x86_64",
            "node": "localhost",
            "platform": "Linux-x86_64",
        }
        vars(platform).update(
            {name: lambda *_, answer=answer, **__: answer for name, answer in answers.items()}
        )

    uname = posix.uname_result(("Linux", "localhost", "6.8.0", "1", "x86_64"))
    vars(os).update(cpu_count=lambda: CPUS, process_cpu_count=lambda: CPUS, uname=lambda: uname)
    vars(os).update(sched_getaffinity=lambda _process: set(range(CPUS)), getlogin=lambda: "user")
    vars(sys).update(platform="linux")
    when_imported("platform", patch_platform)
    when_imported(
        "signal", lambda signal: vars(signal).update(signal=lambda *_args: None, alarm=lambda _seconds: 0)
    )


def install(gpu_count: int) -> None:
    state.machine.gpus = gpu_count
    _close_processes()
    _close_network()
    _close_javascript()
    _complete_environment()
    _describe_linux()
    randomness.install()
