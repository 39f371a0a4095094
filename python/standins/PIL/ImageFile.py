"""`PIL.ImageFile`: an image that was opened from a file, and a class for each format."""

import functools
from typing import Any

from _submodules import submodule
from batchlens import bridge

from ._image import Image

LOAD_TRUNCATED_IMAGES = False
MAXBLOCK = 65536
_STILL_FORMATS = ("BMP", "ICO", "JPEG", "PPM")


class ImageFile(Image):
    # Set by `Image.open`, until the pixels are loaded.
    _source: bridge.Source | None = None
    _stream: Any = None
    _is_closed = False

    @functools.cached_property
    def _lost(self) -> Any:  # type: ignore[override]
        """The bridge reads this before each use of the image, which is when Pillow would load it."""
        source = self._source
        if source is None:
            return None
        if self._is_closed:
            raise bridge.blame(AssertionError(), [], "Other")
        if getattr(self._stream, "closed", False):
            raise bridge.blame(ValueError("seek of closed file"), [], "Other")
        loaded = bridge.load(source, "pil", truncated=LOAD_TRUNCATED_IMAGES)
        bridge.update(self, loaded)
        return self.__dict__.get("_lost")

    @property
    def filename(self) -> str:
        return self._source.path if self._source and self._stream is None else ""

    def __getattr__(self, name: str) -> Any:
        if name not in ("n_frames", "is_animated"):
            return super().__getattr__(name)
        if self.format in _STILL_FORMATS:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        count = bridge.call("PIL.frames", self)
        return count if name == "n_frames" else count > 1

    def seek(self, frame: int) -> None:
        if frame != 0:
            bridge.update(self, bridge.unknown("a later frame of an image"))

    def verify(self) -> None:
        """Only the PNG plugin checks anything. None can load the image afterwards."""
        if self.format == "PNG" and self._source is not None:
            bridge.load(self._source, "pil")
        self._is_closed = True

    def close(self) -> None:
        self._is_closed = True

    def __exit__(self, *_: object) -> None:
        self._is_closed = self._is_closed or self._stream is None

    def _getexif(self) -> dict[int, int] | None:
        return self.getexif() or None


def _add_plugin(plugin: str) -> None:
    module, name = f"PIL.{plugin}ImagePlugin", f"{plugin}ImageFile"
    cls = type(name, (ImageFile,), {"format": plugin.upper(), "__module__": module})
    submodule(module, **{name: bridge.stands_for(f"{module}.{name}")(cls)})


for _plugin in ("Avif", "Bmp", "Gif", "Ico", "Jpeg", "Mpo", "Png", "Ppm", "Tiff", "WebP"):
    _add_plugin(_plugin)
