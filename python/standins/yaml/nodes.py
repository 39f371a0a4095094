"""A document before its tags are turned into Python values."""

from typing import Any


class Node:
    id = "node"

    def __init__(
        self, tag: str, value: Any, start_mark: Any = None, end_mark: Any = None, **style: Any
    ) -> None:
        self.tag, self.value, self.start_mark, self.end_mark = tag, value, start_mark, end_mark


class ScalarNode(Node):
    id = "scalar"


class SequenceNode(Node):
    id = "sequence"


class MappingNode(Node):
    id = "mapping"
