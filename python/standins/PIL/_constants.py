"""The enums of `PIL.Image`."""

from enum import IntEnum


class Resampling(IntEnum):
    NEAREST = 0
    LANCZOS = 1
    BILINEAR = 2
    BICUBIC = 3
    BOX = 4
    HAMMING = 5


class Transpose(IntEnum):
    FLIP_LEFT_RIGHT = 0
    FLIP_TOP_BOTTOM = 1
    ROTATE_90 = 2
    ROTATE_180 = 3
    ROTATE_270 = 4
    TRANSPOSE = 5
    TRANSVERSE = 6


class Transform(IntEnum):
    AFFINE = 0
    EXTENT = 1
    PERSPECTIVE = 2
    QUAD = 3
    MESH = 4


class Dither(IntEnum):
    NONE = 0
    ORDERED = 1
    RASTERIZE = 2
    FLOYDSTEINBERG = 3


class Palette(IntEnum):
    WEB = 0
    ADAPTIVE = 1


# Each member is also a plain number in the module.
NUMBERS = {
    member.name: member.value
    for enum in (Resampling, Transpose, Transform, Dither, Palette)
    for member in enum
}

ORIENTATION_TAG = 274

_SAVED = """
    AVIF BLP BMP BUFR DDS DIB EPS GIF GRIB HDF5 ICNS ICO IM JPEG JPEG2000 MPO MSP PALM PCX PDF PNG PPM QOI SGI
    SPIDER TGA TIFF WEBP WMF XBM
"""
SAVED_FORMATS = frozenset(_SAVED.split())
FORMATS_BY_EXTENSION = {
    f".{extension}": name
    for name, extensions in {
        "BMP": "bmp",
        "GIF": "gif",
        "ICO": "ico",
        "JPEG": "jfif jpe jpg jpeg",
        "JPEG2000": "jp2 j2k",
        "AVIF": "avif",
        "PDF": "pdf",
        "PNG": "png apng",
        "PPM": "pbm pgm ppm pnm pfm",
        "TGA": "tga",
        "TIFF": "tif tiff",
        "WEBP": "webp",
    }.items()
    for extension in extensions.split()
}
