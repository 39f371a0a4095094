"""The base of torchvision's datasets."""

import os
from collections.abc import Callable
from typing import Any

from torch.utils.data import Dataset

Transform = Callable[..., Any] | None


class StandardTransform:
    def __init__(self, transform: Transform = None, target_transform: Transform = None) -> None:
        self.transform, self.target_transform = transform, target_transform

    def __call__(self, input: Any, target: Any) -> tuple[Any, Any]:
        return transformed(self, input, target)


def transformed(owner: Any, image: Any, target: Any) -> tuple[Any, Any]:
    """Applies the owner's `transform` and `target_transform`, where it has them."""
    if owner.transform is not None:
        if not callable(owner.transform):
            raise TypeError(f"'{type(owner.transform).__name__}' object is not callable")
        image = owner.transform(image)
    return image, target if owner.target_transform is None else owner.target_transform(target)


class VisionDataset(Dataset):
    def __init__(
        self,
        root: Any = None,
        transforms: Transform = None,
        transform: Transform = None,
        target_transform: Transform = None,
    ) -> None:
        self.root = os.path.expanduser(root) if isinstance(root, str) else root
        self.transform, self.target_transform = transform, target_transform
        if transform is not None or target_transform is not None:
            if transforms is not None:
                raise ValueError("Only transforms or transform/target_transform can be passed as argument")
            transforms = StandardTransform(transform, target_transform)
        self.transforms = transforms

    def __len__(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        facts = [f"Number of datapoints: {len(self)}", f"Root location: {self.root}"]
        return "\n    ".join([f"Dataset {type(self).__name__}", *facts])
