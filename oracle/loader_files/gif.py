import struct
from collections.abc import Iterator, Sequence

from .pictures import File, animate, encode, picture

COLOURS = bytes([255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9])
GRAYS = bytes([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3])
CLEAR, END = 128, 129
PIXELS = [0, 1, 2, 3, 2, 1]


def frame(
    codes: Sequence[int] = (CLEAR, *PIXELS, END),
    box: tuple[int, int, int, int] = (0, 0, 3, 2),
    palette: bytes = b"",
    code_size: int = 7,
) -> bytes:
    """With a minimum code size of 7, each of the first codes is one byte."""
    descriptor = struct.pack("<c4HB", b",", *box, 0x81 if palette else 0)
    return descriptor + palette + bytes([code_size, len(codes), *codes, 0])


def control(transparent: int | None = None, disposal: int = 0) -> bytes:
    return bytes([0x21, 0xF9, 4, disposal << 2 | (transparent is not None), 0, 0, transparent or 0, 0])


def gif(
    *blocks: bytes, palette: bytes = COLOURS, size: tuple[int, int] = (3, 2), background: int = 0
) -> bytes:
    screen = struct.pack("<6sHHBBB", b"GIF89a", *size, 0x81 if palette else 0, background, 0)
    return screen + palette + b"".join(blocks) + b";"


def files() -> Iterator[File]:
    yield "still.gif", encode(picture("P", 24, 18), "GIF")
    yield "animated.gif", animate("GIF", "P", 3)
    yield "plain.gif", gif(frame())
    yield "gif-named.jpg", gif(frame())
    yield "gray.gif", gif(frame(), palette=GRAYS)
    yield "gray-frames.gif", gif(frame(), frame(), frame(), palette=GRAYS)
    yield "gray-then-colour.gif", gif(frame(), frame(palette=COLOURS), palette=GRAYS)
    yield "colour-then-gray.gif", gif(frame(), frame(palette=GRAYS))
    yield "no-palette.gif", gif(frame(), palette=b"")
    yield "local-palette.gif", gif(frame(palette=COLOURS), palette=b"")
    yield "transparent.gif", gif(control(1), frame())
    yield "transparent-first.gif", gif(control(1), frame(), control(), frame())
    yield "transparent-last.gif", gif(control(), frame(), control(1), frame())
    yield "transparent-then-local.gif", gif(control(1), frame(), frame(palette=COLOURS))
    yield "opaque-then-local.gif", gif(frame(), control(1), frame(palette=COLOURS))
    yield "odd-disposal.gif", gif(control(disposal=5), frame())
    yield "frame-inside.gif", gif(frame(box=(1, 1, 3, 2)), size=(6, 5))
    yield "frame-outside.gif", gif(frame(box=(1, 1, 3, 2)))
    yield "frame-larger.gif", gif(frame(), size=(2, 1))
    yield "later-frame-outside.gif", gif(frame(), frame(box=(1, 1, 3, 2)))
    yield "empty-frame.gif", gif(frame((CLEAR, END), (0, 0, 0, 0)))
    yield "no-screen.gif", gif(frame(), size=(0, 0))
    yield "no-frame.gif", gif()
    yield "no-trailer.gif", gif(frame())[:-1]
    yield "stray-byte.gif", gif(b"\0", frame())
    yield "comment.gif", gif(b"\x21\xfe\2hi\0", frame())
    yield "empty-comment.gif", gif(b"\x21\xfe\0", frame())
    yield "cut-palette.gif", gif(frame())[:20]
    yield "bad-background.gif", gif(frame(), background=9)
    yield "bad-colour.gif", gif(frame((CLEAR, *PIXELS[1:], 9, END)))
    yield "bad-code.gif", gif(frame((CLEAR, 0, 200, *PIXELS, END)))
    yield "bad-later-code.gif", gif(frame(), frame((CLEAR, 0, 200, *PIXELS, END)))
    yield "no-clear-or-end.gif", gif(frame(PIXELS))
    yield "extra-pixels.gif", gif(frame((CLEAR, *PIXELS, *PIXELS, END)))
    yield "extra-data.gif", gif(frame((CLEAR, *PIXELS, END, 1, 2, 3)))
    yield "too-few-pixels.gif", gif(frame((CLEAR, 0, 1, END)))
    yield "too-few-codes.gif", gif(frame((CLEAR, 0, 1)))
    for code_size in (0, 1, 9, 11, 12, 13):
        yield f"code-size-{code_size}.gif", gif(frame(bytes(12), code_size=code_size))
