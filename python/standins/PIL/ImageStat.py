"""`PIL.ImageStat`: a number for each band, whose value is not worked out."""

from typing import Any

from batchlens import bridge

_STATISTICS = ("count", "mean", "median", "rms", "stddev", "sum", "sum2", "var")


class Stat:
    def __init__(self, image_or_list: Any, mask: Any = None) -> None:
        image_or_list.load()
        bands = image_or_list.getbands()
        vars(self).update({name: [bridge.number() for _ in bands] for name in _STATISTICS})
