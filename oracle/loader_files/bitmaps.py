"""BMP and the Netpbm formats."""

import struct
from collections.abc import Iterator

from .pictures import File, encode, noise, picture

RLE8, RLE4, BITFIELDS = 1, 2, 3
COLOURS = noise(16, 4).tobytes()


def bmp(
    bits: int,
    compression: int = 0,
    *,
    header: int = 40,
    masks: tuple[int, ...] = (),
    palette: bytes = b"",
    data: bytes = b"",
    height: int = 2,
) -> bytes:
    width = 5
    if header == 12:
        info = struct.pack("<IHHHH", header, width, height, 1, bits)
    else:
        fields = (header, width, height, 1, bits, compression, 0, 0, 0, len(palette) // 4, 0, *masks)
        info = struct.pack(f"<IiiHH{6 + len(masks)}I", *fields).ljust(header, b"\0")
    data = data or (noise((width * bits + 31) // 32 * 4 * abs(height)) & (15 if bits == 8 else 255)).tobytes()
    offset = 14 + len(info) + len(palette)
    return struct.pack("<2s3I", b"BM", offset + len(data), 0, offset) + info + palette + data


def bmp_files() -> Iterator[File]:
    for mode in ("1", "L", "P", "RGB", "RGBA"):
        yield f"{mode}.bmp", encode(picture(mode), "BMP")
    for bits in (1, 2, 4, 8, 16, 24, 32, 64):
        yield f"{bits}-bit.bmp", bmp(bits, palette=COLOURS[: 4 << bits] if bits <= 8 else b"")
    for header in (12, 52, 56, 64, 66, 108, 124):
        yield f"header-{header}.bmp", bmp(24, header=header)
    yield "core-palette.bmp", bmp(4, header=12, palette=COLOURS[:48])
    yield "top-down.bmp", bmp(24, height=-2)
    yield "gray-4-bit.bmp", bmp(4, palette=b"".join(bytes([n] * 4) for n in range(16)))
    yield "large-palette.bmp", bmp(8, palette=COLOURS * 20)
    yield "embedded-jpeg.bmp", bmp(24, 4)
    for name, bits, masks in [
        ("565", 16, (0xF800, 0x7E0, 0x1F)),
        ("444", 16, (0xF00, 0xF0, 0xF)),
        ("bgrx", 32, (0xFF0000, 0xFF00, 0xFF)),
        ("bgra", 32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)),
        ("101010", 32, (0x3FF00000, 0xFFC00, 0x3FF)),
    ]:
        for header in (40, 108):
            yield f"masks-{name}-header-{header}.bmp", bmp(bits, BITFIELDS, header=header, masks=masks)
    for name, codes in [
        ("runs", b"\5\1\0\0\5\2\0\1"),
        ("literal", b"\0\4\1\2\3\4\1\1\0\0\5\2\0\0\0\1"),
        ("skip", b"\2\1\0\2\1\1\2\2\0\1"),
        ("early-end", b"\5\1\0\1"),
        ("overlong", b"\x09\1\0\0\5\2\0\1"),
        ("no-end", b"\5\1\0\0\5\2"),
    ]:
        yield f"rle8-{name}.bmp", bmp(8, RLE8, palette=COLOURS, data=codes)
        yield f"rle4-{name}.bmp", bmp(4, RLE4, palette=COLOURS, data=codes)


def pam(depth: int, kind: str, most: int = 255) -> bytes:
    header = f"P7\nWIDTH 5\nHEIGHT 2\nDEPTH {depth}\nMAXVAL {most}\nTUPLTYPE {kind}\nENDHDR\n"
    return header.encode() + bytes(10 * depth * (2 if most > 255 else 1))


def files() -> Iterator[File]:
    yield from bmp_files()
    for mode, extension in [("1", "pbm"), ("L", "pgm"), ("I", "pgm"), ("RGB", "ppm"), ("F", "pfm")]:
        for suffix in (extension, "pnm"):
            yield f"{mode}.{suffix}", encode(picture(mode, 5, 2), "PPM")
    yield "plain.pbm", b"P1\n# a comment\n5 2\n01010\n1 1 0 0 1\n"
    yield "plain.pgm", b"P2 5 2 15 0 1 2 3 4 5 6 7 8 15\n"
    yield "plain-unterminated.pgm", b"P2 5 2 15 0 1 2 3 4 5 6 7 8 15"
    yield "plain-over-maximum.pgm", b"P2 5 2 15 0 1 2 3 4 5 6 7 8 99\n"
    yield "plain.ppm", b"P3 1 2 1000 0 1 2 3 4 1000\n"
    yield "maximum-100.pgm", b"P5 5 2 100\n" + bytes(range(10))
    yield "maximum-0.pgm", b"P5 5 2 0\n" + bytes(10)
    yield "bad-width.pgm", b"P5 five 2 255\n" + bytes(10)
    yield "16-bit.ppm", b"P6 5 2 65535\n" + noise(60).tobytes()
    yield "colour.pfm", b"PF\n5 2\n-1.0\n" + bytes(120)
    for depth, kind in enumerate(("GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"), 1):
        yield f"{kind}.pam", pam(depth, kind)
    yield "16-bit.pam", pam(3, "RGB", 65535)
