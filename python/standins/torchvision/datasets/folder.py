"""Datasets with a folder for each class."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from batchlens import bridge
from PIL import Image, ImageFile

from .vision import Transform, VisionDataset, transformed

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")

Extensions = str | Sequence[str] | None
FileTest = Callable[[str], bool] | None


def has_file_allowed_extension(filename: str, extensions: str | Sequence[str]) -> bool:
    return filename.lower().endswith(extensions if isinstance(extensions, str) else tuple(extensions))


def is_image_file(filename: str) -> bool:
    return has_file_allowed_extension(filename, IMG_EXTENSIONS)


def find_classes(directory: Any) -> tuple[list[str], dict[str, int]]:
    try:
        with os.scandir(directory) as entries:
            classes = sorted(entry.name for entry in entries if entry.is_dir())
    except OSError as error:
        raise error from None
    if not classes:
        raise bridge.blame(
            FileNotFoundError(f"Couldn't find any class folder in {directory}."), [], "MissingFile"
        )
    return classes, {name: index for index, name in enumerate(classes)}


def _files_under(folder: str) -> list[str]:
    walk = sorted(os.walk(folder, followlinks=True))
    return [os.path.join(parent, name) for parent, _, names in walk for name in sorted(names)]


def make_dataset(
    directory: Any,
    class_to_idx: dict[str, int] | None = None,
    extensions: Extensions = None,
    is_valid_file: FileTest = None,
    allow_empty: bool = False,
) -> list[tuple[str, int]]:
    directory = os.path.expanduser(directory)
    if class_to_idx is None:
        class_to_idx = find_classes(directory)[1]
    elif not class_to_idx:
        raise ValueError("'class_to_index' must have at least one entry to collect any samples.")
    if (extensions is None) == (is_valid_file is None):
        raise ValueError("Both extensions and is_valid_file cannot be None or not None at the same time")
    accepts = is_valid_file or (lambda path: has_file_allowed_extension(path, extensions or ()))
    folders = {name: os.path.join(directory, name) for name in sorted(class_to_idx)}
    files = {name: list(filter(accepts, _files_under(folder))) for name, folder in folders.items()}
    empty = [name for name, paths in files.items() if not paths]
    if empty and not allow_empty:
        message = f"Found no valid file for the classes {', '.join(empty)}. "
        if extensions is not None:
            listed = extensions if isinstance(extensions, str) else ", ".join(extensions)
            message += f"Supported extensions are: {listed}"
        raise bridge.blame(FileNotFoundError(message), [folders[name] for name in empty], "MissingFile")
    return [(path, class_to_idx[name]) for name, paths in files.items() for path in paths]


def pil_loader(path: Any) -> Any:
    source = bridge.source(path)
    try:
        return bridge.load(source, "pil-rgb", truncated=ImageFile.LOAD_TRUNCATED_IMAGES)
    except Exception:
        pass
    # The long way round gives the error as it reads for an open file.
    with open(path, "rb") as file:
        return Image.open(file).convert("RGB")


default_loader = pil_loader


class DatasetFolder(VisionDataset):
    def __init__(
        self,
        root: Any,
        loader: Callable[[str], Any],
        extensions: Extensions = None,
        transform: Transform = None,
        target_transform: Transform = None,
        is_valid_file: FileTest = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.loader, self.extensions = loader, extensions
        self.classes, self.class_to_idx = self.find_classes(self.root)
        self.samples = self.make_dataset(
            self.root,
            class_to_idx=self.class_to_idx,
            extensions=extensions,
            is_valid_file=is_valid_file,
            allow_empty=allow_empty,
        )
        self.targets = [target for _, target in self.samples]

    make_dataset = staticmethod(make_dataset)

    def find_classes(self, directory: Any) -> tuple[list[str], dict[str, int]]:
        return find_classes(directory)

    def __getitem__(self, index: int) -> Any:
        try:
            path, target = self.samples[index]
        except (IndexError, TypeError) as error:
            raise error from None
        return transformed(self, self.loader(path), target)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(DatasetFolder):
    def __init__(
        self,
        root: Any,
        transform: Transform = None,
        target_transform: Transform = None,
        loader: Callable[[str], Any] = default_loader,
        is_valid_file: FileTest = None,
        allow_empty: bool = False,
    ) -> None:
        extensions = IMG_EXTENSIONS if is_valid_file is None else None
        super().__init__(root, loader, extensions, transform, target_transform, is_valid_file, allow_empty)
        self.imgs = self.samples


__getattr__ = bridge.fallback(__name__)
