"""Pictures for the format modules to encode."""

import io
from typing import Any

import numpy as np
from PIL import Image

File = tuple[str, bytes]
WIDTH, HEIGHT = 12, 9


def noise(*shape: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def picture(mode: str = "RGB", width: int = WIDTH, height: int = HEIGHT, seed: int = 0) -> Image.Image:
    coarse = Image.fromarray(noise(height // 3 + 1, width // 3 + 1, 4, seed=seed))
    rgba = coarse.resize((width, height), Image.Resampling.NEAREST)
    if mode in ("I;16", "I", "F"):
        wide = np.asarray(rgba)[..., 0].astype(np.uint16) * 200
        return Image.fromarray(wide).convert(mode)
    if mode == "P":
        return rgba.convert("RGB").quantize(16)
    return rgba.convert(mode) if mode in ("RGBA", "LA") else rgba.convert("RGB").convert(mode)


def encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def animate(kind: str, mode: str, frames: int, **options: Any) -> bytes:
    first, *rest = (picture(mode, seed=seed) for seed in range(frames))
    return encode(first, kind, save_all=True, append_images=rest, **options)


def exif(orientation: int) -> bytes:
    block = Image.Exif()
    block[0x0112] = orientation
    return block.tobytes()


def patch(data: bytes, at: int, new: bytes) -> bytes:
    return data[:at] + new + data[at + len(new) :]
