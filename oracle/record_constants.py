"""Records the real libraries' constants, and the other names of their dtypes."""

import enum
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from PIL import ExifTags, Image, ImageColor

ROOT = Path(__file__).resolve().parents[1]
# The families that the modelled functions take.
OPENCV = """
    ADAPTIVE_THRESH BORDER CHAIN_APPROX COLOR COLORMAP CV DIST FILLED FONT IMREAD IMWRITE INPAINT INTER LINE
    MORPH NORM RETR ROTATE THRESH WARP
"""
NUMPY_DTYPES = """
    bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128
"""


def opencv() -> dict[str, int]:
    families = tuple(f"{family}_" for family in OPENCV.split())
    return {
        name: value
        for name, value in vars(cv2).items()
        if type(value) is int and f"{name}_".startswith(families)
    }


def members(*enums: type[enum.Enum]) -> dict[str, dict[str, Any]]:
    return {
        each.__name__: {name: member.value for name, member in each.__members__.items()} for each in enums
    }


def pillow() -> dict[str, Any]:
    return {
        "enums": members(Image.Resampling, Image.Transpose, Image.Transform, Image.Dither, Image.Palette),
        "tags": members(ExifTags.Base)["Base"],
        "extensions": Image.registered_extensions(),
        "saved": sorted(Image.SAVE),
    }


def ranges(library: Any, dtypes: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """What `iinfo` and `finfo` say."""
    found: dict[str, dict[str, Any]] = {}
    for name, dtype in dtypes.items():
        if "int" in name:
            found[name] = {
                field: int(getattr(library.iinfo(dtype), field)) for field in ("bits", "min", "max")
            }
        elif "float" in name:
            info, fields = (
                library.finfo(dtype),
                ("min", "max", "eps", "tiny", "smallest_normal", "resolution"),
            )
            found[name] = {"bits": info.bits} | {field: float(getattr(info, field)) for field in fields}
    return found


def numpy() -> dict[str, Any]:
    spellings = {
        *set(np.sctypeDict) - {"a"},
        *np.typecodes["All"],
        *(f"{kind}{size}" for kind in "biufc" for size in (1, 2, 4, 8, 16)),
    }
    dtypes = {name: np.dtype(name) for name in NUMPY_DTYPES.split()}
    names = {}
    for spelling in sorted(spellings):
        try:
            names[spelling] = np.dtype(spelling).name
        except TypeError:
            continue
    kinds = {name: value for name, value in vars(np).items() if value.__class__ is type and name in names}
    return {
        "dtypes": {name: [dtype.kind, dtype.itemsize] for name, dtype in dtypes.items()},
        "spellings": {spelling: name for spelling, name in names.items() if name in dtypes},
        "scalars": {name: names[name] for name in sorted(kinds) if names[name] in dtypes},
        "ranges": ranges(np, dtypes),
    }


def pytorch() -> dict[str, Any]:
    dtypes = {name: getattr(torch, name) for name in (*NUMPY_DTYPES.split(), "bfloat16")}
    legacy = {
        name: torch.empty(0, dtype=dtype).type().removeprefix("torch.") for name, dtype in dtypes.items()
    }
    aliases = {name: value for name, value in vars(torch).items() if isinstance(value, torch.dtype)}
    return {
        "dtypes": {name: [legacy[name], dtype.itemsize] for name, dtype in dtypes.items()},
        "spellings": {
            alias: name
            for alias in sorted(aliases)
            for name, dtype in dtypes.items()
            if aliases[alias] is dtype
        },
        "ranges": ranges(torch, dtypes),
    }


def main() -> None:
    recorded = {"cv2": opencv(), "PIL": pillow(), "numpy": numpy(), "torch": pytorch()}
    for library, constants in recorded.items():
        (ROOT / f"python/standins/{library}/constants.json").write_text(json.dumps(constants) + "\n")
    (ROOT / "src/ops/pil/colour_names.txt").write_text("".join(f"{name}\n" for name in ImageColor.colormap))


if __name__ == "__main__":
    main()
