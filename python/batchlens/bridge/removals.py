"""Names and arguments that a release has taken away. The real run ends there; the dry run goes on."""

from . import core, handlers, notes, pins
from .run_state import state


def removed(name: str, release: str, instead: str | None = None, *, raises: Exception | None = None) -> None:
    """`release` is a library and its version. Without `raises`, today's release ignores the name."""
    library, _, version = release.rpartition(" ")
    if pins.is_older(library, version):
        raises = None
    if raises is not None and (handlers.could_catch() or handlers.is_probing()):
        raise raises
    _report(name, release, instead, raises, is_dated=True)


def removed_keyword(function: str, keyword: str, release: str, instead: str | None = None) -> None:
    """`function` is a qualified name, such as `Trainer.__init__`."""
    error = TypeError(f"{function}() got an unexpected keyword argument '{keyword}'")
    removed(f"{function.removesuffix('.__init__')}({keyword}=)", release, instead, raises=error)


def absent(name: str, release: str, raises: Exception) -> None:
    """A name that `release` lacks, though we do not know whether an earlier one had it."""
    _report(name, release, None, raises, is_dated=False)


def _report(name: str, release: str, instead: str | None, error: Exception | None, *, is_dated: bool) -> None:
    place = notes.user_place()
    # Under a branch that was guessed, the real run may never come here.
    if place is not None and state.is_under_guess(place):
        error = None
    if not notes.first_time(("removed", name, error is None)):
        return
    line = notes.code_line(place)
    removal = {"name": name, "release": release, "is_dated": is_dated, "instead": instead, "line": line}
    if error is not None:
        described = {"kind": type(error).__name__, "message": str(error), "cause": "RemovedName"}
        removal |= {"error": described, **state.batch_in_hand}
    core.emit("removed", removal)
