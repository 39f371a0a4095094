"""`PIL.ImageEnhance`."""

from typing import Any

from batchlens import bridge


class _Enhance:
    def __init__(self, image: Any) -> None:
        self.image = image

    def enhance(self, factor: float) -> Any:
        return bridge.call("PIL.enhance", self.image, self._kind)

    _kind = ""


class Brightness(_Enhance):
    _kind = "Brightness"


class Color(_Enhance):
    _kind = "Color"


class Contrast(_Enhance):
    _kind = "Contrast"


class Sharpness(_Enhance):
    _kind = "Sharpness"
