"""Writes one of the benchmark's data sets, as class folders.

    python bench/make_data.py KIND COUNT OUT

It imports cut_photos, so oracle/ must be on PYTHONPATH.
"""

import io
import itertools
import os
import random
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cut_photos

from PIL import Image

CLASSES = 20
JPEG_MEAN_BYTES = 105_000
FILES_A_FLUSH = 5000


def encode(picture: Image.Image, image_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, image_format, **options)
    return buffer.getvalue()


def numbered(file: bytes, number: int) -> bytes:
    """The same picture in other bytes: a comment is added."""
    text = f"copy\0{number}".encode()
    if file.startswith(b"\xff\xd8"):
        after_jfif = 4 + int.from_bytes(file[4:6])
        return file[:after_jfif] + b"\xff\xfe" + struct.pack(">H", len(text) + 2) + text + file[after_jfif:]
    chunk = b"tEXt" + text
    return (
        file[:-12] + struct.pack(">I", len(text)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + file[-12:]
    )


def repeated(files: list[bytes]) -> Iterator[bytes]:
    return (numbered(file, number) for number, file in enumerate(itertools.cycle(files)))


def jpegs() -> Iterator[bytes]:
    """1,000 photos, each at whichever of two qualities keeps the mean size on target."""
    files: list[bytes] = []
    for photo in cut_photos.photos(1000):
        is_behind = sum(map(len, files)) < JPEG_MEAN_BYTES * len(files)
        files.append(
            encode(photo, "JPEG", quality=98 if is_behind else 95, subsampling=0 if is_behind else 2)
        )
    return repeated(files)


def pngs() -> Iterator[bytes]:
    return repeated([encode(photo, "PNG") for photo in cut_photos.photos(200)])


def large_jpegs() -> Iterator[bytes]:
    """4000x3000, as a phone takes them. Smaller originals are tiled, since enlarging would blur them."""
    files = []
    for path in cut_photos.sources()[:CLASSES]:
        source, photo = Image.open(path).convert("RGB"), Image.new("RGB", (4000, 3000))
        for corner in itertools.product(range(0, 4000, source.width), range(0, 3000, source.height)):
            photo.paste(source, corner)
        files.append(encode(photo, "JPEG", quality=95))
    return repeated(files)


def small_jpegs(sides: range = range(32, 33)) -> Iterator[bytes]:
    """Crops drawn at random."""
    draw = random.Random(0)
    photos = [photo.reduce(2) for photo in cut_photos.photos(1000)]
    for number in itertools.count():
        photo = draw.choice(photos)
        width, height = draw.choices(sides, k=2)
        left, top = draw.randrange(photo.width - width), draw.randrange(photo.height - height)
        yield numbered(encode(photo.crop((left, top, left + width, top + height)), "JPEG"), number)


def mostly_copies() -> Iterator[bytes]:
    """Nine files in ten repeat one of ten pictures, in the same bytes or in others."""
    draw = random.Random(0)
    fresh = small_jpegs()
    few = list(itertools.islice(fresh, 10))
    for number in itertools.count():
        copy = draw.choice(few)
        yield next(fresh) if draw.random() < 0.1 else draw.choice([copy, numbered(copy, number)])


KINDS: dict[str, tuple[Callable[[], Iterator[bytes]], str]] = {
    "jpeg": (jpegs, "jpg"),
    "png": (pngs, "png"),
    "12mp": (large_jpegs, "jpg"),
    "small": (small_jpegs, "jpg"),
    "copies": (mostly_copies, "jpg"),
    "varied": (lambda: small_jpegs(range(8, 108)), "jpg"),
}


def main() -> None:
    kind, count, out = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    files, suffix = KINDS[kind]
    folders = [out / f"class{label:02}" for label in range(CLASSES)]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(itertools.islice(files(), count)):
        (folders[number % CLASSES] / f"{number:07}.{suffix}").write_bytes(file)
        # A million unflushed writes can stall a small machine.
        if number % FILES_A_FLUSH == 0:
            os.sync()


if __name__ == "__main__":
    main()
