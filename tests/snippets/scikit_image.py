"""scikit-image, and the other readers that give arrays: imageio's and Matplotlib's."""

import os
import runpy

import imageio
import imageio.v3 as iio
import matplotlib.pyplot as plt
import numpy as np
import skimage
from skimage import color, io, transform, util

_on_each = runpy.run_path(os.path.join(os.path.dirname(__file__), "_inputs.py"))["on_each"]
_NAMES = {"np": np, "imageio": imageio, "iio": iio, "skimage": skimage, "plt": plt}
_NAMES |= {"color": color, "io": io, "transform": transform, "util": util}

_FILES = [
    "cat/deep.png",
    "cat/gray.png",
    "cat/palette.png",
    "cat/rgba.png",
    "dog/turned.jpg",
    "dog/notes.txt",
]
_FILES += ["dog/cut.png", "absent.png", "cat"]
_KINDS = {"gray": ((), "uint8"), "colour": ((3,), "uint8"), "alpha": ((4,), "uint8"), "deep": ((), "uint16")}
_KINDS |= {"float32": ((3,), "float32"), "bool": ((), "bool")}

READING = """
io.imread(PICTURES + x) ; io.imread(PICTURES + x, as_gray=True) ; iio.imread(PICTURES + x)
imageio.imread(PICTURES + x) ; imageio.v2.imread(PICTURES + x, pilmode="RGB")
iio.imread(PICTURES + x, mode="L", rotate=True) ; plt.imread(PICTURES + x)
"""

ON_IMAGES = """
skimage.img_as_float(x) ; util.img_as_float32(x) ; skimage.img_as_ubyte(x) ; util.img_as_uint(x)
color.rgb2gray(x) ; color.rgba2rgb(x) ; color.gray2rgb(x) ; color.rgb2lab(x) ; color.rgb2hsv(x)
util.random_noise(x, var=0.1) ; transform.resize(x, (9, 8)) ; transform.resize(x, (9, 8, 3), mode="constant")
transform.resize(x, (19, 8), order=0) ; transform.resize(x, (9, 18), preserve_range=True)
transform.resize(x, (70,)) ; transform.rescale(x, 1.5) ; transform.rescale(x, 2, channel_axis=-1)
transform.rotate(x, 30) ; transform.rotate(x, 50, resize=True, order=0)
"""

ON_A_MASK = """
skimage.img_as_float(x) ; skimage.img_as_ubyte(x / 255) ; skimage.img_as_ubyte(x * 1.0) ; color.gray2rgb(x)
transform.resize(x, (6, 8), order=0, preserve_range=True, anti_aliasing=False) ; transform.resize(x, (6, 8))
"""

SNIPPETS = _on_each({name: lambda name=name: name for name in _FILES}, READING, _NAMES)
for _label, (_channels, _dtype) in _KINDS.items():
    SNIPPETS |= _on_each({_label: lambda c=_channels, d=_dtype: np.ones((10, 12, *c), d)}, ON_IMAGES, _NAMES)
SNIPPETS |= _on_each({"mask": lambda: io.imread("snippets/pictures/dog/young/mask.png")}, ON_A_MASK, _NAMES)


def matplotlib_trusts_the_extension():
    return plt.imread("snippets/pictures/cat/rgb.jpg", format="png")
