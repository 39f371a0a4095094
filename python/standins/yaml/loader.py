"""Builds Python values from the events that the core's parser gives."""

import base64
import datetime
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from batchlens import bridge
from batchlens.modelled import known

from .error import ConstructorError
from .nodes import MappingNode, Node, ScalarNode, SequenceNode
from .resolver import STANDARD, Resolver

Constructor = Callable[..., Any]


class Mark(NamedTuple):
    name: str
    line: int
    column: int

    def __str__(self) -> str:
        return f'  in "{self.name}", line {self.line + 1}, column {self.column + 1}'


def _number(text: str, kind: type) -> Any:
    text = text.replace("_", "").lower()
    sign, digits = (-1 if text.startswith("-") else 1), text.lstrip("+-")
    if ":" in digits:
        return sign * sum(kind(part) * 60**place for place, part in enumerate(reversed(digits.split(":"))))
    if kind is float:
        return sign * float(digits[1:] if digits in (".inf", ".nan") else digits)
    return sign * int(digits, 8 if digits.startswith("0") and digits.isdigit() else 0)


def _timestamp(text: str) -> datetime.date:
    return datetime.datetime.fromisoformat(text) if ":" in text else datetime.date.fromisoformat(text)


_STANDARD_TAGS: dict[str, Constructor] = {
    "null": lambda loader, node: None,
    "bool": lambda loader, node: node.value.lower() in ("yes", "true", "on"),
    "int": lambda loader, node: _number(node.value, int),
    "float": lambda loader, node: _number(node.value, float),
    "str": lambda loader, node: node.value,
    "binary": lambda loader, node: base64.b64decode(node.value),
    "timestamp": lambda loader, node: _timestamp(node.value),
    "seq": lambda loader, node: loader.construct_sequence(node),
    "map": lambda loader, node: loader.construct_mapping(node),
    "set": lambda loader, node: set(loader.construct_mapping(node)),
    "omap": lambda loader, node: [pair for item in node.value for pair in loader.construct_pairs(item)],
}


class SafeLoader(Resolver):
    yaml_constructors: dict[str | None, Constructor] = {
        STANDARD + tag: make for tag, make in _STANDARD_TAGS.items()
    }
    yaml_multi_constructors: dict[str, Constructor] = {}

    def __init__(self, stream: Any) -> None:
        self.name = getattr(stream, "name", "<unicode string>")
        self._stream = stream
        self._anchors: dict[int, Node] = {}
        self._values: dict[Node, Any] = {}

    @classmethod
    def add_constructor(cls, tag: str | None, constructor: Constructor) -> None:
        cls.yaml_constructors = {**cls.yaml_constructors, tag: constructor}

    @classmethod
    def add_multi_constructor(cls, tag_prefix: str, multi_constructor: Constructor) -> None:
        cls.yaml_multi_constructors = {**cls.yaml_multi_constructors, tag_prefix: multi_constructor}

    def _documents(self) -> list[Node]:
        text = known(self._stream)
        if not isinstance(text, str | bytes):
            if not hasattr(text, "read"):
                raise AttributeError(f"'{type(text).__name__}' object has no attribute 'read'")
            try:
                text = text.read()
            except UnicodeDecodeError as error:
                raise bridge.blame(error, [self.name]) from None
        if isinstance(text, bytes):
            text = text.decode("utf-16" if text[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
        return list(self._compose(iter(known(bridge.call("yaml.parse", text)))))

    def _compose(self, events: Iterator[tuple[Any, ...]]) -> Iterator[Node]:
        """The nodes up to the end of the enclosing collection."""
        for kind, anchor, tag, text, line, column in events:
            if kind == "end":
                return
            if kind == "alias":
                yield self._anchors[anchor]
                continue
            mark = Mark(self.name, line, column)
            node: Node
            if kind == "sequence":
                node = SequenceNode(tag or self.DEFAULT_SEQUENCE_TAG, list(self._compose(events)), mark)
            elif kind == "mapping":
                items = list(self._compose(events))
                node = MappingNode(
                    tag or self.DEFAULT_MAPPING_TAG, list(zip(items[::2], items[1::2], strict=True)), mark
                )
            else:
                node = ScalarNode(
                    tag or (self._resolve(text) if kind == "plain" else self.DEFAULT_SCALAR_TAG), text, mark
                )
            self._anchors[anchor] = node
            yield node

    def construct_object(self, node: Node, deep: bool = False) -> Any:
        # An alias is the very same object as its anchor.
        if node not in self._values:
            self._values[node] = self._construct(node)
        return self._values[node]

    def _construct(self, node: Node) -> Any:
        if node.tag in self.yaml_constructors:
            return self.yaml_constructors[node.tag](self, node)
        for prefix, constructor in self.yaml_multi_constructors.items():
            if node.tag.startswith(prefix):
                return constructor(self, node.tag.removeprefix(prefix), node)
        if None in self.yaml_constructors:
            return self.yaml_constructors[None](self, node)
        raise ConstructorError(
            f"could not determine a constructor for the tag {node.tag!r}\n{node.start_mark}"
        )

    def construct_scalar(self, node: Node) -> Any:
        return node.value

    def construct_sequence(self, node: Node, deep: bool = False) -> list[Any]:
        return [self.construct_object(item) for item in node.value]

    def construct_pairs(self, node: Node, deep: bool = False) -> list[tuple[Any, Any]]:
        return [(self.construct_object(key), self.construct_object(value)) for key, value in node.value]

    def flatten_mapping(self, node: Node) -> None:
        """Puts what `<<` merges first, so that the mapping's own keys win, and earlier sources after them."""
        merged, own = [], []
        for key, value in node.value:
            if key.tag != f"{STANDARD}merge":
                own.append((key, value))
                continue
            for source in reversed(value.value) if isinstance(value, SequenceNode) else [value]:
                self.flatten_mapping(source)
                merged += source.value
        node.value = merged + own

    def construct_mapping(self, node: Node, deep: bool = False) -> dict[Hashable, Any]:
        self.flatten_mapping(node)
        return dict(self.construct_pairs(node))


class BaseLoader(SafeLoader):
    """Every scalar stays text."""

    yaml_implicit_resolvers = {}


class FullLoader(SafeLoader):
    yaml_constructors = {
        **SafeLoader.yaml_constructors,
        f"{STANDARD}python/tuple": lambda loader, node: tuple(loader.construct_sequence(node)),
    }
    yaml_multi_constructors = {
        f"{STANDARD}python/": lambda loader, suffix, node: bridge.unknown(f"!!python/{suffix}")
    }


class UnsafeLoader(FullLoader):
    pass


class Loader(FullLoader):
    pass
