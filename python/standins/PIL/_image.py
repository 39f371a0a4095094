"""The class of Pillow's images."""

import functools
import io
import os
from collections.abc import Callable
from typing import Any, Self

from _inert import ignore
from _recorded import as_numbers, check, constants
from batchlens import bridge

ORIENTATION_TAG = constants("PIL")["tags"]["Orientation"]
EXTENSION = constants("PIL")["extensions"]


def _method(name: str) -> Callable[..., Any]:
    call = f"PIL.{name}"

    def method(image: Image, /, *args: Any, **kwargs: Any) -> Any:
        return bridge.call(call, image, *args, **kwargs)

    return method


@bridge.stands_for("pil")
class Image(bridge.Tracked):
    __module__ = "PIL.Image"
    format: str | None = None
    verify: Any = ignore
    close = __exit__ = verify

    copy, crop, reduce, resize, rotate = map(_method, ["copy", "crop", "reduce", "resize", "rotate"])
    convert, quantize, transpose = map(_method, ["convert", "quantize", "transpose"])
    split, getchannel, getpixel, getextrema = map(_method, ["split", "getchannel", "getpixel", "getextrema"])
    getbbox, getcolors, histogram = map(_method, ["getbbox", "getcolors", "histogram"])
    getdata = get_flattened_data = _method("getdata")

    def _header(self, name: str) -> Any:
        lost = self.__dict__.get("_lost")
        return getattr(self._info, name) if lost is None else lost

    @property
    def mode(self) -> Any:
        return self._header("mode")

    @property
    def size(self) -> Any:
        return self._header("size")

    @property
    def width(self) -> Any:
        return self.size[0]

    @property
    def height(self) -> Any:
        return self.size[1]

    @functools.cached_property
    def info(self) -> dict[str, Any]:
        return {"transparency": bridge.number()} if self._info.has_transparency else {}

    @property
    def has_transparency_data(self) -> bool:
        return self.mode in ("LA", "PA", "RGBA") or self._info.has_transparency

    def getbands(self) -> Any:
        return bridge.call("PIL.getbands", bridge.call("PIL.new", self.mode, (1, 1), 0))

    @property
    def palette(self) -> Any:
        return bridge.unknown("the palette of an image") if self.mode in ("P", "PA") else None

    def getpalette(self, rawmode: str | None = "RGB") -> Any:
        return self.palette

    def getexif(self) -> dict[int, int]:
        """Of all the tags, we know only the orientation."""
        return {} if self._info.orientation == 1 else {ORIENTATION_TAG: self._info.orientation}

    def load(self) -> _Pixels:
        self._lost  # noqa: B018 - reading it loads a lazily opened file
        return _Pixels(self)

    def show(self, title: str | None = None) -> None:
        self.load()

    def tell(self) -> int:
        return 0

    def __enter__(self) -> Self:
        return self

    def __repr__(self) -> str:
        cls = type(self)
        return (
            f"<{cls.__module__}.{cls.__name__} image mode={self.mode} size={self.width}x{self.height} at 0x0>"
        )

    def _change(self, name: str, *args: Any, **kwargs: Any) -> None:
        bridge.update(self, bridge.call(f"PIL.{name}", self, *args, **kwargs))

    def thumbnail(self, *args: Any, **kwargs: Any) -> None:
        self._change("thumbnail", *args, **kwargs)

    def paste(self, im: Any, box: Any = None, mask: Any = None) -> None:
        self._change("paste", im, box, mask)

    def putalpha(self, alpha: Any) -> None:
        self._change("putalpha", as_numbers(alpha))

    def putpalette(self, data: Any, rawmode: str = "RGB") -> None:
        check("PIL.putpalette", (self, data, rawmode), {}, reads=True)
        self._change("putpalette")

    def putpixel(self, xy: Any, value: Any) -> None:
        if any(
            type(at) is int and not -side <= at < side for at, side in zip(xy, self._info.size, strict=False)
        ):
            raise IndexError("image index out of range")
        self._change("draw", [value])

    def putdata(self, data: Any, *args: Any, **kwargs: Any) -> None:
        check("PIL.putdata", (self, [0], *args), kwargs)
        self._change("repaint")

    def alpha_composite(self, im: Image, dest: Any = (0, 0), source: Any = (0, 0)) -> None:
        self._change("alpha_composite", im.crop((0, 0, *self.size)))

    def transform(self, size: Any, method: Any, data: Any = None, *args: Any, **kwargs: Any) -> Any:
        # Where the pixels go never changes the result's size, so the coefficients may be unknown.
        return bridge.call("PIL.transform", self, size, method, as_numbers(data), *args, **kwargs)

    def point(self, lut: Any, mode: str | None = None) -> Any:
        if not callable(lut) or isinstance(lut, bridge.Unknown):
            return bridge.call("PIL.point", self, lut, mode)
        if self.mode in ("I", "I;16", "F"):
            lut(_Linear())
            return bridge.call("PIL.repaint", self)
        return bridge.call(
            "PIL.point", self, [lut(level) for level in range(256)] * len(self.getbands()), mode
        )

    def filter(self, filter: Any) -> Any:
        filter = filter() if isinstance(filter, type) else filter
        if isinstance(filter, bridge.Unknown):
            return filter(self)
        check(f"PIL.ImageFilter.{type(filter).__name__}", *filter._settings, reads=filter.family == "kernel")
        return bridge.call("PIL.filtered", self, filter.family)

    def save(self, fp: Any, format: str | None = None, **params: Any) -> None:
        if format is None and not isinstance(fp, bridge.Unknown):
            name = fp if isinstance(fp, str | os.PathLike) else getattr(fp, "name", "")
            extension = os.path.splitext(name)[1].lower()
            if extension not in EXTENSION:
                raise ValueError(f"unknown file extension: {extension}")
            format = EXTENSION[extension]
        format = (format or "").upper()
        if format and format not in constants("PIL")["saved"]:
            raise bridge.blame(KeyError(format), [], "BadArgument")
        if format == "JPEG":
            check("PIL.save", (self,), params, reads=True)
        reopened = bridge.call("PIL.reopened", self, format)
        bridge.write_placeholder(fp)
        if isinstance(fp, io.BytesIO) and format in ("JPEG", "PNG"):
            # A trip through a stream is how scripts add the artefacts of compression.
            vars(fp)["_picture"] = reopened


class _Pixels:
    """What `load` returns."""

    def __init__(self, image: Image) -> None:
        self._image = image

    def __getitem__(self, xy: Any) -> Any:
        return self._image.getpixel(xy)

    def __setitem__(self, xy: Any, value: Any) -> None:
        self._image.putpixel(xy, value)


class _Linear:
    """What `point` hands to a function in the wide modes: it can be scaled and shifted, but not compared."""

    def _same(self, other: object = 0) -> Any:
        return NotImplemented if isinstance(other, str | tuple | None) else self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __neg__ = _same


_Linear.__name__ = "ImagePointTransform"
