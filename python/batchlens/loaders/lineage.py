"""The calls that made a sample's picture, from which the core works out a Normalize line."""

from __future__ import annotations

from typing import Any

from ..bridge.files import Source
from ..bridge.results import Made
from ..bridge.values import Tracked
from . import views


def calls_behind_picture(sample: Any) -> list[Any]:
    """The name and named arguments of each, in the order in which they ran."""
    leaves: list[Any] = []
    views.view(sample, leaves)
    nodes = (leaf._node for leaf in leaves if isinstance(leaf, Tracked))
    node = next((node for node in nodes if type(node[1]) is Source), None)
    calls = []
    while node is not None and node[3]:
        if type(node[2]) is Made:
            name, _, named = node[2].request
            calls.append((name, named))
        node = next((parent for parent in node[3] if parent[1] is node[1]), None)
    return calls[::-1]
