"""`torchvision.transforms.functional`."""

from batchlens import bridge
from PIL import Image

from ._modelled import functionals
from ._modes import InterpolationMode as InterpolationMode

_FUNCTIONS = functionals("v1")
globals().update(_FUNCTIONS)


def _is_pil_image(img: object) -> bool:
    return isinstance(img, Image.Image)


__getattr__ = bridge.fallback(
    __name__,
    removed={
        "scale": (_FUNCTIONS["resize"], "torchvision 0.12"),
        "_get_image_size": (_FUNCTIONS["get_image_size"], "torchvision 0.11"),
        "_get_image_num_channels": (_FUNCTIONS["get_image_num_channels"], "torchvision 0.11"),
    },
    original=True,
)
