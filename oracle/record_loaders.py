"""Record what the nine loaders do with the files of `loader_files`, whole and damaged.

Usage: python oracle/record_loaders.py [--seed N] [--variants N] [--folder DIR] [--output FILE]

Another seed or folder gives files that the rules have not been fitted to.
"""

import argparse
import base64
import json
import multiprocessing
import os
import random
import re
import resource
import signal
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from loader_files import all_files

import cv2
import imageio.v3
import numpy as np
import skimage.io
from PIL import GifImagePlugin, Image, ImageFile
from torchvision.io import ImageReadMode, decode_image

Outcome = dict[str, Any]
# Where the damage is, and the bytes written there; None for a cut.
Damage = tuple[int, list[int] | None]
# A name, the bytes, and the damage to do to copies of them, or how many to damage at random.
Source = tuple[str, bytes, int | list[Damage]]

RECORDING = Path(__file__).parent.parent / "tests/recordings/loaders.json"
SOURCE_DIRECTORY = re.compile(r"(?<![\w/:.<>])/(?:[\w.+-]+/)+")
SECONDS_PER_READ = 20
MEMORY_PER_READ = 2**30
# Sound files of each format and layout, which are also recorded cut and overwritten.
DAMAGED = re.findall(
    r"\S+",
    """RGB.jpg L-progressive.jpg restarts.jpg type-3-4-bit-key.png several-chunks.png RGB-animated.png
    still.gif animated.gif RGB.bmp P.bmp rle8-literal.bmp RGB.ppm plain.pgm raw.tif tiff_lzw.tif strips.tif
    deflated-tiles.tif packbits.tif RGB.webp RGBA-lossless.webp RGB.avif RGB.jp2""",
)


def pillow(path: str, mode: str | None = None, *, forgiving: bool = False) -> Image.Image:
    ImageFile.LOAD_TRUNCATED_IMAGES = forgiving
    with Image.open(path) as image:
        image.load()
        return image.convert(mode) if mode else image.copy()


LOADERS: dict[str, Callable[[str], Any]] = {
    "pil": pillow,
    "pil-rgb": lambda path: pillow(path, "RGB"),
    "cv2": cv2.imread,
    "cv2-unchanged": lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED),
    "cv2-gray": lambda path: cv2.imread(path, cv2.IMREAD_GRAYSCALE),
    "torchvision": decode_image,
    "torchvision-rgb": lambda path: decode_image(path, ImageReadMode.RGB),
    "skimage": skimage.io.imread,
    "imageio": imageio.v3.imread,
    "pil-truncated": lambda path: pillow(path, forgiving=True),
}


def failure(kind: str, message: str) -> Outcome:
    return {"error": {"type": kind, "message": message}}


def read(loader: str, path: str) -> Outcome:
    # imageio changes the first of these for good, and `pillow` the second.
    GifImagePlugin.LOADING_STRATEGY = GifImagePlugin.LoadingStrategy.RGB_AFTER_FIRST
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    try:
        result = LOADERS[loader](path)
        array = np.asarray(result)
    except Exception as error:
        kind = type(error).__name__
        message = SOURCE_DIRECTORY.sub("", str(error).replace(path, "<path>")).strip()
        return failure(f"{type(error).__module__}.error" if kind == "error" else kind, message)
    if result is None:
        return {"none": True}
    outcome: dict[str, Any] = {"shape": list(array.shape), "dtype": str(array.dtype)}
    if isinstance(result, Image.Image):
        outcome["mode"] = result.mode
    # A sum weighted by position, which tells whether our own decoding gives the same numbers.
    if array.dtype.kind in "bui" and array.size < 5000:
        outcome["sum"] = int(array.ravel().astype(np.int64) @ np.arange(1, array.size + 1))
    return outcome


def serve(connection: Connection) -> None:
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + MEMORY_PER_READ,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    while True:
        loader, path = connection.recv()
        signal.alarm(SECONDS_PER_READ)
        connection.send(read(loader, path))
        signal.alarm(0)


class Reader:
    """Reads in a child process, and replaces it when a loader kills it."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.child = multiprocessing.get_context("fork").Process(target=serve, args=(theirs,), daemon=True)
        self.child.start()
        theirs.close()

    def read(self, loader: str, path: Path) -> Outcome:
        self.connection.send((loader, str(path)))
        try:
            outcome: Outcome = self.connection.recv()
        except EOFError:
            self.child.join()
            outcome = failure("ProcessDied", signal.Signals(-(self.child.exitcode or 0)).name)
            self.start()
        return outcome


def damage(data: bytes, rng: random.Random) -> Damage:
    at = rng.randrange(len(data))
    choices = [None, None, [rng.randrange(256)], [0] * min(16, len(data) - at)]
    return at, rng.choice(choices)


def record(sources: Iterable[Source], seed: int, folder: Path) -> dict[str, Any]:
    reader, rng = Reader(), random.Random(seed)
    outcomes: dict[str, int] = {}

    def results(name: str, data: bytes, *, with_sums: bool) -> list[int]:
        (folder / name).write_bytes(data)
        found = [reader.read(loader, folder / name) for loader in LOADERS]
        kept = [
            {key: value for key, value in outcome.items() if with_sums or key != "sum"} for outcome in found
        ]
        return [outcomes.setdefault(json.dumps(outcome), len(outcomes)) for outcome in kept]

    files = []
    for name, data, variants in sources:
        damaged = []
        if isinstance(variants, int):
            variants = [damage(data, rng) for _ in range(variants if data else 0)]
        for at, new in variants:
            variant = data[:at] if new is None else data[:at] + bytes(new) + data[at + len(new) :]
            damaged.append({"at": at, "write": new, "results": results(name, variant, with_sums=False)})
        packed = base64.b64encode(zlib.compress(data, 9)).decode()
        whole = results(name, data, with_sums=True)
        files.append({"name": name, "zlib": packed, "results": whole, "damaged": damaged})
    return {
        "version": 1,
        "loaders": list(LOADERS),
        "outcomes": list(map(json.loads, outcomes)),
        "files": files,
    }


def save(sources: Iterable[Source], seed: int, output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        recording = record(sources, seed, Path(folder))
    text = json.dumps(recording, separators=(",", ":"))
    output.write_text(text.replace('{"name":', '\n{"name":') + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--variants", type=int, default=60, help="damaged copies of each sound file")
    parser.add_argument("--output", type=Path, default=RECORDING)
    parser.add_argument("--folder", type=Path, help="record its files instead of the project's own")
    arguments = parser.parse_args()
    if arguments.folder:
        sources = [
            (path.name, path.read_bytes(), arguments.variants) for path in sorted(arguments.folder.iterdir())
        ]
    else:
        sources = [(name, data, arguments.variants if name in DAMAGED else 0) for name, data in all_files()]
    save(sources, arguments.seed, arguments.output)


if __name__ == "__main__":
    main()
