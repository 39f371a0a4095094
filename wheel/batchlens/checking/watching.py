"""Sees which files a sample opens, and how it decodes them."""

import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .raised import Json, library_folders

SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/lib/", "/usr/share/fonts/", "/dev/null", "/dev/urandom")
# The attribute that ties a PIL image, and those made from it, to the file that it came from.
ORIGIN = "_batchlens_read"
ORIENTATION = {0x0112, "Orientation"}

_watchers: list["Watcher"] = []


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watchers:
        return
    if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _watchers[-1].saw(arguments[0])
    elif event in ("os.listdir", "os.scandir") and _data_path(arguments[0]):
        _watchers[-1].lists_folder = True


def _data_path(path: Any) -> str | None:
    """None for what belongs to Python, its libraries or the system."""
    if not isinstance(path, str | bytes | os.PathLike):
        return None
    name = os.fsdecode(path)
    is_code = name.endswith((".py", ".pyc")) or name.startswith(("<", *library_folders(), *SYSTEM_FOLDERS))
    # A library on PYTHONPATH reads its own version when it is first imported.
    is_metadata = os.path.dirname(name).endswith((".dist-info", ".egg-info"))
    return None if is_code or is_metadata else with_slashes(name)


@functools.cache
def _install_audit_hook() -> None:
    """Python cannot remove a hook. With no watcher it does nothing."""
    sys.addaudithook(_audit)


def with_slashes(path: str) -> str:
    return path if os.sep == "/" else path.replace(os.sep, "/")


def bytes_read() -> int:
    """By this process so far, whichever library read them. Zero where the system does not say."""
    with suppress(OSError), open("/proc/self/io", "rb") as file:
        return int(file.readline().split()[1])
    return 0


