"""Times `batchlens.check` on photos with one planted fault, and prints a line of JSON for each of ten.

    python bench/planted.py DIR [--repeat N] [--verify]

DIR is not changed: one sample is pointed at a file elsewhere. With --verify, a real epoch must fail alike.
"""

import argparse
import io
import json
import os
import resource
import struct
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from epoch import real_epoch

import batchlens
import torch
from PIL import Image
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

WORKERS = 2
BAD_LABEL = "a label past the model's outputs"


def saved(photo: bytes, mode: str, image_format: str) -> bytes:
    buffer = io.BytesIO()
    Image.open(io.BytesIO(photo)).convert(mode).save(buffer, image_format)
    return buffer.getvalue()


def with_a_hole(file: bytes) -> bytes:
    return file[:2000] + bytes(4096) + file[6096:]


def enormous(photo: bytes) -> bytes:
    file = saved(photo, "RGB", "JPEG")
    frame = file.index(b"\xff\xc0")
    return file[: frame + 5] + struct.pack(">HH", 20_000, 20_000) + file[frame + 9 :]


FAULTS: dict[str, Callable[[bytes], bytes | None]] = {
    "none": lambda photo: photo,
    "a JPEG that is cut short": lambda photo: photo[: len(photo) // 2],
    "an empty file": lambda _: b"",
    "an error page": lambda _: b"<!DOCTYPE html><html><body>404 Not Found</body></html>",
    "a missing file": lambda _: None,
    "a gray JPEG": lambda photo: saved(photo, "L", "JPEG"),
    "a CMYK JPEG": lambda photo: saved(photo, "CMYK", "JPEG"),
    "a PNG with alpha": lambda photo: saved(photo, "RGBA", "PNG"),
    "a PNG with damaged data": lambda photo: with_a_hole(saved(photo, "RGB", "PNG")),
    "a header of 400 megapixels": enormous,
    BAD_LABEL: lambda photo: photo,
}


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure(folder: str, fault: str, scratch: Path, repeat: int, verify: bool) -> dict[str, object]:
    # The epoch of peers.py, but that nothing converts the pictures to RGB.
    steps = [
        transforms.Resize(256),
        transforms.CenterCrop(224),
        transforms.ToTensor(),
        transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ]
    dataset = datasets.ImageFolder(folder, transforms.Compose(steps), loader=Image.open)
    index, classes = len(dataset) * 5 // 7, len(dataset.classes)
    original, label = dataset.samples[index]
    planted = scratch / f"{list(FAULTS).index(fault)}.jpg"
    if (contents := FAULTS[fault](Path(original).read_bytes())) is not None:
        planted.write_bytes(contents)
    dataset.samples[index] = (str(planted), classes if fault == BAD_LABEL else label)
    loader = DataLoader(dataset, batch_size=32, shuffle=True, num_workers=WORKERS)

    def loss(batch: Any) -> object:
        return torch.nn.functional.cross_entropy(torch.zeros(len(batch[1]), classes), batch[1])

    step = loss if fault == BAD_LABEL else None
    timings = []
    for _ in range(repeat):
        started, cpu = time.perf_counter(), cpu_seconds()
        report = batchlens.check(loader, step, budget=0 if verify else None, progress=False)
        timings.append((time.perf_counter() - started, cpu_seconds() - cpu))

    crashes = [finding for finding in report.findings if finding["severity"] == "crash"]
    blamed = [report.root / file for finding in crashes for file in finding["files"]]
    expected = ("passes", []) if fault == "none" else ("crashes", [planted])
    found = report.failure and (report.failure["type"], report.failure["step"])
    real = real_epoch(loader, step) if verify else None
    if (report.verdict, blamed) != expected or verify and found != (real and real[::2]):
        sys.exit(f"check is wrong about {fault}:\n{report}")
    seconds, cpu = sorted(timings)[repeat // 2]
    return {"fault": fault, "seconds": seconds, "cpuSeconds": cpu, "found": found, **report.samples}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--verify", action="store_true")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:WORKERS])
    with tempfile.TemporaryDirectory() as scratch:
        for fault in FAULTS:
            row = measure(arguments.folder, fault, Path(scratch), arguments.repeat, arguments.verify)
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
