"""Stands in for scikit-image."""

from typing import Any

from _pictures import functions
from _submodules import submodule
from batchlens import bridge


def _rescale(*args: Any, **kwargs: Any) -> Any:
    if "multichannel" in kwargs:
        bridge.removed_keyword("rescale", "multichannel", "scikit-image 0.20", "channel_axis")
        kwargs["channel_axis"] = -1 if kwargs.pop("multichannel") else None
    return bridge.call("skimage.transform.rescale", *args, **kwargs)


submodule("skimage.transform", **functions("skimage.transform") | {"rescale": _rescale})
submodule("skimage.color", **functions("skimage.color"))
submodule("skimage.util", **functions("skimage.util"))
globals().update(
    {name: each for name, each in functions("skimage.util").items() if name.startswith("img_as_")}
)
