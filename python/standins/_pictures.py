"""What the stand-ins for the image libraries share."""

import contextlib
import os
import sys
from collections.abc import Iterable
from typing import Any

from batchlens import bridge


def orientation(source: bridge.Source) -> int:
    """A file's EXIF orientation; 1 for none."""
    with contextlib.suppress(OSError):
        return getattr(bridge.load(source, "pil-open"), "_info", bridge.Info).orientation
    return 1


def read_array(uri: Any, loader: str) -> Any:
    """Reads a file by way of imageio, whose errors give absolute paths."""
    if isinstance(uri, str) and uri.startswith(("http://", "https://", "imageio:")):
        return bridge.unknown("an image that is fetched from the network")
    is_path = isinstance(uri, str | os.PathLike)
    if is_path and os.path.isdir(uri):
        message = (
            "ImageIO does not support reading folders. Use a URI pointing to an individual file instead."
        )
        raise bridge.blame(OSError(message), [os.fspath(uri)], "Unreadable")
    try:
        source = bridge.source(uri)
    except FileNotFoundError as error:
        error.filename = os.path.abspath(uri)
        raise error from None
    allows_cut_files = getattr(sys.modules.get("PIL.ImageFile"), "LOAD_TRUNCATED_IMAGES", False)
    return bridge.load(source, loader, truncated=allows_cut_files)


def also_known_as(module: str, paths: Iterable[str]) -> None:
    """Lets one stand-in module answer for the submodules that the real library spreads its names over."""
    for path in paths:
        parts = path.split(".")
        for depth, part in enumerate(parts, 1):
            sys.modules.setdefault(".".join([module, *parts[:depth]]), sys.modules[module])
            vars(sys.modules[module]).setdefault(part, sys.modules[module])
