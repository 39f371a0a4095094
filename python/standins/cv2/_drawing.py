"""OpenCV's drawing. Where a figure lies never changes a shape, so its coordinates may be unknown."""

from collections.abc import Callable
from typing import Any

from _recorded import check, constants
from batchlens import bridge

_PARAMETERS = {
    "line": "img pt1 pt2 color thickness lineType",
    "arrowedLine": "img pt1 pt2 color thickness line_type",
    "rectangle": "img pt1 pt2 color thickness lineType",
    "circle": "img center radius color thickness lineType",
    "ellipse": "img center axes angle startAngle endAngle color thickness lineType",
    "polylines": "img pts isClosed color thickness lineType",
    "fillPoly": "img pts color lineType",
    "fillConvexPoly": "img points color lineType",
    "drawContours": "image contours contourIdx color thickness lineType",
    "putText": "img text org fontFace fontScale color thickness lineType",
}


def _known(value: Any) -> Any:
    parts = value if isinstance(value, list | tuple) else [value]
    return None if any(isinstance(part, bridge.Unknown) for part in parts) else value


def _drawing(name: str, parameters: list[str]) -> Callable[..., Any]:
    def draw(*args: Any, **kwargs: Any) -> Any:
        if name == "rectangle" and len(args) > 1 and isinstance(args[1], list | tuple) and len(args[1]) == 4:
            args = (args[0], args[1][:2], args[1][2:], *args[2:])
        check(f"cv2.{name}", args, kwargs)
        given = dict(zip(parameters, args, strict=False)) | kwargs
        image = given[parameters[0]]
        is_smooth = name == "putText" or _known(given.get("lineType")) == constants("cv2")["LINE_AA"]
        polygons = _known(given.get("pts", given.get("points", given.get("contours"))))
        drawn = bridge.call("cv2.draw", image, name, _known(given.get("color")), is_smooth, polygons)
        return image._become(drawn) if isinstance(image, bridge.Tracked) else drawn

    return draw


DRAWING = {name: _drawing(name, parameters.split()) for name, parameters in _PARAMETERS.items()}
