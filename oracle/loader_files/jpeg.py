import struct
from collections.abc import Iterator

from .pictures import File, animate, encode, exif, patch, picture

START, END = b"\xff\xd8", b"\xff\xd9"


def segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def without(data: bytes, marker: int) -> bytes:
    while (at := data.find(bytes([0xFF, marker]))) >= 0:
        data = data[:at] + data[at + 2 + int.from_bytes(data[at + 2 : at + 4], "big") :]
    return data


def lossless(bits: int, components: int, application: bytes = b"", marker: int = 0xC3) -> bytes:
    """A flat 8x4 picture, in which every difference is the one-bit code for zero."""
    ids = range(1, components + 1)
    frame = struct.pack(">BHHB", bits, 4, 8, components) + b"".join(bytes([n, 0x11, 0]) for n in ids)
    scan = bytes([components]) + b"".join(bytes([n, 0]) for n in ids) + b"\1\0\0"
    header = segment(marker, frame) + segment(0xC4, b"\0\1" + bytes(16)) + segment(0xDA, scan)
    return START + application + header + bytes(4 * components) + END


def files() -> Iterator[File]:
    for mode in ("L", "RGB", "CMYK"):
        yield f"{mode}.jpg", encode(picture(mode, 40, 24), "JPEG", optimize=True)
        yield f"{mode}-progressive.jpg", encode(picture(mode, 40, 24), "JPEG", progressive=True)
    yield "restarts.jpg", encode(picture("RGB", 48, 32), "JPEG", optimize=True, restart_marker_blocks=1)
    yield "untransformed.jpg", encode(picture(), "JPEG", optimize=True, keep_rgb=True)
    for orientation in (0, 3, 6, 9):
        data = encode(picture(), "JPEG", optimize=True, exif=exif(orientation))
        yield f"orientation-{orientation}.jpg", data
    yield "two-pictures.jpg", animate("MPO", "RGB", 2, optimize=True)
    yield "standard-tables.jpg", without(encode(picture(), "JPEG"), 0xC4)
    yield "progressive-without-tables.jpg", without(encode(picture(), "JPEG", progressive=True), 0xC4)

    plain = encode(picture("RGB", 40, 24), "JPEG", optimize=True)
    frame, middle = plain.index(b"\xff\xc0"), len(plain) - 200
    for name, at, new in [
        ("arithmetic", 1, b"\xc9"),
        ("differential", 1, b"\xc5"),
        ("jpeg-ls", 1, b"\xf7"),
        ("12-bit", 4, b"\x0c"),
        ("no-height", 5, b"\0\0"),
        ("taller-than-its-data", 5, b"\1\0"),
        ("too-wide", 7, b"\xff\xfe"),
        ("no-sampling", 11, b"\0"),
        ("fractional-sampling", 11, b"\x31\0\2\x21"),
    ]:
        yield f"{name}.jpg", patch(plain, frame + at, new)
    for marker in (0x01, 0x7A, 0xC4, 0xD3, 0xD8, 0xD9, 0xE1, 0xFE):
        yield f"stray-{marker:02x}.jpg", patch(plain, middle, bytes([0xFF, marker]))
    yield "no-quantization.jpg", without(plain, 0xDB)
    yield "no-end.jpg", plain[:-2]
    yield "zeros-for-end.jpg", plain[:-2] + bytes(8)
    yield "cut-then-end.jpg", plain[:middle] + END
    yield "zeroed.jpg", patch(plain, middle, bytes(100))
    yield "trailing-bytes.jpg", plain + b"anything"

    jfif = segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0")
    for bits in (4, 8, 12, 16):
        yield f"lossless-{bits}.jpg", lossless(bits, 1)
    for components in (2, 3, 4):
        yield f"lossless-{components}-components.jpg", lossless(8, components)
    yield "lossless-ycbcr.jpg", lossless(8, 3, jfif)
    yield "lossless-arithmetic.jpg", lossless(8, 1, marker=0xCB)
    for extension in ("png", "tif", "gif", "webp", "JPG", "pbm", "txt"):
        yield f"jpeg-named.{extension}", plain
        yield f"12-bit-jpeg-named.{extension}", patch(plain, frame + 4, b"\x0c")
