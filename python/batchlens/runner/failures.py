"""Tells the script's own exceptions from those that a gap of ours, or a guess, brought about."""

from __future__ import annotations

import errno
import linecache
import opcode
import os
import re
from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Any

from ..bridge import core, errors, files, notes, state
from ..bridge.unknowns import UNKNOWN_TEXT, Gap, Unknown, gap_at, heirs
from ..machine import paths
from . import handlers

# Everything that would end the real script.
FAILURES = (Exception, errors.ProcessDied)
DATA_WORDS = re.compile(r"Dataset|Loader|Folder|DataModule|_loader\(|_dataset\(")

_RAISES = {opcode.opmap["RAISE_VARARGS"], opcode.opmap["RERAISE"]}
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{5,}\b")
_BAD_CALL = re.compile(r"([\w.<>]+)\(\) (got|takes|missing)")
_MISSING_METHOD = re.compile(r"'(?:\w+\.)*(\w+)'")
_HOST_ERRNOS = (errno.ENOSYS, errno.ENOTSUP, errno.EHOSTUNREACH, errno.ENOMEM)
# WebAssembly numbers its errors in its own way.
_LINUX_ERRNOS = {errno.ENOENT: 2, errno.EACCES: 13, errno.EEXIST: 17, errno.ENOTDIR: 20, errno.EISDIR: 21}
_FILE_CAUSES = ("Unreadable", "MissingFile")

# The last line of each `if`, `for` and `while`, by each line of its header.
spans: dict[notes.Place, int] = {}
# The names of the functions and classes that the script defines.
defined: set[str] = set()
# Files whose undefined names may be our doing: fragments, notebooks, and those that import `*`.
lenient_files: set[str] = set()
# Set once a loop or a step is cut short, after which the script's own bookkeeping may not add up.
cut_short = False
# Exceptions that end the real run. The dry run goes on past them, to reach the later loaders.
outlived: list[BaseException] = []


class NotModelledError(BaseException):
    """Stops what cannot go on here. It is no `Exception`, so that the script's own handlers let it pass."""


def _entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry is not None:
        yield entry
        entry = entry.tb_next


def _user_entries(error: BaseException) -> list[TracebackType]:
    return [entry for entry in _entries(error) if notes.is_users(entry.tb_frame.f_code.co_filename)]


def place_of(error: BaseException) -> notes.Place | None:
    """The innermost line of the user's code that the exception passed through."""
    entries = _user_entries(error)
    return (entries[-1].tb_frame.f_code.co_filename, entries[-1].tb_lineno) if entries else None


def printed(error: BaseException) -> str:
    return f"{errors.kind_of(error)}: {error}"[:200]


def _is_accident(error: BaseException) -> bool:
    """Whether a stand-in tripped, rather than raised on purpose."""
    *_, last = _entries(error)
    code = last.tb_frame.f_code
    if not code.co_filename.startswith(notes.OUR_ROOT) or code.co_code[last.tb_lasti] in _RAISES:
        return False
    # torch.utils.data is plain Python in the real library too, and trips in the same places.
    if "/torch/utils/data/" in code.co_filename and isinstance(error, LookupError):
        return False
    return not isinstance(error, OSError)


def _is_standin(value: object) -> bool:
    """Whether an object inherits from a stand-in that does not know the real class's every attribute."""
    classes = value.__mro__ if isinstance(value, type) else type(value).__mro__
    modules = {cls.__module__ for cls in classes if not hasattr(cls, "_handed_to")}
    return any(paths.is_standin_module(module) for module in modules)


def _misuses_standin(error: BaseException) -> bool:
    """Whether the script asked of a stand-in something that only the real library offers."""
    *_, last = _entries(error)
    if last.tb_frame.f_code.co_code[last.tb_lasti] in _RAISES:
        return False
    if isinstance(error, AttributeError):
        return isinstance(error.obj, super) or _is_standin(error.obj)
    if not isinstance(error, TypeError):
        return False
    if call := _BAD_CALL.match(str(error)):
        owner = call[1].removesuffix(".__init__").rpartition(".")[2]
        return owner not in defined or "forward" in owner or call[2] == "missing" and owner == "main"
    return any(paths.is_standin_class(name) for name in _MISSING_METHOD.findall(str(error)))


def _trips_on_unknown(error: BaseException) -> bool:
    """Whether Python or its library rejects the type of an Unknown, or of an object with an unknown base."""
    if not isinstance(error, TypeError | AttributeError):
        return False
    *_, last = _entries(error)
    code, message = last.tb_frame.f_code, str(error)
    if notes.is_users(code.co_filename) and code.co_code[last.tb_lasti] in _RAISES:
        return message == "exceptions must derive from BaseException"
    return not errors.blame_of(error) and not heirs.isdisjoint(re.findall(r"\w+", message))


