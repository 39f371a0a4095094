"""The small files from which the cases' folders are made."""

from __future__ import annotations

from pathlib import Path

import pillow_heif

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 24, 16
ORIENTATION = 0x0112


def noise(width: int = WIDTH, height: int = HEIGHT) -> Image.Image:
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), dtype=np.uint8))


def ramp(top: float, dtype: type) -> Image.Image:
    return Image.fromarray(np.linspace(0, top, WIDTH * HEIGHT).reshape(HEIGHT, WIDTH).astype(dtype))


def mask(*values: int) -> Image.Image:
    return Image.fromarray(np.resize(np.array(values, dtype=np.uint8), (HEIGHT, WIDTH)))


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    turned = Image.Exif()
    turned[ORIENTATION] = 6
    noise().save(folder / "rgb.png")
    noise().save(folder / "rgb.jpg")
    pillow_heif.from_pillow(noise()).save(folder / "phone.heic")
    noise().convert("L").save(folder / "gray.png")
    noise().convert("RGBA").save(folder / "rgba.png")
    noise(HEIGHT, WIDTH).save(folder / "tall.png")
    noise(6, 6).save(folder / "small.png")
    for extension in ("jpg", "png", "webp", "tif"):
        noise(HEIGHT, WIDTH).save(folder / f"turned.{extension}", exif=turned)
    noise(HEIGHT, WIDTH).convert("L").save(folder / "turned-gray.jpg", exif=turned)
    ramp(65535, np.uint16).save(folder / "deep.png")
    ramp(5000, np.float32).save(folder / "float.tif")
    hidden = noise().convert("RGBA")
    hidden.putalpha(mask(0))
    hidden.save(folder / "hidden.png")
    Image.new("RGB", (WIDTH, HEIGHT)).save(
        folder / "film.png", save_all=True, append_images=[noise(), ramp(255, np.uint8).convert("RGB")]
    )
    packed = mask(0, 1, 2).convert("P")
    packed.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0])
    packed.save(folder / "packed.png")
    mask(0, 1).save(folder / "mask.png")
    mask(0, 0, 4, 4).save(folder / "mask-gaps.png")
    mask(0, 255).save(folder / "mask-white.png")
    mask(0, 1, 255).save(folder / "mask-void.png")
    (folder / "cut.jpg").write_bytes((folder / "rgb.jpg").read_bytes()[:-150])
    (folder / "text.bin").write_text("no picture")
