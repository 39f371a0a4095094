import io
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
import tifffile

from .pictures import HEIGHT, WIDTH, File, animate, encode, noise, picture

MIN_IS_WHITE, GRAY, RGB, PALETTE, MASK, CMYK, YCBCR, _, LAB = range(9)
UNSIGNED, SIGNED, FLOAT = 1, 2, 3


def tiff(
    photometric: int,
    bits: int,
    samples: int = 1,
    number_format: int = UNSIGNED,
    *,
    planar: bool = False,
    order: str = "<",
    tags: dict[int, list[int]] | None = None,
) -> bytes:
    """An uncompressed 5x2 file with any tags; one whose list is empty is left out."""
    planes = samples if planar else 1
    strip = (5 * bits * samples // planes + 7) // 8 * 2
    fields = {
        256: [5],
        257: [2],
        258: [bits] * samples,
        259: [1],
        262: [photometric],
        273: [8 + strip * plane for plane in range(planes)],
        277: [samples],
        279: [strip] * planes,
        284: [2 if planar else 1],
        320: [n * 997 % 65536 for n in range(3 << bits)] if photometric == PALETTE else [],
        339: [number_format] * samples,
        530: [1, 1] if photometric == YCBCR else [],
    } | (tags or {})
    body = (noise(strip * planes) & (0x3F if number_format == FLOAT else 0xFF)).tobytes()
    entries = []
    for tag, values in sorted(item for item in fields.items() if item[1]):
        packed = struct.pack(f"{order}{len(values)}H", *values)
        if len(packed) > 4:
            packed, body = struct.pack(f"{order}I", 8 + len(body)), body + packed
        entries.append(struct.pack(f"{order}HHI4s", tag, 3, len(values), packed))
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(body))
    return start + body + struct.pack(f"{order}H", len(entries)) + b"".join(entries) + bytes(4)


def written(*shape: int, **options: Any) -> bytes:
    stream = io.BytesIO()
    tifffile.imwrite(stream, noise(*shape).astype(options.pop("dtype", np.uint8)), **options)
    return stream.getvalue()


def pixel_types() -> Iterator[File]:
    kinds = {"white": (MIN_IS_WHITE, 1), "gray": (GRAY, 1), "rgb": (RGB, 3), "cmyk": (CMYK, 4)}
    numbers = [(UNSIGNED, bits) for bits in (1, 2, 4, 8, 12, 16, 24, 32, 64)]
    numbers += [(SIGNED, 8), (SIGNED, 16), (SIGNED, 32), (FLOAT, 16), (FLOAT, 32), (FLOAT, 64)]
    for name, (photometric, samples) in kinds.items():
        for number_format, bits in numbers:
            yield (
                f"{name}-format-{number_format}-{bits}-bit.tif",
                tiff(photometric, bits, samples, number_format),
            )
    for bits in (1, 2, 4, 8):
        yield f"palette-{bits}-bit.tif", tiff(PALETTE, bits)
    for bits in (8, 16, 32):
        for planar in (False, True):
            layout = f"{bits}-bit-{'planar' if planar else 'chunky'}"
            for photometric, samples in [(GRAY, 3), (RGB, 3), (RGB, 4), (CMYK, 4), (YCBCR, 3), (LAB, 3)]:
                yield (
                    f"kind-{photometric}x{samples}-{layout}.tif",
                    tiff(photometric, bits, samples, planar=planar),
                )
            for photometric, samples in [(GRAY, 2), (RGB, 4), (CMYK, 5)]:
                for extra in (0, 1, 2):
                    data = tiff(photometric, bits, samples, planar=planar, tags={338: [extra]})
                    yield f"kind-{photometric}-extra-{extra}-{layout}.tif", data
        yield f"big-endian-{bits}-bit.tif", tiff(GRAY, bits, order=">")


def files() -> Iterator[File]:
    yield from pixel_types()
    for compression in ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg", "lzma", "zstd"):
        yield f"{compression}.tif", encode(picture(), "TIFF", compression=compression)
    for compression in ("tiff_ccitt", "group3", "group4"):
        yield f"{compression}.tif", encode(picture("1"), "TIFF", compression=compression)
    for mode in ("P", "LA", "I;16", "F", "YCbCr"):
        yield f"{mode}-lzw.tif", encode(picture(mode), "TIFF", compression="tiff_lzw")
    for orientation in (3, 6):
        yield f"orientation-{orientation}.tif", tiff(RGB, 8, 3, tags={274: [orientation]})
    for tag in (256, 258, 262, 273, 277, 279):
        yield f"no-tag-{tag}.tif", tiff(GRAY, 8, tags={tag: []})
    yield "unknown-compression.tif", tiff(GRAY, 8, tags={259: [999]})
    yield "jpeg-2000-compression.tif", tiff(GRAY, 8, tags={259: [34712]})
    yield "no-colour-map.tif", tiff(PALETTE, 8, tags={320: []})
    yield "reversed-bits.tif", tiff(GRAY, 8, tags={266: [2]})
    yield "subsampled.tif", tiff(YCBCR, 8, 3, tags={530: [2, 2]})
    yield "tiff-named.jpg", tiff(RGB, 8, 3)
    yield "float-tiff-named.jpg", tiff(RGB, 32, 3, FLOAT)
    yield "cut-colour-map.tif", encode(picture("P"), "TIFF", compression="tiff_lzw")[:-9]
    yield "cut-jpeg-tables.tif", encode(picture(), "TIFF", compression="jpeg")[:-9]
    yield "garbage-for-directory.tif", b"II*\0\x08\0\0\0" + b"\xaa" * 99
    yield "webp-compression-of-gray.tif", tiff(GRAY, 8, tags={259: [50001]})
    yield "pages.tif", animate("TIFF", "L", 3)
    yield (
        "pages-of-two-sizes.tif",
        encode(picture(), "TIFF", save_all=True, append_images=[picture("L", 4, 4)]),
    )
    yield "strips.tif", written(HEIGHT, WIDTH, 3, rowsperstrip=2)
    yield "tiles.tif", written(HEIGHT, 20, tile=(16, 16))
    yield "deflated-tiles.tif", written(HEIGHT, 20, tile=(16, 16), compression="zlib")
    yield "predictor.tif", written(HEIGHT, WIDTH, dtype=np.uint16, compression="zlib", predictor=True)
    yield "bigtiff.tif", written(HEIGHT, WIDTH, bigtiff=True)
    yield "bigtiff-big-endian.tif", written(HEIGHT, WIDTH, bigtiff=True, byteorder=">")
    yield "shaped.tif", written(2, 1, 2, 5, 6, photometric="minisblack")
    yield "shaped-one-channel.tif", written(5, 6, 1)
    yield "bands.tif", written(5, 6, 7, photometric="minisblack", planarconfig="contig")
    yield "imagej.tif", written(2, 2, 5, 6, imagej=True)
    yield "ome.tif", written(2, 5, 6, photometric="minisblack", ome=True, metadata={"UUID": "0"})
