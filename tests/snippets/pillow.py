import io

import numpy as np
import PIL
from PIL import Image, ImageDraw, ImageEnhance, ImageFile, ImageFilter, ImageOps

PICTURES = "snippets/pictures/"
MODES = ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "YCbCr", "HSV", "I", "F", "I;16"]


def _changed(image, method, *args):
    getattr(image, method)(*args)
    return image


def _mask():
    return Image.open(PICTURES + "dog/young/mask.png")


IN_EVERY_MODE = """
i.convert("RGB") ; i.convert("L") ; i.convert("P") ; i.convert("rgb") ; i.convert() ; i.getbands() ; i.split()
i.resize((5, 4), Image.BILINEAR) ; i.reduce(2) ; i.quantize(8) ; i.rotate(20, fillcolor=(1, 2, 3))
i.point(lambda v: v * 2) ; i.point(lambda v: 255 if v > 3 else 0) ; i.getchannel(1) ; i.getchannel("A")
i.filter(ImageFilter.GaussianBlur(radius=2)) ; i.filter(ImageFilter.SMOOTH) ; i.filter(ImageFilter.MedianFilter(3))
ImageOps.invert(i) ; ImageOps.autocontrast(i) ; ImageOps.equalize(i) ; ImageOps.solarize(i) ; ImageOps.posterize(i, 2)
ImageOps.expand(i, (1, 2), fill=0) ; ImageOps.expand(i, 2, fill=(9, 9, 9)) ; ImageOps.grayscale(i)
ImageEnhance.Color(i).enhance(2) ; ImageEnhance.Sharpness(i).enhance(2) ; ImageEnhance.Contrast(i).enhance(2)
i.save(io.BytesIO(), "JPEG") ; i.save(io.BytesIO(), format="png") ; _changed(i, "putalpha", 9)
_changed(i, "paste", Image.new("RGB", (3, 3)), (1, 1)) ; _changed(Image.new("RGB", i.size), "paste", i, i)
Image.blend(i, i, 0.5) ; Image.alpha_composite(i, i) ; Image.fromarray(np.array(i)) ; np.array(i).shape
"""

ON_ONE_IMAGE = """
i.resize((0, 4)) ; i.resize(7) ; i.resize((7.5, 4)) ; i.resize([7, 4]) ; i.resize((7, 4, 3)) ; i.resize(size=(3, 2))
i.resize((4, 4), resample=Image.Resampling.LANCZOS, box=(0, 0, 8, 8)) ; i.crop((1.5, 2.5, 7.5, 50)) ; i.crop()
i.crop((5, 0, 4, 4)) ; i.crop((0, 5, 4, 4)) ; i.rotate(90) ; i.rotate(90, expand=True) ; i.rotate(33, expand=1)
i.rotate(-200.5, Image.BICUBIC, True, center=(2, 9)) ; i.rotate(5, Image.LANCZOS) ; i.transpose(Image.ROTATE_90)
i.transpose(Image.Transpose.FLIP_LEFT_RIGHT) ; i.transpose((2, 0, 1)) ; i.transpose(9) ; i.shape ; i[0] ; i / 255
i.transform((5, 6), Image.AFFINE, (1, 0.3, 0, 0, 1, 0)) ; _changed(i, "thumbnail", (10, 10)) ; i.width ; i.format
_changed(i, "thumbnail", (99, 5)) ; _changed(i, "thumbnail", (99, 99)) ; ImageOps.fit(i, (7, 7)) ; i.copy().format
ImageOps.pad(i, (20, 20), color="white") ; ImageOps.contain(i, (10, 10)) ; ImageOps.cover(i, (10, 10))
ImageOps.scale(i, 0.3) ; ImageOps.crop(i, 3) ; ImageOps.mirror(i) ; ImageOps.expand(i, -30) ; i.getpixel((99, 0))
Image.merge("RGB", i.split()[::-1]) ; Image.merge("RGB", i.split()[:2]) ; _changed(i, "paste", i, (0, 0, 3, 3))
Image.blend(i, i.resize((3, 3)), 0.5) ; Image.composite(i, i, i.convert("L")) ; i.save("picture.xyz")
ImageOps.flip(np.array(i)) ; Image.open(i) ; Image.open(None) ; Image.new("RGB", (-1, 2)) ; Image.fromarray(None)
Image.fromarray(np.zeros((3, 4, 3))) ; Image.fromarray(np.zeros((3, 9, 9), np.uint8)) ; Image.fromarray(np.zeros((3, 4)))
Image.fromarray(np.zeros((3, 4, 1), np.uint8)) ; Image.fromarray(np.zeros((3, 4), np.int64)) ; i.info.get("transparency")
Image.fromarray(np.zeros((3, 4), np.uint8), "P") ; Image.fromarray(np.zeros((3, 4), np.uint8), mode="RGB")
"""

ON_A_MASK = """
i.getextrema() ; i.getbbox() ; i.getpixel((3, 2)) ; sorted(i.getcolors()) ; i.histogram()[:4] ; i.load()[1, 1]
np.array(i) ; np.array(i.resize((8, 2), Image.NEAREST)) ; np.array(i.resize((3, 5), Image.BILINEAR))
np.array(i.crop((-1, 1, 3, 4))) ; np.array(i.convert("RGB")) ; np.array(i.convert("1")) ; np.array(i.convert("I"))
np.array(i.point(lambda v: v > 0 and 255)) ; np.array(ImageOps.expand(i, 1, 7)) ; np.array(ImageOps.invert(i))
[np.array(i.transpose(method)) for method in range(7)] ; np.array(i.rotate(30, expand=True, fillcolor=9))
np.array(i.convert("RGBA").split()[3]) ; i.convert("RGB").getextrema() ; np.array(ImageOps.pad(i, (4, 5)))
"""


def _snippets(label, expressions, make):
    texts = [text.strip() for line in expressions.splitlines() for text in line.split(" ; ") if text]
    names = {"io": io, "np": np, "ImageEnhance": ImageEnhance, "ImageFilter": ImageFilter, **globals()}
    return {f"{label}: {text}": lambda text=text: eval(text, {**names, "i": make()}) for text in texts}


SNIPPETS = _snippets("file", ON_ONE_IMAGE, lambda: Image.open(PICTURES + "cat/rgb.jpg"))
SNIPPETS |= _snippets("mask", ON_A_MASK, _mask)
for _mode in MODES:
    SNIPPETS |= _snippets(_mode, IN_EVERY_MODE, lambda mode=_mode: Image.new(mode, (11, 9)))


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
    return image.getexif().get(274), ImageOps.exif_transpose(image), ImageOps.exif_transpose(image.convert("L"))


def drawing():
    image = Image.new("L", (20, 20), 0)
    ImageDraw.Draw(image).polygon([(1, 1), (9, 1), (5, 9)], outline=1, fill=1)
    return image


def classes():
    image = _mask()
    return isinstance(image, Image.Image), isinstance(image, PIL.PngImagePlugin.PngImageFile), type(image).__name__
