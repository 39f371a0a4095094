import copy
import io
import os
import pathlib
import runpy

import numpy as np
import PIL
from PIL import (
    ExifTags,
    Image,
    ImageChops,
    ImageDraw,
    ImageEnhance,
    ImageFile,
    ImageFilter,
    ImageOps,
    ImageSequence,
    ImageStat,
)

_on_each = runpy.run_path(os.path.join(os.path.dirname(__file__), "_inputs.py"))["on_each"]
PICTURES = "snippets/pictures/"
MODES = ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "YCbCr", "HSV", "I", "F", "I;16"]


def _changed(image, method, *args):
    getattr(image, method)(*args)
    return image


def _mask():
    return Image.open(PICTURES + "dog/young/mask.png")


IN_EVERY_MODE = """
x.convert("RGB") ; x.convert("L") ; x.convert("P") ; x.convert("rgb") ; x.convert() ; x.getbands() ; x.split()
x.resize((5, 4), Image.BILINEAR) ; x.reduce(2) ; x.quantize(8) ; x.rotate(20, fillcolor=(1, 2, 3))
x.point(lambda v: v * 2) ; x.point(lambda v: 255 if v > 3 else 0) ; x.getchannel(1) ; x.getchannel("A")
x.filter(ImageFilter.GaussianBlur(radius=2)) ; x.filter(ImageFilter.SMOOTH)
x.filter(ImageFilter.MedianFilter(3)) ; ImageOps.invert(x) ; ImageOps.autocontrast(x) ; ImageOps.equalize(x)
ImageOps.solarize(x) ; ImageOps.posterize(x, 2) ; ImageOps.expand(x, (1, 2), fill=0)
ImageOps.expand(x, 2, fill=(9, 9, 9)) ; ImageOps.grayscale(x) ; ImageEnhance.Color(x).enhance(2)
ImageEnhance.Sharpness(x).enhance(2) ; ImageEnhance.Contrast(x).enhance(2) ; x.save(io.BytesIO(), "JPEG")
x.save(io.BytesIO(), format="png") ; _changed(x, "putalpha", 9)
_changed(x, "paste", Image.new("RGB", (3, 3)), (1, 1)) ; _changed(Image.new("RGB", x.size), "paste", x, x)
Image.blend(x, x, 0.5) ; Image.alpha_composite(x, x) ; Image.fromarray(np.array(x)) ; np.array(x).shape
"""

ON_ONE_IMAGE = """
x.resize((0, 4)) ; x.resize(7) ; x.resize((7.5, 4)) ; x.resize([7, 4]) ; x.resize((7, 4, 3))
x.resize(size=(3, 2)) ; x.resize((4, 4), resample=Image.Resampling.LANCZOS, box=(0, 0, 8, 8))
x.crop((1.5, 2.5, 7.5, 50)) ; x.crop() ; x.crop((5, 0, 4, 4)) ; x.crop((0, 5, 4, 4)) ; x.rotate(90)
x.rotate(90, expand=True) ; x.rotate(33, expand=1) ; x.rotate(-200.5, Image.BICUBIC, True, center=(2, 9))
x.rotate(5, Image.LANCZOS) ; x.transpose(Image.ROTATE_90) ; x.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
x.transpose((2, 0, 1)) ; x.transpose(9) ; x.shape ; x[0] ; x / 255
x.transform((5, 6), Image.AFFINE, (1, 0.3, 0, 0, 1, 0)) ; _changed(x, "thumbnail", (10, 10)) ; x.width
x.format ; _changed(x, "thumbnail", (99, 5)) ; _changed(x, "thumbnail", (99, 99)) ; ImageOps.fit(x, (7, 7))
x.copy().format ; ImageOps.pad(x, (20, 20), color="white") ; ImageOps.contain(x, (10, 10))
ImageOps.cover(x, (10, 10)) ; ImageOps.scale(x, 0.3) ; ImageOps.crop(x, 3) ; ImageOps.mirror(x)
ImageOps.expand(x, -30) ; x.getpixel((99, 0)) ; Image.merge("RGB", x.split()[::-1])
Image.merge("RGB", x.split()[:2]) ; _changed(x, "paste", x, (0, 0, 3, 3))
Image.blend(x, x.resize((3, 3)), 0.5) ; Image.composite(x, x, x.convert("L")) ; x.save("picture.xyz")
ImageOps.grayscale(np.array(x)) ; Image.open(x) ; Image.open(None) ; Image.new("RGB", (-1, 2))
Image.fromarray(None) ; Image.fromarray(np.zeros((3, 4, 3))) ; Image.fromarray(np.zeros((3, 9, 9), np.uint8))
Image.fromarray(np.zeros((3, 4))) ; Image.fromarray(np.zeros((3, 4, 1), np.uint8))
Image.fromarray(np.zeros((3, 4), np.int64)) ; x.info.get("transparency")
Image.fromarray(np.zeros((3, 4), np.uint8), "P") ; Image.fromarray(np.zeros((3, 4), np.uint8), mode="RGB")
"""

