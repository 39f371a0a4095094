"""PyYAML. The core parses the text; what the scalars and tags mean is settled here."""

from collections.abc import Iterator
from typing import Any

from batchlens import bridge
from batchlens.modelled import modelled

from . import _emitter
from .error import ComposerError, MarkedYAMLError, YAMLError
from .loader import BaseLoader, FullLoader, Loader, SafeLoader, UnsafeLoader
from .nodes import MappingNode, Node, ScalarNode, SequenceNode

__all__ = ["BaseLoader", "MappingNode", "MarkedYAMLError", "Node", "ScalarNode", "SequenceNode", "YAMLError"]
__version__ = bridge.Version("6.0.5")

CLoader, CSafeLoader, CFullLoader = Loader, SafeLoader, FullLoader
_CUSTOMISED_BY_DEFAULT = (Loader, FullLoader, UnsafeLoader)


def _open(stream: Any, loader_class: Any) -> Any:
    if loader_class is None:
        bridge.removed("yaml.load without a Loader", "PyYAML 6.0", instead="yaml.safe_load")
    return (loader_class or FullLoader)(stream)


@modelled
def load(stream: Any, Loader: Any = None) -> Any:
    loader = _open(stream, Loader)
    documents = loader._documents()
    if len(documents) > 1:
        raise ComposerError("expected a single document in the stream")
    return loader.construct_object(documents[0]) if documents else None


@modelled
def load_all(stream: Any, Loader: Any = None) -> Iterator[Any]:
    loader = _open(stream, Loader)
    return map(loader.construct_object, loader._documents())


def safe_load(stream: Any) -> Any:
    return load(stream, SafeLoader)


def full_load(stream: Any) -> Any:
    return load(stream, FullLoader)


def unsafe_load(stream: Any) -> Any:
    return load(stream, UnsafeLoader)


def safe_load_all(stream: Any) -> Any:
    return load_all(stream, SafeLoader)


def add_constructor(tag: str, constructor: Any, Loader: Any = None) -> None:
    for loader_class in [Loader] if Loader else _CUSTOMISED_BY_DEFAULT:
        loader_class.add_constructor(tag, constructor)


def add_multi_constructor(tag_prefix: str, multi_constructor: Any, Loader: Any = None) -> None:
    for loader_class in [Loader] if Loader else _CUSTOMISED_BY_DEFAULT:
        loader_class.add_multi_constructor(tag_prefix, multi_constructor)


def add_implicit_resolver(
    tag: str, regexp: Any, first: Any = None, Loader: Any = None, Dumper: Any = None
) -> None:
    for loader_class in [Loader] if Loader else _CUSTOMISED_BY_DEFAULT:
        loader_class.add_implicit_resolver(tag, regexp, first)


def dump(data: Any, stream: Any = None, *args: Any, sort_keys: bool = True, **style: Any) -> str | None:
    text = "".join(f"{line}\n" for line in _emitter.lines(data, sort_keys))
    if stream is None:
        return text
    stream.write(
        text
        if isinstance(getattr(stream, "encoding", None), str) or not style.get("encoding")
        else text.encode()
    )
    return None


safe_dump = dump
__getattr__ = bridge.fallback(__name__)
