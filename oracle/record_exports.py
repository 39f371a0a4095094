"""Run the exported dataset.py for every layout and kind of archive, against the layout's real loader.

Needs `npm run build` first. Fails unless pixels, labels, masks and boxes agree after a flip and a resize.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

from real_loaders import ROOT, Sample, batchlens, from_node, load

import numpy as np

CASES = """
import { cpSync } from "node:fs";
import { basename } from "node:path";
import { exportCases } from "./tests/clean/datasets.js";
const keep = (path, name) => {
  const copy = `${process.argv[1]}/${name}/${basename(path)}`;
  cpSync(path, copy, { recursive: true });
  return copy;
};
const kept = (one, index) => ({ ...one, data: keep(one.data, index), folder: keep(one.folder, index) });
console.log(JSON.stringify(exportCases().map(kept)));
"""
MIRRORED = {
    "loader": "pil-rgb",
    "transforms": [
        {"op": "RandomHorizontalFlip", "p": 1},
        {"op": "Resize", "size": 64, "interpolation": "nearest"},
        {"op": "PILToTensor"},
    ],
    "sample": {"container": "dict"},
    "dataloader": {"batch_size": 4, "num_workers": 2, "collate_fn": "list"},
}


def exported(data: str, *options: str) -> tuple[str, dict[str, Any]]:
    code = batchlens("audit", data, *options, "--export", "dataset.py=-", given=json.dumps(MIRRORED))
    names: dict[str, Any] = {"__name__": "dataset"}
    exec(code, names)
    return code, names


def compare(ours: dict[str, Any], real: Sample) -> None:
    """Ours has been mirrored and doubled in size."""
    width = real.pixels.shape[1]
    assert np.array_equal(ours["image"].permute(1, 2, 0).numpy()[::2, ::2][:, ::-1], real.pixels)
    assert ours.get("label") == real.label
    assert real.mask is None or np.array_equal(ours["mask"].numpy()[::2, ::2][:, ::-1], real.mask)
    if real.boxes is not None:
        boxes = zip(
            ours["target"]["labels"].tolist(), (ours["target"]["boxes"] / 2).round().tolist(), strict=True
        )
        assert [[label, width - x2, y1, width - x1, y2] for label, (x1, y1, x2, y2) in boxes] == real.boxes


def record(case: dict[str, str]) -> dict[str, Any]:
    real = {(sample.split, sample.stem): sample for sample in load(case["layout"], Path(case["folder"]))}
    _, mirrored = exported(case["data"], "--pipeline", "-")
    seen = []
    for split in mirrored["CLASSES"]:
        loader = mirrored["make_loader"](case["data"], split=split)
        for row, sample in zip(loader.dataset.rows, (one for batch in loader for one in batch), strict=True):
            seen.append((split, Path(row["path"]).stem))
            compare(sample, real[seen[-1]])
    assert sorted(seen) == sorted(real)

    code, usual = exported(case["data"])
    assert all(len(usual["ManifestDataset"](case["data"])[0]) == 2 for one in real.values() if one.label == 0)
    batches = sum(1 for split in usual["CLASSES"] for _ in usual["make_loader"](case["data"], split=split))
    print(case["name"], len(seen), "samples agree")
    return {
        "code": hashlib.sha256(re.sub(r"(?m)^#.*\n", "", code.split("'''")[0]).encode()).hexdigest(),
        "batches": batches,
        "samples": {sample.stem: {"label": sample.label, "boxes": sample.boxes} for sample in real.values()},
    }


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(YOLO_CONFIG_DIR=scratch, YOLO_OFFLINE="1", HF_HUB_OFFLINE="1")
        lines = [
            f"{json.dumps(case['name'])}: {json.dumps(record(case))}" for case in from_node(CASES, scratch)
        ]
    (ROOT / "tests" / "recordings" / "exports.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
