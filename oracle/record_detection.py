"""Records what Ultralytics and CocoDetection find in small folders, for tests/layouts."""

import json
import os
from typing import Any

from folders import ROOT, Files, files, record, save
from spoiled.loaders import yolo_splits

from torchvision.datasets import CocoDetection

BOX = "0 0.5 0.5 0.25 0.5\n"
SPLITS = "train: images/train\nval: images/val\n"
NAMES = "names: [cat, dog]\n"
SOUND = "images/train/a.jpg labels/train/a.txt=box images/val/v.jpg labels/val/v.txt=box"


def yolo_folder(more: str = "", yaml: str = SPLITS + NAMES, **texts: str) -> Files:
    return files(f"data.yaml=yaml {SOUND} {more}", yaml=yaml, box=BOX, **texts)


ROWS = {
    "an empty label file": "\n",
    "a byte-order mark, tabs and blank lines": "\ufeff1\t0.5\t0.5  0.25 0.5 \r\n\r\n" + BOX,
    "lines that end in CR": "1 0.5 0.5 0.25 0.5\r0 0.25 0.25 0.5 0.5\r",
    "other spellings of numbers": "1.0 .5 5e-1 +0.25 1.",
    "a repeated row": BOX + BOX,
    "four fields": BOX + "0 0.5 0.5 0.25\n",
    "a confidence": "0 0.5 0.5 0.25 0.5 0.9\n",
    "pixels": "0 8 6 4 4\n",
    "just over the edge": "0 1.005 -0.005 0.25 0.5\n",
    "a negative width": "0 0.5 0.5 -0.005 0.5\n",
    "no area": "0 0.5 0.5 0 0.5\n",
    "not a number": "0 nan 0.5 0.25 0.5\n",
    "decimal commas": "0 0,5 0,5 0,25 0,5\n",
    "commas": "0,0.5,0.5,0.25,0.5\n",
    "a class by name": "cat 0.5 0.5 0.25 0.5\n",
    "a class too high": "2 0.5 0.5 0.25 0.5\n",
    "a negative class": "-1 0.5 0.5 0.25 0.5\n",
    "half a class": "0.5 0.5 0.5 0.25 0.5\n",
    "a polygon": "1 0.25 0.25 0.75 0.25 0.5 0.75\n",
    "polygons that share a box": "1 0 0 1 0 0 1\n1 1 1 1 0 0 1\n",
    "a polygon and a box": "1 0.25 0.25 0.75 0.25 0.5 0.75\n" + BOX,
    "half a corner": "1 0.25 0.25 0.75 0.25 0.5 0.75 0.5\n",
}

YOLO = {
    **{
        name: yolo_folder("images/train/b.jpg labels/train/b.txt=rows", rows=rows)
        for name, rows in ROWS.items()
    },
    "missing and orphan labels": yolo_folder("images/train/b.jpg labels/train/c.txt=box"),
    "extensions": yolo_folder(
        " ".join(f"images/train/{name}" for name in ["b.PNG", "c.gif", "d.jfif", "e.ppm", ".f.jpg"])
    ),
    "subfolders": yolo_folder("images/train/x/images/b.1.jpg images/train/x/labels/b.1.txt=box"),
    "a picture that is none": yolo_folder("images/train/b.jpg=text"),
    "names by number": yolo_folder(yaml=SPLITS + "names:\n  1: dog\n  '0': 7\n"),
    "nc alone": yolo_folder(yaml=SPLITS + "nc: '2'\n"),
    "a key given twice": yolo_folder(yaml="nc: 80\n" + SPLITS + NAMES + "nc: 2\n"),
    "validation for val": yolo_folder(yaml="train: images/train\nvalidation: images/val\n" + NAMES),
    "paths that climb": yolo_folder(yaml="train: ../images/train\nval: ../images/val\ntest:\n" + NAMES),
    "several folders": yolo_folder(yaml="train: [images/val, images/train]\nval: images/val\n" + NAMES),
    "a list of paths": yolo_folder(
        "images/train/b.jpg list.txt=lines",
        yaml="train: list.txt\nval: images/val\n" + NAMES,
        lines="./images/train/gone.jpg\r\n./images/train/a.jpg\r\n",
    ),
    "no val": yolo_folder(yaml="train: images/train\n" + NAMES),
    "val is not there": yolo_folder(yaml="train: images/train\nval: images/valid\n" + NAMES),
    "train is not there": yolo_folder(yaml="train: images/training\nval: images/val\n" + NAMES),
    "nc and names differ": yolo_folder(yaml=SPLITS + NAMES + "nc: 3\n"),
    "names without brackets": yolo_folder(yaml=SPLITS + "names: cat, dog\n"),
    "names from 1": yolo_folder(yaml=SPLITS + "names: {1: cat, 2: dog}\n"),
    "no label file in train": yolo_folder(
        "images/new/a.jpg", yaml="train: images/new\nval: images/val\n" + NAMES
    ),
    "no sound label in train": yolo_folder(
        "images/new/a.jpg labels/new/a.txt=0", yaml="train: images/new\nval: images/val\n" + NAMES
    ),
}