ON_A_MASK = """
x.getextrema() ; x.getbbox() ; x.getpixel((3, 2)) ; sorted(x.getcolors()) ; x.histogram()[:4] ; x.load()[1, 1]
np.array(x) ; np.array(x.resize((8, 2), Image.NEAREST)) ; np.array(x.resize((3, 5), Image.BILINEAR))
np.array(x.crop((-1, 1, 3, 4))) ; np.array(x.convert("RGB")) ; np.array(x.convert("1"))
np.array(x.convert("I")) ; np.array(x.point(lambda v: v > 0 and 255)) ; np.array(ImageOps.expand(x, 1, 7))
np.array(ImageOps.invert(x)) ; [np.array(x.transpose(method)) for method in range(7)]
np.array(x.rotate(30, expand=True, fillcolor=9)) ; np.array(x.convert("RGBA").split()[3])
x.convert("RGB").getextrema() ; np.array(ImageOps.pad(x, (4, 5)))
"""


IN_PUBLISHED_CODE = """
x.convert("RGB").resize((9, 9), resample=PIL.Image.BICUBIC)
x.resize(tuple(side // 2 for side in x.size), Image.BOX) ; x.resize((np.int64(9), np.int32(9)))
x.resize(np.array([9, 8])) ; x.resize((x.width / 2, 9)) ; x.crop(np.array([0, 0, 9, 9]))
x.crop((0, 0, x.width / 2, x.height)) ; x.size[::-1] ; min(*x.size) ; len(x.split()) ; x.mode == "RGB"
x == x.copy() ; len(x) ; x.getexif().get(0x0112, 1) ; dict(x.getexif().items()).get(274)
x.info.get("icc_profile") ; x.is_animated ; x.n_frames ; x.draft("RGB", x.size) and None ; x.format.lower()
x.getpalette() is None ; x.palette is None ; bool(x) ; ImageChops.difference(x, x)
ImageChops.offset(x, 3, 0) ; ImageChops.invert(x) ; ImageChops.multiply(x, x.resize((9, 8)))
len(ImageStat.Stat(x).mean) ; [frame.size for frame in ImageSequence.Iterator(x)] ; copy.deepcopy(x)
x.getbands() ; Image.new(x.mode, (20, 20), (124, 116, 104)) ; Image.new("RGB", x.size, "gray")
Image.new("RGB", [9, 9], color=None)
Image.alpha_composite(Image.new("RGBA", x.size, "WHITE"), x.convert("RGBA")).convert("RGB")
x.convert("YCbCr").split()[0] ; Image.fromarray(np.uint8(x)) ; Image.fromarray(np.array(x)[::-1, ::-1])
Image.fromarray(np.array(x) / 255) ; x.astype("uint8") ; np.asarray(x, dtype=np.float32).transpose(2, 0, 1)
np.array(x.getdata()).shape ; x.transpose(2, 0, 1) ; x.reshape(-1)
x.transform(x.size, Image.AFFINE, (1, 0, 2, 0, 1, 0), resample=Image.BILINEAR, fillcolor=(128, 128, 128))
x.rotate(-15.0) ; ImageOps.expand(x, border=(0, 0, 3, 4), fill=255) ; ImageOps.exif_transpose(x).format
x.filter(ImageFilter.GaussianBlur) ; ImageOps.fit(x, (9, 9), Image.LANCZOS, centering=(0.5, 0.5))
ImageEnhance.Brightness(x).enhance(1 + np.float64(0.5))
Image.open(io.BytesIO(pathlib.Path(x.filename).read_bytes())) ; Image.open(pathlib.Path(x.filename))
reopened(x) ; [tag for tag, name in ExifTags.TAGS.items() if name == "Orientation"]
PIL.__version__.split(".")[0] ; x.convert("L", dither=0)
"""


