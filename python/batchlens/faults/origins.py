"""Where an exception started: in the script or a real library, or in something that only the dry run has."""

import errno
import opcode
import re
import sys
from collections.abc import Iterator
from types import TracebackType
from typing import Any

from ..bridge import core, errors, names, notes, state
from ..bridge.unknowns import UNKNOWN_TEXT, heirs

_RAISES = {opcode.opmap["RAISE_VARARGS"], opcode.opmap["RERAISE"]}
# Python gives these facts in its messages alone.
_BAD_CALL = re.compile(r"([\w.<>]+)\(\) (got|takes|missing)(?: an unexpected keyword argument '(\w+)')?")
_QUOTED_CLASS = re.compile(r"'(?:\w+\.)*(\w+)'")
_HOST_ERRNOS = (errno.ENOSYS, errno.ENOTSUP, errno.EHOSTUNREACH, errno.ENOMEM)
# Stand-ins that hand the script's arguments to the script's own function as they are.
_PASSING_ON = ("Module.__call__", "Module._recall", "_in_turn")
# An adapter likewise hands them to the real function.
_ADAPTERS = f"{notes.STANDINS}/_adapters/"


def entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry is not None:
        yield entry
        entry = entry.tb_next


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename


def _is_deliberate(entry: TracebackType) -> bool:
    return entry.tb_frame.f_code.co_code[entry.tb_lasti] in _RAISES


def trips_on_unknown(error: BaseException) -> bool:
    """Whether Python or a library rejects an Unknown, or an object with an unknown base."""
    if UNKNOWN_TEXT in (message := str(error)):
        return True
    if not isinstance(error, TypeError | AttributeError):
        return False
    *_, last = entries(error)
    if notes.is_users(_file(last)) and _is_deliberate(last):
        return message == "exceptions must derive from BaseException"
    return not errors.blame_of(error) and not heirs.isdisjoint(re.findall(r"\w+", message))


def _homes(name: str) -> Iterator[tuple[str, Any]]:
    """Each stand-in or real package that defines a function or class of this name."""
    for module_name, module in list(sys.modules.items()):
        if names.file_of(module_name).startswith(notes.OUR_ROOT) and name in vars(module):
            value = vars(module)[name]
            yield str(getattr(value, "__module__", module_name)), value


def _call_is_ours(call: re.Match[str], last: TracebackType) -> bool:
    """Whether a call that does not fit a function's parameters would fit the real one's."""
    function, complaint, keyword = call.groups()
    owner = function.partition(".")[0]
    passes_on = last.tb_frame.f_code.co_qualname in _PASSING_ON or _file(last).startswith(_ADAPTERS)
    if notes.is_ours(_file(last)) and not passes_on:
        return True
    if owner in state.code.defined:
        # An unknown decorator or base class may have supplied arguments.
        return owner in heirs or owner in state.code.decorated and complaint == "missing"
    modules = {module for module, _ in _homes(owner)}
    if keyword and any(names.refuses_keyword(module, function, keyword) for module in modules):
        return False
    is_real = bool(modules) and all(notes.is_library(names.file_of(module)) for module in modules)
    return not is_real or any(map(names.is_pinned_otherwise, modules))


def _import_is_ours(error: ImportError, last: TracebackType) -> bool:
    if _is_deliberate(last) or not notes.is_users(_file(last)) or error.name is None:
        return True
    wanted = getattr(error, "name_from", None)
    parent, _, own = (error.name, "", wanted) if wanted else error.name.rpartition(".")
    if parent not in sys.modules or names.file_of(parent) in state.code.lenient_files:
        return True
    # A project may build or generate a module of its own.
    is_users = notes.is_users(names.file_of(parent) or "<string>")
    return is_users and not wanted or names.real_may_have(sys.modules[parent], own) is not False


def _is_slip(error: BaseException, last: TracebackType) -> bool | None:
    """For a wrong name or call: whether the real libraries refuse it too. None for any other exception."""
    if isinstance(error, ImportError):
        return not _import_is_ours(error, last)
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        if isinstance(error.obj, super):
            owner = error.obj.__self__  # type: ignore[attr-defined]
            return (
                owner is not None
                and not hasattr(type(owner), "_gap")
                and names.real_may_have(owner, error.name) is False
            )
        may_have = names.real_may_have(error.obj, error.name)
        if may_have is None:
            return None if _is_deliberate(last) else False
        is_accident = notes.is_ours(_file(last)) and not _is_deliberate(last)
        return not may_have and not is_accident
    if isinstance(error, TypeError) and not _is_deliberate(last) and (call := _BAD_CALL.match(str(error))):
        return not _call_is_ours(call, last)
    return None


def is_misspelling(error: BaseException) -> bool:
    """Whether a library's name or a call is wrong as it is written, whatever values the run has."""
    *_, last = entries(error)
    if isinstance(error, AttributeError) and not isinstance(error.obj, type(sys)):
        is_library_object = any(
            names.file_of(cls.__module__).startswith(notes.OUR_ROOT) for cls in type(error.obj).__mro__[:1]
        )
        if not is_library_object:
            return False
    return _is_slip(error, last) is True


def _is_accident(error: BaseException) -> bool:
    """Whether a stand-in tripped, itself or in the standard library, rather than raised on purpose."""
    *_, last = passed = list(entries(error))
    caller = next((one for one in reversed(passed) if not _file(one).startswith(("/lib/", "<frozen"))), last)
    if caller is not last:
        return _file(caller).startswith(notes.STANDINS) and isinstance(error, TypeError | AttributeError)
    if not notes.is_ours(_file(last)) or _is_deliberate(last):
        return False
    return not isinstance(error, OSError)


def _needs_more_than_standin(error: BaseException, last: TracebackType) -> bool:
    """Whether an operator or a protocol is missing from a stand-in's class."""
    if not isinstance(error, TypeError) or _is_deliberate(last):
        return False
    classes = (value for name in _QUOTED_CLASS.findall(str(error)) for _, value in _homes(name))
    return any(
        isinstance(cls, type) and names.is_standin(cls) and not hasattr(cls, "_handed_to") for cls in classes
    )


def is_ours(error: BaseException) -> bool:
    """Whether it comes of the host, of a stand-in's own code, or of something that a stand-in lacks."""
    *_, last = entries(error)
    if (is_slip := _is_slip(error, last)) is not None:
        return not is_slip
    message = str(error)
    return (
        isinstance(error, RecursionError | OverflowError | core.CoreError)
        or type(error).__name__ == "JsException"
        # The rewritten script has variables of ours, which `**locals()` hands on.
        or "__header__" in message
        or "__loop_" in message
        or (isinstance(error, OSError) and error.errno in _HOST_ERRNOS)
        or (
            isinstance(error, NameError)
            and (_file(last) in state.code.lenient_files or notes.is_library(_file(last)))
        )
        or _is_accident(error)
        or _needs_more_than_standin(error, last)
    )
