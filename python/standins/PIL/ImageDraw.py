"""`PIL.ImageDraw`. Drawing adds its colours to those that the image may hold."""

from typing import Any

from _recorded import checked
from batchlens import bridge
from batchlens.modelled import PartlyModelled


class ImageDraw(PartlyModelled):
    def __init__(self, im: Any, mode: str | None = None) -> None:
        bridge.call("PIL.drawable", im)
        self._image, self.mode = im, mode or im.mode

    def _paint(self, *colours: Any) -> None:
        given = [colour for colour in colours if colour is not None]
        is_known = given and not any(isinstance(colour, bridge.Unknown) for colour in given)
        bridge.update(self._image, bridge.call("PIL.draw", self._image, given if is_known else None))

    def polygon(self, xy: Any, fill: Any = None, outline: Any = None, width: int = 1) -> None:
        if isinstance(xy, list | tuple) and len(xy) < 2:
            raise TypeError("coordinate list must contain … 2 coordinates")
        self._paint(fill, outline)

    rectangle = ellipse = polygon

    def line(self, xy: Any, fill: Any = None, width: int = 0, joint: str | None = None) -> None:
        self._paint(fill)

    point = line

    def text(self, *_: Any, fill: Any = None, outline: Any = None, **__: Any) -> None:
        self._paint(fill, outline)
        self._paint()

    arc = bitmap = chord = circle = multiline_text = pieslice = regular_polygon = rounded_rectangle = text


for _name in [name for name in vars(ImageDraw) if name[0] != "_"]:
    setattr(ImageDraw, _name, checked(f"PIL.ImageDraw.{_name}", vars(ImageDraw)[_name], reads=True))

Draw = ImageDraw
