import struct
import zlib
from collections.abc import Iterator

from .pictures import HEIGHT, WIDTH, File, animate, encode, exif, noise, patch, picture

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 2, 4, 8), 4: (8, 16), 6: (8, 16)}


def chunk(name: bytes, body: bytes = b"", *, sound: bool = True) -> bytes:
    checksum = zlib.crc32(name + body) if sound else 0
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", checksum)


def header(colour: int = 2, bits: int = 8, width: int = WIDTH, height: int = HEIGHT) -> bytes:
    return chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, colour, 0, 0, 0))


def rows(colour: int = 2, bits: int = 8, height: int = HEIGHT) -> bytes:
    row = noise((WIDTH * CHANNELS[colour] * bits + 7) // 8).tobytes()
    return (b"\0" + row) * height


def data(raw: bytes) -> bytes:
    return chunk(b"IDAT", zlib.compress(raw))


def png(*chunks: bytes) -> bytes:
    return SIGNATURE + b"".join(chunks) + chunk(b"IEND")


def sound_files() -> Iterator[File]:
    for colour, depths in DEPTHS.items():
        for bits in depths:
            start = header(colour, bits) + (
                chunk(b"PLTE", noise(3 << bits).tobytes()) if colour == 3 else b""
            )
            pixels = data(rows(colour, bits))
            yield f"type-{colour}-{bits}-bit.png", png(start, pixels)
            if colour < 4:
                key = chunk(b"tRNS", bytes(6 if colour == 2 else 2))
                yield f"type-{colour}-{bits}-bit-key.png", png(start, key, pixels)
    for name, colour in [("white", 255), ("black", 0)]:
        yield f"clear-over-{name}.png", png(header(4), data((b"\0" + bytes([colour, 0]) * WIDTH) * HEIGHT))
    ramp = chunk(b"PLTE", bytes(level for level in range(256) for _ in range(3)))
    yield "gray-ramp.png", png(header(3), ramp, data(rows(3)))
    yield "four-rows.png", png(header(4, height=4), data(rows(4, height=4)))
    for mode in ("L", "P", "RGB", "RGBA"):
        yield f"{mode}-animated.png", animate("PNG", mode, 3)
    yield "default-image.png", animate("PNG", "RGB", 3, default_image=True)
    yield "orientation-6.png", encode(picture(), "PNG", exif=exif(6))
    stream = zlib.compress(rows())
    yield (
        "several-chunks.png",
        png(header(), *(chunk(b"IDAT", stream[n : n + 16]) for n in range(0, len(stream), 16))),
    )
    for extension in ("jpg", "tif"):
        yield f"png-named.{extension}", png(header(), data(rows()))


def files() -> Iterator[File]:
    yield from sound_files()
    pixels, stream = data(rows()), zlib.compress(rows())
    for name, extra in [
        ("bad-text-checksum", chunk(b"tEXt", b"a\0b", sound=False)),
        ("huge-text", chunk(b"zTXt", b"a\0\0" + zlib.compress(bytes(2**20 + 9999)))),
        ("unknown-text-compression", chunk(b"zTXt", b"a\0\1")),
        ("short-gamma", chunk(b"gAMA", b"\1")),
        ("short-key", chunk(b"tRNS", b"\1")),
        ("unknown-critical", chunk(b"ABCD")),
        ("bad-name", chunk(b"a bc")),
        ("second-header", header()),
        ("orientation", chunk(b"eXIf", exif(8)[6:])),
    ]:
        yield f"{name}-before.png", png(header(), extra, pixels)
        yield f"{name}-after.png", png(header(), pixels, extra)
    one_frame = (
        chunk(b"acTL", struct.pack(">II", 1, 0)),
        chunk(b"fcTL", struct.pack(">5IHHBB", 0, WIDTH, HEIGHT, 0, 0, 1, 1, 0, 0)),
    )
    yield "no-data.png", png(header())
    yield "no-palette.png", png(header(3), data(rows(3)))
    yield "bad-depth.png", png(header(2, 3), pixels)
    yield "no-width.png", png(header(width=0), pixels)
    yield "bomb.png", png(header(0, 1, 40_000, 30_000), pixels)
    yield "bad-data-checksum.png", png(header(), chunk(b"IDAT", stream, sound=False))
    yield "bad-adler.png", png(header(), chunk(b"IDAT", stream[:-4] + bytes(4)))
    yield "no-adler.png", png(header(), chunk(b"IDAT", stream[:-4]))
    yield "no-adler-animated.png", png(header(), *one_frame, chunk(b"IDAT", stream[:-4]))
    yield "no-last-byte.png", png(header(), chunk(b"IDAT", stream[:-5]))
    yield "cut-in-last-row.png", png(header(), pixels)[:-21]
    yield "long-side.png", png(header(0, 1, 1_000_001, 1), data(bytes(125_002)))
    in_parts = png(header(), chunk(b"IDAT", stream[:16]), chunk(b"IDAT", stream[16:]))
    for at in (57, 61, 65):
        yield f"zeros-over-chunk-{at}.png", patch(in_parts, at, bytes(16))
    yield "unfinished-stream.png", png(header(), chunk(b"IDAT", stream[:20]))
    yield "bad-deflate.png", png(header(), chunk(b"IDAT", patch(stream, 2, b"\7")))
    primed = zlib.compressobj(wbits=-15, zdict=rows())
    reaching_back = stream[:2] + primed.compress(rows()) + primed.flush()
    zeros_checksum = zlib.adler32(bytes(len(rows()))).to_bytes(4)
    yield "reference-before-start.png", png(header(), chunk(b"IDAT", reaching_back + zeros_checksum))
    yield "bad-filter.png", png(header(), data(patch(rows(), 37, b"\x09")))
    yield "too-few-rows.png", png(header(), data(rows(height=4)))
    yield "half-a-row-short.png", png(header(), data(rows()[:-10]))
    yield "too-many-rows.png", png(header(), data(rows(height=12)))
    yield "no-end.png", png(header(), pixels)[:-12]
    yield "spare-data-cut.png", SIGNATURE + header() + pixels + pixels[:10]
    yield "frame-without-control.png", png(header(), pixels, chunk(b"fdAT", bytes(4) + stream))
    yield "text-mode.png", png(header(), pixels).replace(b"\r\n", b"\n")
    yield "seven-bit.png", patch(png(header(), pixels), 0, b"\x09")