def _reopened(image):
    stream = io.BytesIO()
    image.convert("RGB").save(stream, "JPEG", quality=50)
    stream.seek(0)
    return Image.open(stream).convert("RGB")


_NAMES = {"io": io, "np": np, "PIL": PIL, "copy": copy, "pathlib": pathlib}
_NAMES |= {"_changed": _changed, "reopened": _reopened}
_NAMES |= {
    module.__name__.removeprefix("PIL."): module for module in (ExifTags, Image, ImageChops, ImageEnhance)
}
_NAMES |= {
    module.__name__.removeprefix("PIL."): module
    for module in (ImageFilter, ImageOps, ImageSequence, ImageStat)
}
_FILES = ["cat/rgb.jpg", "cat/palette.png", "cat/rgba.png"]

SNIPPETS = _on_each({"file": lambda: Image.open(PICTURES + "cat/rgb.jpg")}, ON_ONE_IMAGE, _NAMES)
SNIPPETS |= _on_each({"mask": _mask}, ON_A_MASK, _NAMES)
SNIPPETS |= _on_each(
    {mode: lambda mode=mode: Image.new(mode, (11, 9)) for mode in MODES}, IN_EVERY_MODE, _NAMES
)
SNIPPETS |= _on_each(
    {name: lambda name=name: Image.open(PICTURES + name) for name in _FILES}, IN_PUBLISHED_CODE, _NAMES
)


def opening_is_lazy():
    return Image.open(PICTURES + "dog/cut.png").size


def a_cut_file_fails_when_used():
    return Image.open(PICTURES + "dog/cut.png").convert("RGB")


def a_cut_file_fails_as_an_array():
    return np.asarray(Image.open(PICTURES + "dog/cut.png"))


def a_cut_file_loads_when_allowed():
    image = Image.open(PICTURES + "dog/cut.png")
    ImageFile.LOAD_TRUNCATED_IMAGES = True
    try:
        return image.convert("RGB")
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = False


def verify_finds_a_cut_png():
    try:
        Image.open(PICTURES + "dog/cut.png").verify()
    except OSError:
        return "refused"


def a_verified_image_cannot_load():
    image = _mask()
    image.verify()
    return image.convert("L")


def a_closed_image_cannot_load():
    with _mask() as image:
        pass
    return image.convert("L")


def a_loaded_image_outlives_its_file():
    with _mask() as image:
        image.load()
    return image.convert("L")


def a_closed_stream_cannot_load():
    with open(PICTURES + "cat/rgb.jpg", "rb") as file:
        image = Image.open(file)
    return image.convert("L")


def text_by_path():
    return Image.open(PICTURES + "dog/notes.txt")


def text_by_stream():
    with open(PICTURES + "dog/notes.txt", "rb") as file:
        return Image.open(file)


def text_by_bytes():
    return Image.open(io.BytesIO(b"not a picture"))


def missing_file():
    return Image.open(PICTURES + "absent.png")


def orientation():
    image = Image.open(PICTURES + "dog/turned.jpg")
    return (
        image.getexif().get(274),
        ImageOps.exif_transpose(image),
        ImageOps.exif_transpose(image.convert("L")),
    )


def drawing():
    image = Image.new("L", (20, 20), 0)
    ImageDraw.Draw(image).polygon([(1, 1), (9, 1), (5, 9)], outline=1, fill=1)
    return image


def classes():
    image = _mask()
    return (
        isinstance(image, Image.Image),
        isinstance(image, PIL.PngImagePlugin.PngImageFile),
        type(image).__name__,
    )