def coco_folder(images: list[tuple[Any, str]], annotations: list[tuple[int, Any, int]]) -> Files:
    document = {
        "images": [{"id": key, "file_name": name} for key, name in images],
        "annotations": [
            {"id": key, "image_id": image, "category_id": 3, "bbox": [left, 2, 4, 6]}
            for key, image, left in annotations
        ],
        "categories": [{"id": 3, "name": "cat"}],
    }
    return files("a.jpg b.jpg c.jpg coco.json=json", json=json.dumps(document))


COCO = {
    "ids set the order": coco_folder([(10, "a.jpg"), (9, "b.jpg")], [(1, 10, 0), (2, 9, 1), (3, 10, 2)]),
    "ids as floats": coco_folder([(1, "a.jpg")], [(1, 1.0, 0)]),
    "an id in quotes": coco_folder([(1, "a.jpg")], [(1, "1", 0)]),
    "two images with one id": coco_folder([(1, "a.jpg"), (1, "b.jpg")], [(1, 1, 0)]),
    "two annotations with one id": coco_folder([(1, "a.jpg"), (2, "b.jpg")], [(1, 1, 0), (1, 2, 1)]),
    "an image that is not listed": coco_folder([(1, "a.jpg")], [(1, 2, 0)]),
}


def yolo() -> dict[str, Any]:
    splits = {}
    for name, dataset in yolo_splits(f"{ROOT}/data.yaml").items():
        samples = []
        for found in dataset.labels:
            corners = (
                [int(kind), x - width / 2, y - height / 2, width, height]
                for (kind,), (x, y, width, height) in zip(found["cls"], found["bboxes"].tolist(), strict=True)
            )
            boxes = [[round(number, 3) for number in box] for box in corners]
            samples.append([os.path.relpath(found["im_file"], ROOT), *boxes])
        splits[name] = {
            "classes": [kind for _, kind in sorted(dataset.data["names"].items())],
            "samples": samples,
        }
    return splits


def coco() -> dict[str, Any]:
    dataset = CocoDetection(ROOT, f"{ROOT}/coco.json")
    samples = [
        [
            dataset.coco.imgs[key]["file_name"],
            *([0, *map(float, found["bbox"])] for found in dataset[index][1]),
        ]
        for index, key in enumerate(dataset.ids)
    ]
    return {"train": {"classes": ["cat"], "samples": samples}}


def main() -> None:
    detected = {name: record(folder, coco) for name, folder in COCO.items()}
    recording = {"yolo": {name: record(folder, yolo) for name, folder in YOLO.items()}, "coco": detected}
    # The lines after the first are help, with this machine's paths.
    for case in recording["yolo"].values():
        if "raises" in case:
            case["raises"][1] = case["raises"][1].splitlines()[0]
    save("detection", recording)


if __name__ == "__main__":
    main()