@contextmanager
def replaced(owner: Any, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


class Watcher:
    def __init__(self, on_open: Callable[[str], object]) -> None:
        self.lists_folder = False
        self.undeclared: set[str] = set()
        # Whether the user's code reads EXIF tags other than the orientation, which the scan does not keep.
        self.reads_tags = False
        self._on_open = on_open
        self._reads: dict[str, Json] | None = None
        self._latest: Json = {}
        self._thread = threading.get_ident()

    @contextmanager
    def watching(self) -> Iterator[dict[str, Json]]:
        """Gives the files that are opened meanwhile, by path."""
        self._reads, self._latest, self.lists_folder = {}, {}, False
        try:
            yield self._reads
        finally:
            self._reads = None

    def saw(self, path: Any) -> Json:
        if self._reads is None or not (path := _data_path(path)):
            return {}
        if path not in self._reads and threading.get_ident() == self._thread:
            self._on_open(path)
        self._latest = self._reads.setdefault(path, {"path": path, "opens": 0})
        self._latest.update(opens=self._latest["opens"] + 1, is_absent=False)
        return self._latest

    @contextmanager
    def installed(self, dataset: object) -> Iterator[None]:
        """Python announces its own opens. Readers written in C are wrapped."""
        _install_audit_hook()
        with ExitStack() as stack:
            _watchers.append(self)
            stack.callback(_watchers.pop)
            self._watch_absences(stack)
            if "PIL.Image" in sys.modules:
                self._watch_pillow(stack)
            if "cv2" in sys.modules:
                self._watch_opencv(stack, dataset)
            if etree := sys.modules.get("lxml.etree"):
                _replace_everywhere(stack, etree, "parse", self._opening(etree.parse), dataset)
            if "albumentations" in sys.modules:
                self._watch_albumentations(stack)
            if hasattr(torch.ops.image, "read_file"):
                stack.enter_context(
                    replaced(torch.ops.image, "read_file", self._opening(torch.ops.image.read_file))
                )
            yield

    def _watch_absences(self, stack: ExitStack) -> None:
        """A file that this sample lacks, such as its labels, may be one that another has."""

        def wrap(owner: Any, name: str) -> None:
            real = getattr(owner, name)

            def watched(path: Any, *arguments: Any, **keywords: Any) -> Any:
                exists = real(path, *arguments, **keywords)
                if not exists and self._reads is not None and (own := _data_path(path)):
                    self._reads.setdefault(own, {"path": own, "opens": 0, "is_absent": True})
                return exists

            stack.enter_context(replaced(owner, name, watched))

        for owner, name in ((os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file")):
            wrap(owner, name)

    def _opening(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any, **keywords: Any) -> Any:
            self.saw(next(iter([*arguments, *keywords.values()]), None))
            return function(*arguments, **keywords)

        return watched

    def _watch_opencv(self, stack: ExitStack, dataset: object) -> None:
        cv2 = sys.modules["cv2"]
        real = cv2.imread
        loaders = {
            cv2.IMREAD_COLOR: "cv2",
            cv2.IMREAD_UNCHANGED: "cv2-unchanged",
            cv2.IMREAD_GRAYSCALE: "cv2-gray",
        }

        def imread(*arguments: Any, **keywords: Any) -> Any:
            given = dict(zip(("filename", "flags"), arguments, strict=False), **keywords)
            flags = given.get("flags", cv2.IMREAD_COLOR)
            self.saw(given.get("filename"))["loader"] = loaders.get(flags) if isinstance(flags, int) else None
            return real(*arguments, **keywords)

        _replace_everywhere(stack, cv2, "imread", imread, dataset)

    def _watch_albumentations(self, stack: ExitStack) -> None:
        """It hands back untouched whatever it is given under a name that it does not know."""
        library = sys.modules["albumentations"]
        real = library.Compose.__call__

        def moves(step: Any) -> bool:
            is_spatial = isinstance(step, library.DualTransform)
            return bool(step.p) and (is_spatial or any(map(moves, getattr(step, "transforms", ()))))

        def call(compose: Any, *arguments: Any, **given: Any) -> Any:
            size = given["image"].shape[:2] if isinstance(given.get("image"), np.ndarray) else None
            for key in given.keys() - {"image", "mask", *getattr(compose, "available_keys", given)}:
                is_picture = isinstance(given[key], np.ndarray) and given[key].shape[:2] == size
                if is_picture and getattr(compose, "main_compose", True) and moves(compose):
                    self.undeclared.add(key)
            return real(compose, *arguments, **given)

        stack.enter_context(replaced(library.Compose, "__call__", call))

    def _watch_pillow(self, stack: ExitStack) -> None:
        module = sys.modules["PIL.Image"]

        def wrap(owner: Any, name: str, note: Callable[..., None]) -> None:
            real = getattr(owner, name)

            @functools.wraps(real)
            def watched(*arguments: Any, **keywords: Any) -> Any:
                result = real(*arguments, **keywords)
                if arguments:
                    note(arguments[0], result)
                return result

            stack.enter_context(replaced(owner, name, watched))

        def opened(source: Any, image: Any) -> None:
            # An array library that decodes through Pillow makes conversions that we do not see.
            is_named = isinstance(source, str | os.PathLike) or hasattr(source, "name")
            caller = sys._getframe(2).f_globals.get("__name__", "")
            if (is_named or len(self._reads or ()) == 1) and not caller.startswith(("imageio", "matplotlib")):
                self._latest["loader"] = "pil"
                setattr(image, ORIGIN, self._latest)

        def derived(image: Any, result: Any) -> None:
            if hasattr(image, ORIGIN):
                setattr(result, ORIGIN, getattr(image, ORIGIN))

        def converted(image: Any, result: Any) -> None:
            getattr(image, ORIGIN, {}).setdefault("conversion", (image.mode, result.mode))

        def noting(fact: str) -> Callable[..., None]:
            return lambda image, _: getattr(image, ORIGIN, {}).update({fact: True})

        def gave_exif(image: Any, result: Any) -> None:
            noting("reads_exif")(image, result)
            caller = sys._getframe(2).f_code
            is_for_turning = not ORIENTATION.isdisjoint((*caller.co_consts, *caller.co_names))
            self.reads_tags |= not is_for_turning and not caller.co_filename.startswith(library_folders())

        wrap(module, "open", opened)
        wrap(module.Image, "_new", derived)
        wrap(module.Image, "convert", converted)
        wrap(module.Image, "getexif", gave_exif)
        for name in ("split", "getchannel", "point"):
            wrap(module.Image, name, noting("is_reworked"))
        if jpeg := sys.modules.get("PIL.JpegImagePlugin"):
            wrap(jpeg.JpegImageFile, "_getexif", gave_exif)
        if image_file := sys.modules.get("PIL.ImageFile"):
            wrap(image_file.ImageFile, "_seek_check", noting("seeks"))


def tolerates_truncation() -> bool:
    return bool(getattr(sys.modules.get("PIL.ImageFile"), "LOAD_TRUNCATED_IMAGES", False))


def _replace_everywhere(stack: ExitStack, library: Any, name: str, watched: object, dataset: object) -> None:
    """`from cv2 import imread` and `loader=cv2.imread` hold the function under names of their own."""
    real, holders = getattr(library, name), [library, *_datasets_within(dataset)]
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        if module is sys.modules["__main__"] or file and not file.startswith(library_folders()):
            holders.append(module)
    for holder in holders:
        for own in [own for own, value in getattr(holder, "__dict__", {}).items() if value is real]:
            stack.enter_context(replaced(holder, own, watched))


def _datasets_within(dataset: object, depth: int = 0) -> Iterator[object]:
    yield dataset
    inner = dataset.datasets if isinstance(dataset, torch.utils.data.ConcatDataset) else []
    for value in [*inner, *getattr(dataset, "__dict__", {}).values()]:
        if isinstance(value, torch.utils.data.Dataset) and depth < 8:
            yield from _datasets_within(value, depth + 1)
