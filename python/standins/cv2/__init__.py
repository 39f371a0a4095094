"""Stands in for OpenCV."""

import functools
from collections.abc import Callable
from typing import Any

from _recorded import checked, constants
from _submodules import also_known_as
from batchlens import bridge

from ._drawing import DRAWING
from ._files import imdecode as imdecode
from ._files import imencode as imencode
from ._files import imread as imread
from ._files import imwrite as imwrite


@bridge.raises("cv2.error")
class error(Exception):
    pass


def _forwarded(name: str) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        result = bridge.call(f"cv2.{name}", *args, **kwargs)
        given = kwargs.get("dst", args[1] if name == "normalize" and len(args) > 1 else None)
        # OpenCV writes into `dst` only when it already has the result's form.
        if isinstance(given, bridge.Tracked) and (given.shape, given.dtype) == _form(result):
            return bridge.update(given, result)
        return result

    function.__name__ = function.__qualname__ = name
    return function


def _form(result: Any) -> object:
    return (result.shape, result.dtype) if isinstance(result, bridge.Tracked) else None


class CLAHE:
    apply = staticmethod(functools.partial(bridge.call, "cv2.CLAHE.apply"))


createCLAHE = checked("cv2.createCLAHE", lambda *_args, **_kwargs: CLAHE())


def setNumThreads(nthreads: int) -> None:
    if isinstance(nthreads, float | str):
        raise TypeError("Argument 'nthreads' is required to be an integer")


# The core's other calls serve the functions that are written out.
_NAMES = [name for name in bridge.call("cv2.functions") if name.isidentifier() and name != "draw"]
_FUNCTIONS = {name: _forwarded(name) for name in _NAMES if name not in globals()}
globals().update(constants("cv2") | _FUNCTIONS | DRAWING)

also_known_as(__name__, "cv2")
