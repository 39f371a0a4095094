"""Reading and writing. OpenCV gives None or False where other libraries raise."""

import os
from typing import Any

from _pictures import orientation
from _recorded import check
from batchlens import bridge


def _load(source: bridge.Source, flags: Any) -> Any:
    plan = bridge.call("cv2.imread.plan", flags)
    if isinstance(plan, bridge.Unknown):
        return plan
    loader, is_unfinished = plan
    image = bridge.load(source, loader)
    if is_unfinished and isinstance(image, bridge.Tracked):
        return bridge.call("cv2.imread.finish", image, flags, orientation(source), source.format)
    return image


def imread(filename: Any, flags: Any = 1) -> Any:
    if isinstance(filename, bridge.Unknown):
        return filename
    if not isinstance(filename, str | bytes | os.PathLike):
        return None if filename is None else bridge.unknown(f"cv2.imread of a {type(filename).__name__}")
    try:
        source = bridge.source(os.fsdecode(filename))
    except OSError:
        return None
    return _load(source, flags)


def imdecode(buf: Any, flags: Any) -> Any:
    checked = bridge.call("cv2.imdecode", buf)
    if isinstance(checked, bridge.Unknown):
        return checked
    if (encoded := vars(buf).get("_encodes")) is not None:
        return encoded if flags == -1 else bridge.call("cv2.imread.finish", encoded, flags, 1, None)
    return _load(bridge.source(buf), flags)


def imencode(ext: str, img: Any, params: Any = None) -> Any:
    check("cv2.imencode", (ext, img, params), {}, reads=True)
    answer = bridge.call("cv2.imencode", img=img, ext=ext)
    if isinstance(answer, bridge.Unknown):
        return answer
    buffer, buffer._encodes = answer
    return True, buffer


def imwrite(filename: Any, img: Any, params: Any = None) -> Any:
    if isinstance(filename, bridge.Unknown):
        return True
    bridge.call("cv2.imwrite", img, os.path.splitext(filename)[1])
    try:
        bridge.write_placeholder(filename)
    except OSError:
        return False
    return True
