"""Pictures, and the accidents that befall files of any kind."""

import io
import json
from collections.abc import Callable
from random import Random
from typing import Any

from PIL import Image

# By path. A path that ends in a slash is an empty folder.
Files = dict[str, bytes]
Spoiler = Callable[[Random, Files], None]

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"4d" * 32 + b"\nsize 4096\n"
WEB_PAGE = b"<!DOCTYPE html>\n<html><body>Too many requests</body></html>\n"
APPLE_DOUBLE = b"\0\5\26\7\0\2\0\0Mac OS X        " + b"\0\xb0" * 12
FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "png": "PNG", "bmp": "BMP", "webp": "WEBP", "tif": "TIFF"}
ODD_VALUES: list[Any] = [
    None,
    "",
    "7",
    "x",
    0,
    -1,
    2.0,
    1.5,
    True,
    [],
    [1],
    ["a"],
    {},
    {"a": 1},
    float("nan"),
]


def picture(
    rng: Random, kind: str = "JPEG", mode: str = "RGB", side: int = 24, turned: bool = False
) -> bytes:
    """One of a few, so that a recording holds each once."""
    blocks = Image.frombytes("RGB", (4, 4), Random(rng.randrange(3)).randbytes(48))
    image = blocks.resize((side + 8, side), Image.Resampling.NEAREST).convert(mode)
    exif = Image.Exif()
    exif[274] = 6
    stream = io.BytesIO()
    image.save(stream, kind, **({"exif": exif} if turned else {}))
    return stream.getvalue()


def named_picture(rng: Random, stem: str) -> tuple[str, bytes]:
    extension = rng.choice(["jpg"] * 6 + ["png"] * 3 + list(FORMATS))
    return f"{stem}.{extension}", picture(rng, FORMATS[extension])


def is_picture(path: str) -> bool:
    return path.rpartition(".")[2] in FORMATS


def damaged_picture(rng: Random, data: bytes) -> bytes:
    at = rng.randrange(max(len(data), 1))
    return rng.choice(
        [
            b"",
            LFS_POINTER,
            WEB_PAGE,
            data[:at],
            data[: -rng.randint(1, 14)],
            data + b"trailing bytes",
            data[:at] + bytes(len(data) - at),
            data[:at] + rng.randbytes(1) + data[at + 1 :],
            picture(rng, rng.choice(["GIF", "PPM", "PNG", "WEBP", "TIFF", "BMP"])),
            picture(rng, "PNG", rng.choice(["RGBA", "L", "P", "LA", "1"])),
            picture(rng, "JPEG", rng.choice(["L", "CMYK"])),
            picture(rng, side=rng.choice([1, 9, 10])),
            picture(rng, turned=True),
        ]
    )


def damaged_text(rng: Random, data: bytes) -> bytes:
    text = data.decode(errors="replace")
    lines = text.splitlines(keepends=True) or [""]
    at, line = rng.randrange(len(text) + 1), rng.randrange(len(lines))
    edited = rng.choice(
        [
            "",
            "\n",
            lines[0],
            text[:at],
            text[:at] + text[at + 1 :],
            text[:at] + rng.choice(",;:\"' \t\n#-[]{}x0\\") + text[at:],
            "\ufeff" + text,
            text + text,
            text.replace("\n", "\r\n"),
            text.replace("\n", "\n\n"),
            text.replace(",", ";"),
            text.replace('"', "'"),
            text.replace("/", "\\"),
            text.upper(),
            "".join(lines[:line] + lines[line + 1 :]),
            "".join([*lines[:line], rng.choice(["  ", "\t", "# "]), *lines[line:]]),
        ]
    )
    accented = text.replace("cat", "caté")
    others = [LFS_POINTER, WEB_PAGE, text.encode("utf-16"), accented.encode("cp1252", "replace")]
    return rng.choice(others) if rng.random() < 0.2 else edited.encode()


def damaged_value(rng: Random, value: Any) -> Any:
    """Changes or drops one thing at any depth."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
        copy: Any = value.copy()
        if rng.random() < 0.25:
            del copy[key]
        else:
            copy[key] = damaged_value(rng, value[key])
        return copy
    if isinstance(value, str) and rng.random() < 0.7:
        stem = value.rpartition(".")[0]
        forms = [f"./{value}", f"../{value}", f"data/{value}", f"{value} ", f"{value}/", value.upper(), stem]
        return rng.choice([*forms, f"{stem}.png", value.replace("/", "\\"), value.rpartition("/")[2]])
    return rng.choice([*ODD_VALUES, str(value), [value]])


def damaged_json(rng: Random, data: bytes) -> bytes:
    try:
        return json.dumps(damaged_value(rng, json.loads(data))).encode()
    except ValueError:
        return data


def edit(wanted: Callable[[str], bool], change: Callable[[Random, bytes], bytes]) -> Spoiler:
    def spoil(rng: Random, files: Files) -> None:
        if paths := [path for path in files if wanted(path)]:
            path = rng.choice(paths)
            files[path] = change(rng, files[path])

    return spoil


def lose_picture(rng: Random, files: Files) -> None:
    if paths := [path for path in files if is_picture(path)]:
        path = rng.choice(paths)
        del files[path]
        if "/" in path:
            files[path.rpartition("/")[0] + "/"] = b""


def rename_picture(rng: Random, files: Files) -> None:
    if paths := [path for path in files if is_picture(path)]:
        path = rng.choice(paths)
        stem, _, extension = path.rpartition(".")
        ending = rng.choice([extension.upper(), "gif", "jfif", "png", f"{extension}.bak", f"v2.{extension}"])
        files[f"{stem}.{ending}"] = files.pop(path)


def add_clutter(rng: Random, files: Files) -> None:
    folder, slash, name = rng.choice([path for path in files if not path.endswith("/")]).rpartition("/")
    added, data = rng.choice(
        [
            (f"._{name}", APPLE_DOUBLE),
            (".DS_Store", b"\0\0\0\1Bud1" + bytes(16)),
            ("Thumbs.db", b"\xd0\xcf\x11\xe0" + bytes(16)),
            ("README.md", b"# Pets\n"),
            (".ipynb_checkpoints/", b""),
            (f".ipynb_checkpoints/{name}", picture(rng)),
            ("extra.jpg", damaged_picture(rng, picture(rng))),
        ]
    )
    files[folder + slash + added] = data


def empty_folder(rng: Random, files: Files) -> None:
    if folders := sorted({path.rpartition("/")[0] for path in files if is_picture(path) and "/" in path}):
        folder = rng.choice(folders)
        for path in [path for path in files if path.startswith(f"{folder}/") and is_picture(path)]:
            del files[path]
        files[f"{folder}/"] = b""


damage_picture = edit(is_picture, damaged_picture)
ANY_LAYOUT: list[Spoiler] = [
    damage_picture,
    damage_picture,
    lose_picture,
    rename_picture,
    add_clutter,
    empty_folder,
]
