"""Datasets described by a COCO annotation file."""

import json
import os
from typing import Any

from batchlens import bridge
from PIL import Image

from .vision import Transform, VisionDataset


class CocoDetection(VisionDataset):
    def __init__(
        self,
        root: Any,
        annFile: Any,
        transform: Transform = None,
        target_transform: Transform = None,
        transforms: Transform = None,
    ) -> None:
        super().__init__(root, transforms, transform, target_transform)
        try:
            with open(annFile) as file:
                document = json.load(file)
        except (OSError, ValueError) as error:
            raise bridge.blame(error, [os.fspath(annFile)], "Unreadable") from None
        self._names = {image["id"]: image["file_name"] for image in document.get("images", [])}
        self._annotations: dict[Any, list[Any]] = {}
        for annotation in document.get("annotations", []):
            self._annotations.setdefault(annotation["image_id"], []).append(annotation)
        self.ids = sorted(self._names)

    @property
    def coco(self) -> Any:
        return bridge.unknown("pycocotools.coco.COCO")

    def _load_image(self, id: Any) -> Any:
        return Image.open(os.path.join(self.root, self._names[id])).convert("RGB")

    def _load_target(self, id: Any) -> list[Any]:
        return list(self._annotations.get(id, []))

    def __getitem__(self, index: int) -> Any:
        if not -len(self.ids) <= index < len(self.ids):
            raise IndexError("list index out of range")
        sample = self._load_image(self.ids[index]), self._load_target(self.ids[index])
        return sample if self.transforms is None else self.transforms(*sample)

    def __len__(self) -> int:
        return len(self.ids)


class CocoCaptions(CocoDetection):
    def _load_target(self, id: Any) -> list[Any]:
        return [annotation["caption"] for annotation in super()._load_target(id)]
