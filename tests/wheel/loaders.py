"""Small datasets on disk, and the comparison of a check with a real epoch."""

import io

from epoch import real_epoch

import batchlens
import numpy as np
import torch
from PIL import Image
from torch.utils.data import Dataset
from torchvision.transforms import functional

COUNT = 600
# Under the seed that the tests use, it is in none of the batches that every check makes.
ODD = 418


def picture(number, size=(24, 16), mode="RGB", kind="JPEG"):
    pixels = np.random.default_rng(number).integers(0, 255, (size[1], size[0], 3), dtype=np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(buffer, kind)
    return buffer.getvalue()


def write_photos(folder, count=COUNT, size=lambda number: (24, 16)):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"img_{number:04}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_bytes(picture(number, size(number)))
    return paths


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-60])


def load(path, size=(16, 16)):
    return functional.to_tensor(Image.open(path).convert("RGB").resize(size))


class Photos(Dataset):
    def __init__(self, paths, read=load):
        self.paths, self.read = paths, read

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        return self.read(self.paths[index])


def check_witnesses(loader, step=None, **options):
    """Checks with no time for the other samples, and requires the very outcome of the epoch that follows."""
    torch.manual_seed(0)
    report = batchlens.check(loader, step, **{"budget": 0, **options})
    real = real_epoch(loader, step)
    if real is None:
        assert report.verdict == "passes", report
    else:
        assert report.verdict == "crashes", (real, report)
        failure = report.failure
        assert (failure["type"].split(".")[-1], failure["message"], failure["step"]) == real, report
    return report


def blamed(report, severity="crash"):
    findings = [finding for finding in report.findings if finding["severity"] == severity]
    return {report.root / file for finding in findings for file in finding["files"]}


def assert_found_by_kind(report, *files):
    assert blamed(report) == set(files), report
    assert report.samples["unchecked"] == 0, report
    assert report.samples["run"] < report.samples["total"] / 2, report
