"""Small files, made from nothing, that show each rule of the nine loaders."""

from collections.abc import Iterator

from . import bitmaps, containers, gif, jpeg, png, tiff
from .pictures import File


def all_files() -> Iterator[File]:
    for module in (jpeg, png, gif, bitmaps, tiff, containers):
        yield from module.files()
