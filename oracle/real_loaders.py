"""Each layout's real loader, on the folders of tests/clean/datasets.js."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image
from torchvision import datasets as vision

ROOT = Path(__file__).resolve().parents[1]
NODE = shutil.which("node") or "node"


class Sample(NamedTuple):
    stem: str
    split: str
    #: RGB, as height x width x 3.
    pixels: Any
    label: int | None = None
    #: Each is a label, then left, top, right and bottom.
    boxes: list[list[int]] | None = None
    mask: Any = None


def from_node(program: str, scratch: str) -> Any:
    """What a module prints as JSON. It is given a folder that outlives it."""
    command = [NODE, "--input-type=module", "--eval", program, scratch]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def batchlens(*arguments: str | Path, given: str = "") -> str:
    command = [NODE, str(ROOT / "dist" / "cli.js"), *map(str, arguments)]
    return subprocess.run(command, input=given, check=True, text=True, stdout=subprocess.PIPE).stdout


def rgb(path: str | Path) -> Any:
    return np.array(Image.open(path).convert("RGB"))


def image_folder(folder: Path, split: str) -> Iterator[Sample]:
    dataset = vision.ImageFolder(folder / split)
    for (path, _), (image, label) in zip(dataset.samples, dataset, strict=True):
        yield Sample(Path(path).stem, split, np.array(image), label)


def table(folder: Path, split: str) -> Iterator[Sample]:
    for row in pd.read_csv(folder / f"{split}.csv").to_dict("records"):
        yield Sample(Path(row["file"]).stem, split, rgb(folder / row["file"]), row["label"])


def hugging_face(folder: Path, split: str) -> Iterator[Sample]:
    import datasets

    loaded = datasets.load_dataset("imagefolder", data_dir=str(folder), cache_dir=f"{folder}.cache")
    split = "validation" if split == "val" else split
    for row in loaded[split]:
        yield Sample(Path(row["image"].filename).stem, split, np.array(row["image"]), row["label"])


def yolo(folder: Path, split: str) -> Iterator[Sample]:
    from ultralytics.data.dataset import YOLODataset
    from ultralytics.data.utils import check_det_dataset
    from ultralytics.utils.patches import imread

    # Ultralytics leaves its caches beside the labels.
    copy = shutil.copytree(folder, f"{folder}.{split}", dirs_exist_ok=True)
    config = check_det_dataset(f"{copy}/data.yaml", autodownload=False)
    dataset = YOLODataset(config[split], data=config, imgsz=64, augment=False)
    for index, entry in enumerate(dataset.labels):
        assert len(dataset[index]["cls"]) == len(entry["cls"])
        height, width = entry["shape"]
        boxes = [
            [int(label[0]), *(round(float(at)) for at in (x - w / 2, y - h / 2, x + w / 2, y + h / 2))]
            for label, (x, y, w, h) in zip(entry["cls"], entry["bboxes"] * ([width, height] * 2), strict=True)
        ]
        yield Sample(Path(entry["im_file"]).stem, split, imread(entry["im_file"])[..., ::-1], boxes=boxes)


def coco(folder: Path, split: str) -> Iterator[Sample]:
    dataset = vision.CocoDetection(folder / split, str(folder / "annotations" / f"instances_{split}.json"))
    for number, (image, target) in zip(dataset.ids, dataset, strict=True):
        boxes = [[one["category_id"], x, y, x + w, y + h] for one in target for x, y, w, h in [one["bbox"]]]
        yield Sample(Path(dataset.coco.imgs[number]["file_name"]).stem, split, np.array(image), boxes=boxes)


def voc(folder: Path, split: str) -> Iterator[Sample]:
    for stem in (folder / "ImageSets" / "Main" / f"{split}.txt").read_text().split():
        parsed = vision.VOCDetection.parse_voc_xml(
            ElementTree.parse(folder / "Annotations" / f"{stem}.xml").getroot()
        )
        boxes = [
            [int(one["name"][-1]), *map(int, one["bndbox"].values())]
            for one in parsed["annotation"]["object"]
        ]
        yield Sample(stem, split, rgb(folder / "JPEGImages" / f"{stem}.jpg"), boxes=boxes)


def webdataset(folder: Path, split: str) -> Iterator[Sample]:
    import webdataset as wds

    for row in wds.WebDataset(sorted(map(str, folder.glob("*.tar"))), shardshuffle=False).decode("pil"):
        yield Sample(row["__key__"], split, np.array(row["png"]), row["cls"])


def by_hand(folder: Path, split: str) -> Iterator[Sample]:
    """For the layouts that have no loader of their own."""
    for path in sorted(folder.glob("images/*.png")) or sorted(folder.glob("*.png")):
        mask, shapes = folder / "masks" / path.name, path.with_suffix(".json")
        drawn = json.loads(shapes.read_text())["shapes"] if shapes.exists() else []
        boxes = [[int(shape["label"][-1]), *shape["points"][0], *shape["points"][1]] for shape in drawn]
        yield Sample(
            path.stem,
            split,
            rgb(path),
            None,
            boxes or None,
            np.array(Image.open(mask)) if mask.exists() else None,
        )


def load(layout: str, folder: Path) -> list[Sample]:
    with_splits = {
        "image-folder": image_folder,
        "table": table,
        "hugging-face": hugging_face,
        "yolo": yolo,
        "coco": coco,
        "voc": voc,
    }
    if layout in with_splits:
        return [sample for split in ("train", "val") for sample in with_splits[layout](folder, split)]
    return list((webdataset if layout == "webdataset" else by_hand)(folder, "train"))
