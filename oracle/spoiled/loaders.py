"""The real loaders. Each reads every sample in the working directory, and counts those of training."""

import glob
import os
import tempfile
from collections.abc import Callable
from typing import Any

os.environ.update(HF_HUB_OFFLINE="1", YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0")
os.environ["YOLO_CONFIG_DIR"] = tempfile.mkdtemp()

import webdataset  # noqa: E402

import datasets  # noqa: E402
from torch.utils.data import RandomSampler  # noqa: E402
from torchvision.datasets import CocoDetection, ImageFolder  # noqa: E402

datasets.disable_progress_bars()


def read_all(splits: list[Any]) -> int:
    # A DataLoader that shuffles makes one of these, which refuses a split without samples.
    for split in splits:
        RandomSampler(split)
    for split in splits:
        for index in range(len(split)):
            split[index]
    return len(splits[0])


def image_folder() -> int:
    roots = [root for root in ("train", "val", "test") if os.path.isdir(root)]
    return read_all([ImageFolder(root) for root in roots or ["."]])


def yolo_splits(path: str) -> dict[str, Any]:
    # Importing it replaces Image.open, so it comes after the other loaders.
    from ultralytics.data import YOLODataset, utils

    # It would download a font.
    utils.check_font = lambda font: None
    config = utils.check_det_dataset(path, autodownload=False)
    task = "pose" if "kpt_shape" in config else "detect"
    return {
        name: YOLODataset(config[name], data=config, task=task, imgsz=32, augment=name == "train")
        for name in ("train", "val")
    }


def yolo() -> int:
    return read_all(list(yolo_splits("data.yaml").values()))


def coco() -> int:
    return read_all(
        [CocoDetection(split, f"annotations/instances_{split}.json") for split in ("train", "val")]
    )


def hugging_face() -> int:
    with tempfile.TemporaryDirectory() as cache:
        splits = datasets.load_dataset("imagefolder", data_dir=".", cache_dir=cache)
        read_all(list(splits.values()))
        train = splits["train"]
        pictures = [name for name, kind in train.features.items() if isinstance(kind, datasets.Image)]
        return sum(any(row[name] is not None for name in pictures) for row in train)


def shards() -> int:
    samples = webdataset.WebDataset(sorted(glob.glob("*.tar")), shardshuffle=False).decode("pil")
    return sum(any(hasattr(field, "getbands") for field in sample.values()) for sample in samples)


LOADERS: dict[str, Callable[[], int]] = {
    "image-folder": image_folder,
    "yolo": yolo,
    "coco": coco,
    "hugging-face": hugging_face,
    "webdataset": shards,
}
