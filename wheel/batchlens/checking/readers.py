"""Sees which libraries a sample calls that could read data without Python's knowledge."""

import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

from .raised import library_folders
from .state import own_attributes

# They work on what they are given, or open their files in a way that is watched.
TRANSPARENT = sys.stdlib_module_names | {
    *("batchlens", "numpy", "scipy", "pandas", "pyarrow", "torch", "torchvision", "tensordict"),
    *("PIL", "cv2", "skimage", "imagecodecs", "pillow_heif", "pillow_avif", "simplejpeg", "turbojpeg"),
    *("albumentations", "albucore", "stringzilla", "simsimd", "pydantic_core", "kornia", "matplotlib"),
    *("numba", "llvmlite", "sklearn", "shapely", "pyclipper", "pywt", "pycocotools", "onnxruntime"),
    *("tokenizers", "sentencepiece", "tiktoken", "regex", "lxml", "yaml", "orjson", "ujson", "simplejson"),
    *("msgpack", "xxhash", "lz4", "zstandard", "charset_normalizer", "wrapt"),
    # What `print` calls in a notebook.
    *("ipykernel", "zmq", "tornado"),
}
# The parts of those that do read by themselves.
READERS = {
    *("sqlite3", "dbm", "shelve", "mmap.mmap", "socket.socket", "ssl.SSLSocket", "subprocess.Popen"),
    *("ctypes.CDLL", "ctypes.WinDLL", "lxml.etree.iterparse", "lxml.objectify.parse"),
    *("cv2.VideoCapture", "cv2.FileStorage", "cv2.imreadmulti", "cv2.readOpticalFlow"),
    *("pyarrow.parquet", "pyarrow.feather", "pyarrow.dataset", "pyarrow.csv"),
}


@contextmanager
def readers_called() -> Iterator[set[str]]:
    """Gives their names, once it has ended.

    Python announces no call into Cython or ctypes, so what each function names is taken to be called.
    """
    names: set[str] = set()
    readers: set[str] = set()
    inspected: set[types.CodeType] = set()
    imports = 0

    def profile(frame: types.FrameType, event: str, _: object) -> None:
        nonlocal imports
        code = frame.f_code
        if code.co_name == "_find_and_load":
            imports += (event == "call") - (event == "return")
        elif event == "return" and not imports and code not in inspected:
            inspected.add(code)
            module = str(frame.f_globals.get("__name__"))
            names.add(module)
            if module.partition(".")[0] not in TRANSPARENT:
                try:
                    names.update(_named_by(frame))
                except Exception:  # It would be raised in the user's code.
                    readers.add(module)

    if sys.getprofile():
        # One that is written in C could not be put back.
        yield {"code under a profiler"}
        return
    sys.setprofile(profile)
    try:
        yield readers
    finally:
        sys.setprofile(None)
        suspects = _suspects(len(sys.modules))
        readers.update(owner for name in names for owner in _owners(name) if owner in suspects)


def _named_by(frame: types.FrameType) -> Iterator[str]:
    """Its variables, the globals that it names, and the attributes of both that it names."""
    names = set(frame.f_code.co_names)
    named_globals = [frame.f_globals[name] for name in names & frame.f_globals.keys()]
    for value in [*frame.f_locals.values(), *named_globals]:
        yield _origin(value)
        attributes = own_attributes(value)
        for name in names & attributes.keys():
            yield _origin(attributes[name])
            if issubclass(type(value), types.ModuleType):
                yield f"{_origin(value)}.{name}"


def _origin(value: Any) -> str:
    kind = type(value)
    if issubclass(kind, types.ModuleType):
        return str(own_attributes(value).get("__name__"))
    is_named = issubclass(kind, type | types.FunctionType | types.BuiltinFunctionType)
    named = value if is_named or kind.__name__ == "cython_function_or_method" else kind
    return f"{getattr(named, '__module__', '')}.{named.__qualname__}"


def _owners(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


@lru_cache(maxsize=1)
def _suspects(modules_loaded: int) -> set[str]:
    """A library with any compiled part, or a compiled module of the user's own."""
    suspects = set(READERS)
    for name, module in list(sys.modules.items()):
        file, package = str(own_attributes(module).get("__file__")), name.partition(".")[0]
        if file.endswith(tuple(EXTENSION_SUFFIXES)) and package not in TRANSPARENT:
            suspects.add(package if file.startswith(library_folders()) else name)
    return suspects
