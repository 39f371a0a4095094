"""Tells a name that this stand-in lacks from one that pandas lacks too."""

from typing import Any

from batchlens import bridge


def lacking(owner: str, name: str, real_names: frozenset[str], labels: Any) -> Any:
    """What looking up an attribute that the stand-in lacks comes to."""
    if name in real_names:
        return bridge.unknown(f"pandas.{owner}.{name}")
    error = AttributeError(f"'{owner}' object has no attribute '{name}'")
    raise error if name.startswith("_") else labels._blamed(error, name)
