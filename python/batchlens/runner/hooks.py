"""What the rewritten script calls. See `rewrite`."""

import sys
from typing import Any

from ..bridge import handlers, names, notes, removals
from ..bridge.unknowns import Unknown, unknown
from ..bridge.values import Tracked
from ..faults import failures
from ..loaders.eager import items
from ..loaders.loops import EndlessLoopError, loop


class _NeverRaisedError(Exception):
    pass


_NUMBERS = {"int": 1, "float": 1.0, "bool": True}
_entered: set[notes.Place | None] = set()


def _truth(test: Any) -> Any:
    """The truth of an array, which is an Unknown if its numbers are. Any other value is left as it is."""
    is_array = isinstance(test, Tracked) and hasattr(type(test), "_apply")
    return test._apply("__bool__", test) if is_array else test


def branch(test: Any, preferred: bool) -> Any:
    test = _truth(test)
    return test._decide(preferred) if type(test) is Unknown else test


def is_instance(value: Any, kinds: Any) -> Any:
    """An Unknown may be of any type, so a test of it is a guess. A number's type is known."""
    if type(value) is not Unknown:
        return isinstance(value, kinds)
    if value._kind:
        return isinstance(_NUMBERS[value._kind], kinds)
    return isinstance(value, kinds) or Unknown(value._gap, kind="bool", truth=False)


def right_version() -> bool:
    notes.assume("The libraries have the versions that the script asserts.")
    return True


def once(test: Any) -> Any:
    """A `while` whose condition is unknown goes round once."""
    test = _truth(test)
    if type(test) is not Unknown:
        return test
    _entered.symmetric_difference_update({place := notes.user_place()})
    return test._decide(place in _entered)


def decorator(decorate: Any) -> Any:
    """An unknown decorator leaves its function as it is."""
    return (lambda function: function) if isinstance(decorate, Unknown) else decorate


def catchable(kinds: Any) -> Any:
    """An unknown library raises nothing here, so its exception classes catch nothing."""
    if isinstance(kinds, tuple):
        return tuple(map(catchable, kinds))
    return _NeverRaisedError if isinstance(kinds, Unknown) else kinds


def absent(binds_package: bool) -> Any:
    """What an import gives when it fails. A name that a library lacks is reported, and the run goes on."""
    error = sys.exception()
    assert isinstance(error, ImportError)
    module = error.name or ""
    name = ".".join(filter(None, (module, getattr(error, "name_from", None))))
    library, version = names.library_of(module), names.version(module)
    if version is None or handlers.could_catch() or notes.is_users(names.file_of(library) or "<string>"):
        raise
    if failures.our_gap(error) is None:
        if library in sys.stdlib_module_names:
            raise
        removals.absent(name, f"{library} {version}", error)
    return sys.modules[library] if binds_package and library in sys.modules else unknown(name)


def recover(variables: tuple[str, ...]) -> Unknown:
    error = sys.exception()
    may_be_ours = isinstance(error, Exception | failures.NotModelledError) and not isinstance(
        error, EndlessLoopError
    )
    # It is judged once, by the innermost statement.
    if may_be_ours and error is not None and "_judged" not in error.__dict__:
        error.__dict__["_judged"] = True
        if (value := failures.recover(error, variables)) is not None:
            return value
    raise
