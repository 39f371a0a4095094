"""Faults in a script that raise nothing. The core words them: see `src/checks/script/hazards.rs`."""

from collections.abc import Iterable

from . import core, notes


def hazard(
    kind: str, subject: str = "", *, place: notes.Place | None = None, files: Iterable[int] = ()
) -> None:
    """`kind` names a variant of the core's `HazardKind`."""
    place = place or notes.user_place()
    if notes.first_time((kind, subject, place)):
        core.emit(
            "hazard", {"kind": kind, "subject": subject, "line": notes.code_line(place), "files": list(files)}
        )
