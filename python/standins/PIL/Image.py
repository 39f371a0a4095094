"""`PIL.Image`. `open` reads the header alone, and the first use of the pixels loads them."""

import io
import os
from enum import IntEnum
from typing import Any

from _recorded import as_numbers, constants
from batchlens import bridge

from . import ImageFile, UnidentifiedImageError
from ._image import EXTENSION as EXTENSION
from ._image import Image as Image

for _name, _members in constants("PIL")["enums"].items():
    globals().update(_members, **{_name: IntEnum(_name, _members)})

_DEFAULT_MAX_PIXELS = 89_478_485
MAX_IMAGE_PIXELS: int | None = _DEFAULT_MAX_PIXELS
_FILTERS = globals()["Resampling"]


@bridge.raises("DecompressionBombError")
class DecompressionBombError(Exception):
    pass


class DecompressionBombWarning(RuntimeWarning):
    pass


def open(fp: Any, mode: str = "r", formats: Any = None) -> Any:
    if mode != "r":
        raise ValueError(f"bad mode {mode!r}")
    if isinstance(fp, bridge.Tracked):
        return fp.read
    if isinstance(fp, io.BytesIO) and "_picture" in vars(fp):
        return vars(fp)["_picture"].copy()
    source = bridge.source(fp)
    stream = None if isinstance(fp, str | os.PathLike) else fp
    try:
        image = bridge.load(source, "pil-open", truncated=ImageFile.LOAD_TRUNCATED_IMAGES)
    except UnidentifiedImageError as error:
        if stream is not None:
            error.args = (str(error).replace(f"'{source.path}'", repr(stream)),)
        raise error from None
    except DecompressionBombError as error:
        if MAX_IMAGE_PIXELS == _DEFAULT_MAX_PIXELS:
            raise error from None
        return bridge.unknown("an image beyond Pillow's usual limit of pixels")
    if isinstance(image, ImageFile.ImageFile):
        image._source, image._stream = source, stream
    return image


def new(mode: str, size: Any, color: Any = 0) -> Any:
    return bridge.call("PIL.new", mode, size, color)


def fromarray(obj: Any, mode: str | None = None) -> Any:
    return bridge.call("PIL.fromarray", obj, mode)


def frombytes(mode: str, size: Any, data: Any, *decoder: Any, **__: Any) -> Any:
    is_raw = isinstance(data, bytes) and not decoder and mode in ("L", "P", "RGB", "RGBA")
    if is_raw and len(data) < size[0] * size[1] * len(mode):
        return bridge.unchecked("an image from too few bytes")
    return bridge.call("PIL.repaint", new(mode, size))


frombuffer = frombytes


def merge(mode: str, bands: Any) -> Any:
    return bridge.call("PIL.merge", mode, bands)


def blend(im1: Image, im2: Image, alpha: float) -> Any:
    return bridge.call("PIL.blend", im1, im2, as_numbers(alpha))


def alpha_composite(im1: Image, im2: Image) -> Any:
    return bridge.call("PIL.alpha_composite", im1, im2)


def composite(image1: Image, image2: Image, mask: Image) -> Any:
    return bridge.call("PIL.paste", image2.copy(), image1, None, mask)


def eval(image: Image, *args: Any) -> Any:
    return image.point(args[0])


def registered_extensions() -> dict[str, str]:
    return EXTENSION


def init() -> bool:
    return True


preinit = init

__getattr__ = bridge.fallback(
    __name__,
    removed={
        "ANTIALIAS": (_FILTERS.LANCZOS, "Pillow 10.0"),
        "CUBIC": (_FILTERS.BICUBIC, "Pillow 10.0"),
        "LINEAR": (_FILTERS.BILINEAR, "Pillow 10.0"),
        "isImageType": (lambda value: isinstance(value, Image), "Pillow 12.0"),
    },
)
