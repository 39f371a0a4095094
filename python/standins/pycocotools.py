"""The index over a COCO annotation file. A mask has its shape, and no pixels."""

import collections
import json
from typing import Any

import numpy as np
from _framework import PartlyModelled
from _submodules import submodule
from batchlens import bridge


def _several(value: Any) -> list[Any]:
    is_sequence = hasattr(type(value), "__len__") and getattr(value, "ndim", 1) > 0
    return list(value) if is_sequence else [value]


class COCO(PartlyModelled):
    def __init__(self, annotation_file: Any = None) -> None:
        self.dataset: dict[str, Any] = {}
        if annotation_file is not None:
            with open(annotation_file) as file:
                self.dataset = json.load(file)
        self.createIndex()

    def createIndex(self) -> None:
        self.anns, self.imgs, self.cats = (
            {entry["id"]: entry for entry in self.dataset.get(part, ())}
            for part in ("annotations", "images", "categories")
        )
        self.imgToAnns: dict[Any, list[Any]] = collections.defaultdict(list)
        self.catToImgs: dict[Any, list[Any]] = collections.defaultdict(list)
        for annotation in self.dataset.get("annotations", ()):
            self.imgToAnns[annotation["image_id"]].append(annotation)
            if "categories" in self.dataset:
                self.catToImgs[annotation["category_id"]].append(annotation["image_id"])

    def getAnnIds(
        self, imgIds: Any = (), catIds: Any = (), areaRng: Any = (), iscrowd: Any = None
    ) -> list[Any]:
        images, categories = _several(imgIds), _several(catIds)
        of_images = [annotation for image in images for annotation in self.imgToAnns.get(image, ())]
        return [
            annotation["id"]
            for annotation in (of_images if images else self.dataset["annotations"])
            if (not categories or annotation["category_id"] in categories)
            and (not areaRng or areaRng[0] < annotation["area"] < areaRng[1])
            and (iscrowd is None or annotation["iscrowd"] == iscrowd)
        ]

    def getCatIds(self, catNms: Any = (), supNms: Any = (), catIds: Any = ()) -> list[Any]:
        filters = {"name": catNms, "supercategory": supNms, "id": _several(catIds)}
        return [
            one["id"]
            for one in self.dataset["categories"]
            if all(one[key] in wanted for key, wanted in filters.items() if wanted)
        ]

    def getImgIds(self, imgIds: Any = (), catIds: Any = ()) -> list[Any]:
        groups = [set(self.catToImgs[category]) for category in _several(catIds)]
        if images := _several(imgIds):
            groups.insert(0, set(images))
        return list(set.intersection(*groups) if groups else self.imgs)

    def loadAnns(self, ids: Any = ()) -> list[Any]:
        return [self.anns[one] for one in _several(ids)]

    def loadCats(self, ids: Any = ()) -> list[Any]:
        return [self.cats[one] for one in _several(ids)]

    def loadImgs(self, ids: Any = ()) -> list[Any]:
        return [self.imgs[one] for one in _several(ids)]

    def annToMask(self, ann: Any) -> Any:
        image = self.imgs[ann["image_id"]]
        return np.empty((image["height"], image["width"]), np.uint8)


submodule("pycocotools.coco", COCO=COCO)
__getattr__ = bridge.fallback(__name__)
