"""Tells the script's own exceptions from those that a gap of ours, or a guess, brought about."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Any

from ..bridge import core, errors, files, flow, handlers, notes, state
from ..bridge.errors import NotModelledError as NotModelledError
from ..bridge.unknowns import Gap, Unknown, gap_at
from ..machine import paths
from . import origins, skipped

# Everything that would end the real script.
FAILURES = (Exception, errors.ProcessDied)

_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{5,}\b")
# WebAssembly numbers its errors in its own way.
_LINUX_ERRNOS = {errno.ENOENT: 2, errno.EACCES: 13, errno.EEXIST: 17, errno.ENOTDIR: 20, errno.EISDIR: 21}
# The fields of a fault that belongs to no batch.
_NOWHERE: Any = {"loader": None, "rank": 0, "at": None, "samples": [], "files": [], "by_chance": False}
_FILE_CAUSES = ("Unreadable", "MissingFile")


def _user_entries(error: BaseException) -> list[TracebackType]:
    return [entry for entry in origins.entries(error) if notes.is_users(entry.tb_frame.f_code.co_filename)]


def place_of(error: BaseException) -> notes.Place | None:
    """The innermost line of the user's code that the exception passed through."""
    entries = _user_entries(error)
    return (entries[-1].tb_frame.f_code.co_filename, entries[-1].tb_lineno) if entries else None


def printed(error: BaseException) -> str:
    return f"{errors.kind_of(error)}: {error}"[:200]


def our_gap(error: BaseException) -> str | None:
    """What went wrong, if this exception is certainly not the script's."""
    if isinstance(error, NotModelledError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the rest of the script: it needs more than the 2 GB of memory that a dry run may use"
    if origins.trips_on_unknown(error):
        return f"the use of an unknown value ({printed(error)})"
    if isinstance(error, FileNotFoundError) and (hidden := paths.invisible(error)):
        return f"{hidden}, which is outside the dataset and the project and so was not visible"
    if not errors.blame_of(error) and origins.is_ours(error):
        return f"a step that fails only in the dry run ({printed(error)})"
    return None


def _is_about_file(error: BaseException) -> bool:
    return (why := errors.blame_of(error)) is not None and why.cause in _FILE_CAUSES


def _follows_guess(error: BaseException, *, in_data: bool) -> bool:
    why = errors.blame_of(error)
    if _is_about_file(error):
        return False
    entries = [(entry.tb_frame.f_code, entry.tb_lineno) for entry in _user_entries(error)]
    if origins.is_misspelling(error):
        return any(state.is_under_guess((code.co_filename, at)) for code, at in entries)
    for (file, line), guess in state.guesses.items():
        last = state.code.block_ends.get((file, line), line)
        if any(code.co_filename == file and line <= at <= last for code, at in entries):
            return True
        if not (why or in_data or guess.is_for_show) and entries and entries[-1][0] is guess.function:
            return True
    if in_data:
        return False
    return state.guessed_size is not None or ((state.cut_short or bool(state.fatal_errors)) and not why)


def as_gap(error: BaseException, *, in_data: bool = False, guessed: bool = False) -> Gap | None:
    """The gap that an exception stands for, or None if the real run would raise it too."""
    what = our_gap(error)
    in_data |= "_in_listing" in error.__dict__
    guessed |= error.__dict__.get("_after_guess", False) and not _is_about_file(error)
    if what is None and (guessed or _follows_guess(error, in_data=in_data)):
        what = f"whether this is raised, as it follows from a guess ({printed(error)})"
        gap_at(what, place_of(error)).report(matters=True)
    return gap_at(what, place_of(error)) if what else None


def _guess_behind(error: BaseException) -> str | None:
    """The gap, if a guess led to an exception outside data code that nothing else will deal with."""
    if state.data_depth or errors.blame_of(error) or is_reported(error) or "_in_listing" in error.__dict__:
        return None
    if isinstance(error, StopIteration) or handlers.could_catch() or state.fatal_errors:
        return None
    gap = as_gap(error)
    return gap.what if gap else None


def _skips_data(error: BaseException, names: tuple[str, ...]) -> bool:
    """Whether giving up on a statement, which reads `names`, leaves something that deals with data undone."""
    statement, *left = (entry.tb_frame for entry in origins.entries(error))
    for frame in left:
        file, is_function = frame.f_code.co_filename, frame.f_code.co_name[0] != "<"
        if notes.is_users(file) and is_function:
            return True
        if file.startswith(notes.OUR_ROOT) and flow.carries_data(*frame.f_locals.values()):
            return True
    # The Unknown that it tripped on has a gap of its own, which matters if data went into it.
    if origins.trips_on_unknown(error):
        return False
    return skipped.names_data(names, {**statement.f_globals, **statement.f_locals})


def recover(error: BaseException, names: tuple[str, ...]) -> Unknown | None:
    """What a statement gives in place of raising, if the fault is ours."""
    what = our_gap(error) or _guess_behind(error)
    if what is None or isinstance(error, MemoryError):
        return None
    # A script may probe for a file or a module, and its own handler knows best what to do then.
    if isinstance(error, FileNotFoundError | ImportError) and handlers.could_catch():
        return None
    gap = gap_at(what, place_of(error))
    gap.report(matters=_skips_data(error, names))
    state.cut_short = True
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
    fault = {**_NOWHERE, "stage": stage, "error": describe(error), **fields}
    core.emit("fault", {**fault, "line": line or fields.get("line")})


def chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def is_reported(error: BaseException) -> bool:
    return any("_reported" in link.__dict__ for link in chain(error))