def our_gap(error: BaseException) -> str | None:
    """What went wrong, if this exception is certainly not the script's."""
    message = str(error)
    if isinstance(error, NotModelledError):
        return message
    if isinstance(error, MemoryError):
        return "the rest of the script: it needs more than the 2 GB of memory that a dry run may use"
    if UNKNOWN_TEXT in message or _trips_on_unknown(error):
        return f"the use of an unknown value ({printed(error)})"
    if isinstance(error, FileNotFoundError) and (hidden := paths.invisible(error)):
        return f"{hidden}, which is outside the dataset and the project and so was not visible"
    if errors.blame_of(error):
        return None
    place = place_of(error)
    is_host = isinstance(error, RecursionError | OverflowError | ImportError | core.CoreError)
    # The rewritten script has variables of ours, which `**locals()` hands on.
    is_host |= "__header__" in message or "__loop_" in message
    is_host |= isinstance(error, OSError) and error.errno in _HOST_ERRNOS
    is_host |= isinstance(error, NameError) and place is not None and place[0] in lenient_files
    if is_host or type(error).__name__ == "JsException" or _is_accident(error) or _misuses_standin(error):
        return f"a step that fails only in the dry run ({printed(error)})"
    return None


def _follows_guess(error: BaseException, *, in_data: bool) -> bool:
    why = errors.blame_of(error)
    if why and why.cause in _FILE_CAUSES:
        return False
    entries = [(entry.tb_frame.f_code, entry.tb_lineno) for entry in _user_entries(error)]
    for (file, line), (function, _) in state.guesses.items():
        last = spans.get((file, line), line)
        if any(code.co_filename == file and line <= at <= last for code, at in entries):
            return True
        if (
            not why
            and not in_data
            and entries
            and entries[-1][0] is function
            and (file, line) not in state.formatted
        ):
            return True
    if in_data:
        return False
    return state.guessed_size is not None or ((cut_short or bool(outlived)) and not why)


def as_gap(error: BaseException, *, in_data: bool = False, guessed: bool = False) -> Gap | None:
    """The gap that an exception stands for, or None if the real run would raise it too."""
    what = our_gap(error)
    in_data |= "_in_listing" in error.__dict__
    if what is None and (guessed or _follows_guess(error, in_data=in_data)):
        what = f"whether this is raised, as it follows from a guess ({printed(error)})"
        if errors.blame_of(error):
            gap_at(what, place_of(error)).report(matters=True)
    return gap_at(what, place_of(error)) if what else None


def _spoils_only_the_model(error: BaseException) -> str | None:
    """The gap, if a guess led to an exception that has cut short no function that deals with data."""
    if state.data_depth or errors.blame_of(error) or is_reported(error) or "_in_listing" in error.__dict__:
        return None
    if isinstance(error, StopIteration) or handlers.could_catch():
        return None
    left = [entry.tb_frame.f_code for entry in _user_entries(error)[1:]]
    if any(re.search("(?i)data|loader", name) for code in left for name in (code.co_name, *code.co_names)):
        return None
    gap = as_gap(error)
    return gap.what if gap else None


def forgive(error: BaseException) -> Unknown | None:
    """What a statement gives in place of raising, if the fault is ours."""
    global cut_short
    what = our_gap(error) or _spoils_only_the_model(error)
    if what is None or isinstance(error, MemoryError):
        return None
    # A script may probe for a file or a module, and its own handler knows best what to do then.
    if isinstance(error, FileNotFoundError | ImportError) and handlers.could_catch():
        return None
    place = place_of(error)
    concerns_data = place is not None and DATA_WORDS.search(linecache.getline(*place)) is not None
    gap = gap_at(what, place)
    gap.report(matters=concerns_data)
    cut_short = True
    if state.data_depth:
        gap.guessed("")
    return Unknown(gap)


def describe(error: BaseException) -> dict[str, str]:
    """The core's `PyError`."""
    why = errors.blame_of(error)
    message = _ADDRESS.sub("0x...", str(error)).encode(errors="replace").decode()
    if isinstance(error, OSError) and error.strerror and error.errno in _LINUX_ERRNOS:
        message = message.replace(f"[Errno {error.errno}]", f"[Errno {_LINUX_ERRNOS[error.errno]}]", 1)
    return {"kind": errors.kind_of(error), "message": message, "cause": why.cause if why else "Other"}


def file_names(named: Iterable[Any]) -> list[int | str]:
    """Sources and paths as events name them, without those outside the dataset."""
    names: list[int | str] = []
    for item in named:
        if isinstance(item, files.Source):
            name: int | str | None = item.ref
        else:
            path = os.fspath(item).rstrip("/")
            name = files.catalogue().relative(path + "/" if os.path.isdir(path) else path)
        if name not in (None, "", -1):
            names.append(name)
    return names


def blamed(error: BaseException) -> list[int | str]:
    why = errors.blame_of(error)
    if why is None and isinstance(error, OSError) and isinstance(error.filename, str | os.PathLike):
        return file_names([error.filename])
    return file_names(why.files) if why else []


def report(error: BaseException, stage: str, **fields: object) -> None:
    """Sends a fault. The fields are those of the core's `ScriptFault`."""
    error.__dict__["_reported"] = True
    line = notes.code_line(place_of(error))
    blank: dict[str, object] = {
        "loader": None,
        "rank": 0,
        "at": None,
        "samples": [],
        "files": [],
        "by_chance": False,
    }
    fault = {**blank, "stage": stage, "error": describe(error), **fields}
    core.emit("fault", {**fault, "line": line or fields.get("line")})


def chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def is_reported(error: BaseException) -> bool:
    return any("_reported" in link.__dict__ for link in chain(error))
