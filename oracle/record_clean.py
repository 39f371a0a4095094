"""Clean a messy dataset in four layouts, read each copy with its real loader, and train on it for an epoch.

Needs `npm run build` first. Fails unless every sample keeps the label or the boxes that it had in the source.
"""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from real_loaders import ROOT, Sample, batchlens, from_node, load

import torch
from torch.utils.data import DataLoader

FOLDERS = """
import { cpSync } from "node:fs";
import { LAYOUTS, messy } from "./tests/clean/datasets.js";
import { folderOf } from "./tests/support/folders.js";
const layouts = ["image-folder", "table", "yolo", "coco"];
// The same samples with sound pictures, so that the real loader can say what their labels were.
const readable = messy().map((one) => ({ ...one, bytes: messy()[0].bytes }));
for (const layout of layouts) {
  cpSync(folderOf(LAYOUTS[layout](messy())), `${process.argv[1]}/${layout}`, { recursive: true });
  cpSync(folderOf(LAYOUTS[layout](readable)), `${process.argv[1]}/${layout}-readable`, { recursive: true });
}
console.log(JSON.stringify(layouts));
"""


def train(samples: list[Sample]) -> None:
    """The pictures are not resized, so one that still lay on its side would not stack."""
    pairs = [
        (
            torch.from_numpy(one.pixels.copy()).permute(2, 0, 1) / 255,
            one.boxes[0][0] if one.boxes else one.label,
        )
        for one in samples
    ]
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 32, 3), torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for images, labels in DataLoader(pairs, batch_size=4, shuffle=True):  # type: ignore[arg-type, var-annotated]
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(images), labels).backward()
        optimizer.step()


def record(layout: str, scratch: Path) -> dict[str, object]:
    copy = scratch / f"{layout}-clean"
    batchlens("clean", scratch / layout, "--out", copy, "--upright")
    files = sorted(file.relative_to(copy).as_posix() for file in copy.rglob("*") if file.is_file())
    before = {
        one.stem: (one.split, one.label, one.boxes) for one in load(layout, scratch / f"{layout}-readable")
    }
    samples = load(layout, copy)
    assert all((one.split, one.label, one.boxes) == before[one.stem] for one in samples)
    train(samples)
    print(layout, len(samples), "samples trained on")
    return {"files": files, "samples": Counter(one.split for one in samples)}


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(YOLO_CONFIG_DIR=scratch, YOLO_OFFLINE="1", XDG_STATE_HOME=scratch)
        lines = [
            f'"{layout}": {json.dumps(record(layout, Path(scratch)))}'
            for layout in from_node(FOLDERS, scratch)
        ]
    (ROOT / "tests" / "recordings" / "clean.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
