"""Record what the loaders, and Pillow with pillow-heif, do with AVIF, HEIC and JPEG 2000, whole and damaged.

Usage: python oracle/record_codecs.py [--seed N] [--variants N] [--output FILE]
"""

import argparse
import io
import random
from collections.abc import Iterator
from pathlib import Path

import pillow_heif
import record_loaders
from loader_files.pictures import File, encode, exif

from PIL import Image


def pillow_with_heif(path: str, *, forgiving: bool = False) -> Image.Image:
    """The other loaders share this process, so the plugin is taken away again."""
    Image.init()
    pillow_heif.register_heif_opener()
    try:
        return record_loaders.pillow(path, "RGB", forgiving=forgiving)
    finally:
        Image.ID.remove("HEIF")
        del Image.OPEN["HEIF"]


def photo(mode: str, rng: random.Random) -> Image.Image:
    """Smooth, of an odd size, and with more data than header."""
    coarse = Image.frombytes("RGBA", (9, 8), rng.randbytes(9 * 8 * 4))
    size = (rng.randrange(33, 60, 2), rng.randrange(19, 32, 2))
    return coarse.resize(size).convert(mode)


def heic(image: Image.Image, **options: object) -> bytes:
    file = io.BytesIO()
    pillow_heif.from_pillow(image).save(file, **options)
    return file.getvalue()


def deep_heic(image: Image.Image, mode: str, **options: object) -> bytes:
    """With ten bits to a sample."""
    file = io.BytesIO()
    samples = bytes(byte for sample in image.tobytes() for byte in (sample, sample))
    pillow_heif.encode(mode, image.size, samples, file, **options)
    return file.getvalue()


def files(rng: random.Random) -> Iterator[File]:
    for mode in ("L", "RGB", "RGBA"):
        yield f"{mode}.avif", encode(photo(mode, rng), "AVIF", quality=90)
        yield f"{mode}.heic", heic(photo(mode, rng), quality=80)
    yield "full-chroma.avif", encode(photo("RGB", rng), "AVIF", subsampling="4:4:4")
    yield "turned.avif", encode(photo("RGB", rng), "AVIF", exif=exif(6))
    yield "turned.heic", heic(photo("RGB", rng), exif=exif(6))
    yield "tiles.heic", heic(photo("RGB", rng).resize((100, 70)), tile_size=64, quality=20)
    for mode in ("L", "LA", "RGB", "RGBA"):
        yield f"{mode}.jp2", encode(photo(mode, rng), "JPEG2000", irreversible=True, quality_layers=[4])
    yield "I;16.jp2", encode(photo("L", rng).convert("I;16"), "JPEG2000")
    yield "tiles.j2k", encode(photo("L", rng), "JPEG2000", no_jp2=True, tile_size=(32, 32))
    yield "coarse.heic", heic(photo("RGB", rng), quality=10)
    yield "premultiplied.heic", heic(photo("RGBa", rng), quality=30)
    limited = {"matrix_coefficients": 9, "full_range_flag": 0}
    yield "deep.heic", deep_heic(photo("RGB", rng), "RGB;16", quality=30, chroma=422, **limited)
    yield "deep-gray.heic", deep_heic(photo("L", rng), "I;16", quality=30)
    # In these, something that libavif reads with the header lies behind the alpha.
    yield "undescribed.avif", encode(photo("RGBA", rng), "AVIF", quality=90).replace(b"colrnclx", b"freenclx")
    yield "xmp.avif", encode(photo("RGBA", rng), "AVIF", xmp=b"<x/>")


def damaged_headers(sound: dict[str, bytes]) -> Iterator[record_loaders.Source]:
    """Two changes to each byte before the compressed data."""
    for name, end in (("LA.jp2", b"\xff\x93"), ("tiles.j2k", b"\xff\x93"), ("RGBA.avif", b"mdat")):
        header = sound[name].partition(end)[0]
        yield name, sound[name], [(at, [byte ^ bit]) for at, byte in enumerate(header) for bit in (1, 64)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--variants", type=int, default=30, help="damaged copies of each file")
    parser.add_argument("--output", type=Path, default=record_loaders.RECORDING.with_name("codecs.json"))
    arguments = parser.parse_args()
    record_loaders.LOADERS["pil-heif"] = pillow_with_heif
    record_loaders.LOADERS["pil-heif-truncated"] = lambda path: pillow_with_heif(path, forgiving=True)
    sound = dict(files(random.Random(arguments.seed)))
    sources = [(name, data, arguments.variants) for name, data in sound.items()]
    record_loaders.save(sources, arguments.seed, arguments.output)
    headers = arguments.output.with_stem(f"{arguments.output.stem}-headers")
    record_loaders.save(damaged_headers(sound), arguments.seed, headers)


if __name__ == "__main__":
    main()
