"""Record Pillow's and torchvision's pixels, CleanVision's scores and PyTorch's channel statistics."""

import base64
import io
import itertools
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from measure_quality import CLEANVISION_NAMES, cleanvision_scores, pytorch_stats, spoil
from transforms import build

import numpy as np
from PIL import Image

RECORDINGS = Path(__file__).resolve().parents[1] / "tests" / "recordings" / "pixels"
Json = dict[str, Any]

MODES = ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "RGBX", "CMYK", "YCbCr", "HSV"]
FILTERS = [Image.Resampling(code) for code in range(6)]
PREVIEWED: list[Json] = [
    {"op": "Resize", "size": 7},
    {"op": "Resize", "size": [21, 10], "interpolation": "nearest"},
    {"op": "v2.Resize", "size": [19, 5], "interpolation": "bicubic"},
    {"op": "CenterCrop", "size": [6, 9]},
    {"op": "CenterCrop", "size": 17},
    {"op": "Pad", "padding": [1, 2, 3, 4], "fill": 77},
    *({"op": "Pad", "padding": [4, 2], "padding_mode": mode} for mode in ["edge", "reflect", "symmetric"]),
    {"op": "RandomHorizontalFlip", "p": 1.0},
    {"op": "RandomVerticalFlip", "p": 1.0},
    {"op": "Grayscale"},
    {"op": "convert", "mode": "RGB"},
]
NORMALIZED: list[list[Json]] = [
    [{"op": "Resize", "size": 256}, {"op": "CenterCrop", "size": 224}],
    [{"op": "Resize", "size": [48, 48]}],
    [{"op": "Resize", "size": [200, 200]}, {"op": "Pad", "padding": 20, "fill": 255}],
    [{"op": "Resize", "size": [200, 200]}, {"op": "Grayscale"}],
]


def noise(mode: str, width: int, height: int) -> Image.Image:
    draw = np.random.default_rng(width * height)
    if mode == "1":
        return Image.fromarray(draw.random((height, width)) < 0.5)
    image = Image.frombytes(mode, (width, height), draw.bytes(width * height * Image.getmodebands(mode)))
    if mode in ("P", "PA"):
        image.putpalette(draw.bytes(768))
    return image


def scene(seed: int, width: int = 320, height: int = 240) -> Image.Image:
    """Clouds with equal contrast at every scale, as photographs have."""
    draw = np.random.default_rng(seed)
    total = np.zeros((height, width, 3))
    for cells in (3, 6, 12, 24, 48, 96):
        grid = draw.normal(128, 40, (cells, cells, 1)) + draw.normal(0, 15, (cells, cells, 3))
        layer = Image.fromarray(grid.clip(0, 255).astype(np.uint8)).resize((width, height))
        total += np.asarray(layer) - 128.0
    return Image.fromarray((120 + total * 0.6).clip(0, 255).astype(np.uint8))


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def pixels(image: Image.Image) -> Json:
    data = (image.convert("L") if image.mode == "1" else image).tobytes()
    return {"mode": image.mode, "width": image.width, "height": image.height, "data": text(data)}


def resizes() -> Iterator[Json]:
    shapes = [((14, 9), [(5, 4), (21, 6), (14, 13), (1, 1)]), ((2, 230), [(3, 7)])]
    for mode, (size, targets) in itertools.product(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"], shapes):
        image = noise(mode, *size)
        results = {kind.name: [pixels(image.resize(target, kind)) for target in targets] for kind in FILTERS}
        yield {"input": pixels(image), "results": results}


def conversions() -> Iterator[Json]:
    for mode in MODES:
        image = noise(mode, 16, 12)
        results = [pixels(image.convert(target)) for target in MODES if target[0] != "P" or mode[0] == "P"]
        palette = text(bytes(image.getpalette("RGBA") or []))
        yield {"input": pixels(image), "palette": palette, "results": results}


def previews() -> Iterator[Json]:
    for mode in ["L", "LA", "P", "RGB", "RGBA"]:
        file = io.BytesIO()
        noise(mode, 14, 11).save(file, "PNG")
        image = Image.open(file)
        results = [
            {"step": step, "shown": pixels(build([step])(image).convert("RGBA"))} for step in PREVIEWED
        ]
        yield {"png": text(file.getvalue()), "loaded": pixels(image.convert("RGBA")), "results": results}


def reductions() -> Iterator[Json]:
    """The means of squares of Pillow's whole decode, for each way of coding a sequential JPEG."""
    picture = scene(30).crop((0, 0, 22, 14)).resize((88, 56), Image.Resampling.BICUBIC)
    grain = Image.blend(picture, noise("RGB", 88, 56), 0.06)
    codings: list[tuple[Image.Image, Json]] = [
        (picture, {"subsampling": 1}),
        (picture, {"subsampling": 2, "optimize": True}),
        (picture, {"subsampling": 2, "restart_marker_blocks": 5}),
        (picture.convert("L"), {"quality": 30}),
        (grain, {"subsampling": 0, "quality": 100}),
        (grain.convert("L"), {"quality": 100, "optimize": True, "restart_marker_rows": 1}),
    ]
    for image, options in codings:
        file = io.BytesIO()
        image.save(file, "JPEG", **options)
        results = {by: pixels(Image.open(file).reduce(by)) for by in (2, 4, 8)}
        yield {"options": options, "jpeg": text(file.getvalue()), "results": results}


def quality(folder: Path) -> Iterator[Json]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for kind, name in enumerate(CLEANVISION_NAMES):
        scene(kind).save(folder / f"sound-{kind}.jpg", quality=70)
        for strength in (0.1, 0.9):
            spoil(scene(10 + kind), kind, strength).save(folder / f"{name}-{strength}.jpg", quality=70)
    scene(20, 90, 70).save(folder / "lossless.png")
    for file, row in sorted(cleanvision_scores(folder).items()):
        scores = {check: round(row[f"{name}_score"], 4) for check, name in CLEANVISION_NAMES.items()}
        flags = [check for check, name in CLEANVISION_NAMES.items() if row[f"is_{name}_issue"]]
        yield {"file": file, "scores": scores, "flags": flags}


def write(name: str, lines: Iterable[Json]) -> None:
    (RECORDINGS / f"{name}.jsonl").write_text(
        "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    )


if __name__ == "__main__":
    scenes = RECORDINGS / "scenes"
    write("cleanvision", list(quality(scenes)))
    write("normalize", ({"transforms": steps, **pytorch_stats(scenes, steps)} for steps in NORMALIZED))
    write("resizes", resizes())
    write("conversions", conversions())
    write("reductions", reductions())
    write("previews", previews())
