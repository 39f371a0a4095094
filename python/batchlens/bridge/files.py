"""Which file a path, a stream or some bytes stand for, and what a loader makes of it."""

import functools
import io
import os
from typing import Any

from . import core, errors, results
from .results import Outcome
from .run_state import state
from .unknowns import Unknown, unknown
from .values import Tracked

_PLACEHOLDER = b"batchlens: a picture that the dry run did not draw\n"
# The file system numbers the dataset's files from here, so they keep their identity when moved or linked.
FIRST_INODE = 1 << 30


class Catalogue:
    """The audited files. Those that the script reads from elsewhere are added after them."""

    def __init__(self) -> None:
        listing = core.request("listing", None)
        self.paths: list[str] = listing["paths"]
        # Files that every loader treats alike share a signature.
        self.signatures: list[int] = listing["signatures"]
        self.ids = dict(zip(self.paths, range(len(self.paths)), strict=True))
        # Each folder that the script has named, relative to the dataset.
        self.folders: dict[str, str | None] = {}
        # Once the script moves or rewrites a dataset file, a path no longer tells which file it is.
        self.rearranged = False

    def relative(self, path: str) -> str | None:
        """The path within the dataset, whether or not it exists."""
        folder, _, name = path.rpartition("/")
        if folder not in self.folders:
            real = os.path.realpath(folder or path[:1].strip(name[:1]) or ".") + "/"
            root = state.machine.dataset_root
            self.folders[folder] = real[len(root) + 1 :] if root and real.startswith(root + "/") else None
        prefix = self.folders[folder]
        return None if prefix is None else prefix + name


catalogue = functools.cache(Catalogue)


class Source:
    """One use of a file. `file` is its number in the core, or -1 for one whose bytes are not known."""

    __slots__ = ("file", "path")

    def __init__(self, path: str, file: int) -> None:
        self.path = path
        self.file = file

    def _is_data(self) -> bool:
        return True

    @property
    def ref(self) -> int | str:
        """How an event names it."""
        return self.file

    @property
    def size(self) -> int:
        return int(core.request("describe", self.file)["bytes"]) if self.file >= 0 else len(_PLACEHOLDER)

    @property
    def format(self) -> str | None:
        key = signature(self.file)
        if key not in _formats:
            _formats[key] = core.request("describe", self.file)["format"] if self.file >= 0 else None
        return _formats[key]

    def read(self) -> bytes:
        with open(self.path, "rb") as file:
            return file.read()


_last_loaded: dict[str, Any] = {}
_formats: dict[int, str | None] = {}
_loaded: dict[tuple[int, str, str, bool], list[Outcome]] = {}


def signature(file: int) -> int:
    signatures = catalogue().signatures
    return signatures[file] if 0 <= file < len(signatures) else -2 - file


def source(what: Any) -> Source:
    """Raises what opening a path would."""
    if type(what) is str:
        found = _from_path(what)
    elif isinstance(what, Source):
        return what
    elif isinstance(what, Unknown):
        what._gap.guessed("")
        return Source(str(what), -1)
    elif isinstance(what, Tracked):
        origin = what._node[1]
        return origin if isinstance(origin, Source) else Source("", -1)
    elif isinstance(what, os.PathLike):
        found = _from_path(os.fsdecode(what))
    elif isinstance(what, bytes | bytearray | memoryview):
        found = _from_bytes(bytes(what), "")
    elif isinstance(what, io.BufferedReader | io.FileIO) and isinstance(what.name, str | os.PathLike):
        found = _from_path(os.fspath(what.name))
    elif isinstance(what, io.BytesIO):
        found = _from_bytes(what.getvalue(), "")
    else:
        found = _from_bytes(_read_stream(what), "")
    if state.draw_log is not None:
        state.touched.append(found)
    return found


def _read_stream(stream: Any) -> bytes:
    if not hasattr(stream, "read"):
        raise AttributeError(f"'{type(stream).__name__}' object has no attribute 'read'")
    return bytes(stream.read())


def identify(path: str) -> int | None:
    """The audited file at a path that exists."""
    files = catalogue()
    if not files.rearranged:
        file = files.ids.get(files.relative(path) or "")
        if file is not None:
            return file
    inode = os.stat(path).st_ino
    return inode - FIRST_INODE if inode >= FIRST_INODE else None


def _from_path(path: str) -> Source:
    try:
        file = identify(path)
        if file is not None:
            return Source(path, file)
        with open(path, "rb") as stream:
            return _from_bytes(stream.read(), path)
    except OSError as error:
        if state.draw_log is not None:
            state.touched.append(Missing(path))
        cause = "MissingFile" if isinstance(error, FileNotFoundError) else "Unreadable"
        raise errors.blame(error, [path], cause) from None


class Missing(Source):
    """A file that the script asked for in vain."""

    __slots__ = ()

    def __init__(self, path: str) -> None:
        super().__init__(path, -1)

    @property
    def ref(self) -> int | str:
        return catalogue().relative(self.path) or -1


def _from_bytes(data: bytes, path: str) -> Source:
    if data == _PLACEHOLDER:
        return Source(path, -1)
    holders = core.scan(data, path)
    opened = (known for known in reversed(state.touched) if known.file in holders)
    return next(opened, None) or Source(path, holders[0])


def load(
    source: Source, loader: str, *, truncated: bool = False, shown: str | None = None, extension: str = ""
) -> Any:
    """What a loader returns or raises. `shown` is how its errors print the file."""
    if source.file < 0:
        return unknown("a picture that the script made itself")
    state.loads += 1
    name = source.path.rpartition("/")[2]
    extension = extension or (name.rpartition(".")[2] if "." in name else "")
    key = (signature(source.file), loader, extension, truncated)
    outcomes = _loaded.get(key)
    if outcomes is None:
        request = {"file": source.file, "loader": loader, "extension": extension, "truncated": truncated}
        outcomes = _loaded[key] = results.parse(core.request("load", request), loader)
    _, kind, payload = outcomes[0]
    if kind == "value":
        if state.draw_log is None:
            state.unread.clear()
        if payload is None:
            state.unread.append(source)
        if state.substituted is not None:
            _last_loaded[loader] = payload
        return results.build(payload, source, ())
    if kind == "raises":
        message = payload["message"].replace("<path>", source.path if shown is None else shown)
        error = errors.build(payload["kind"], message, errors.Blame(payload["cause"], [source]))
        if state.substituted is None or loader not in _last_loaded:
            state.refused.append(source)
            raise error
        state.substituted[source.file] = error
        return results.build(_last_loaded[loader], None, ())
    return unknown(payload, source)


def adopt[T](value: T, source: Source) -> T:
    """Marks an array as the undecoded bytes of a file."""
    if isinstance(value, Tracked):
        value._node = (value._info, source, None, ())
    return value


def write_placeholder(target: Any, content: bytes = _PLACEHOLDER) -> None:
    """Stands for saving a picture to a path or a stream. Loading it again gives Unknown."""
    if isinstance(target, Unknown):
        return
    if hasattr(target, "write"):
        target.write(content)
        return
    with open(target, "wb") as file:
        file.write(content)


def note_table(table: Source | None) -> None:
    """Says which table the cells being read belong to, so that a bad cell can blame it."""
    state.table = table
    if table is not None:
        state.tables.add(table.file)
