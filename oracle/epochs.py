"""Runs one epoch of a Pipeline on the real libraries."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from transforms import build

import skimage.io
import torch
from PIL import Image
from tensordict import TensorDict
from torch.utils.data import DataLoader, Dataset, DistributedSampler

Json = dict[str, Any]

LOADERS: dict[str, Callable[[Any], Any]] = {
    "pil": Image.open,
    "pil-rgb": lambda file: Image.open(file).convert("RGB"),
    "skimage": skimage.io.imread,
}
COLLATE: dict[str | None, Any] = {
    None: None,
    "default_collate": None,
    "torch.stack": torch.stack,
    "list": list,
}
WORKER_ERROR = re.compile(r"Caught (\w+) in DataLoader worker process")


class Row(NamedTuple):
    file: Any
    label: int | None
    fields: Json


class Samples(Dataset[Any]):
    def __init__(self, rows: Sequence[Row], pipeline: Json) -> None:
        self.rows = rows
        self.load = LOADERS[pipeline["loader"]]
        self.transform = build(pipeline["transforms"])
        self.options = pipeline.get("sample", {})
        self.squeezes = pipeline.get("model", {}).get("squeezes_targets", False)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Any:
        file, label, fields = self.rows[index]
        sample = {"image": self.transform(self.load(file))}
        if label is not None:
            sample["label"] = torch.tensor([label]) if self.squeezes else label
        container = self.options.get("container", "tuple")
        if container == "tuple":
            return tuple(sample.values()) if len(sample) > 1 else sample["image"]
        for name, cell in fields.items():
            sample[name] = cell if cell == cell else self.options.get("fill_blank", cell)  # noqa: PLR0124 (NaN)
        return TensorDict(sample, batch_size=[]) if container == "tensordict" else sample


def make_loader(samples: Samples, options: Json, rank: int) -> DataLoader[Any]:
    shuffle, seed = options.get("shuffle", False), options.get("seed")
    order: Json = {
        "shuffle": shuffle,
        "generator": None if seed is None else torch.Generator().manual_seed(seed),
    }
    if "world_size" in options:
        order = {"sampler": DistributedSampler(samples, options["world_size"], rank, shuffle, seed or 0)}
    collate = options.get(
        "collate_fn", "torch.stack" if samples.options.get("container") == "tensordict" else None
    )
    settings = {name: options[name] for name in ("batch_size", "drop_last", "num_workers") if name in options}
    return DataLoader(samples, collate_fn=COLLATE[collate], **settings, **order)


def train_step(batch: Any, model: Json) -> None:
    if not (model.get("batch_norm") or model.get("squeezes_targets")):
        return
    labels = batch[1] if isinstance(batch, list) else batch["label"]
    if model.get("batch_norm"):
        torch.nn.BatchNorm1d(512)(torch.zeros(len(labels), 512))
    if model.get("squeezes_targets"):
        torch.nn.functional.cross_entropy(torch.zeros(len(labels), 10), labels.squeeze())


def innermost(error: Exception) -> str:
    """The exception's last line; for a worker's, that of the one inside."""
    text = f"{type(error).__name__}: {error}"
    if WORKER_ERROR.search(text):
        text = re.sub(r"\A(?: .*\n)+", "", text.rpartition("Traceback (most recent call last):\n")[2])
        text = re.sub(r"\A[\w.]+\.(?=\w+:)", "", text)
    return text.strip()


def run_epoch(rows: Sequence[Row], pipeline: Json) -> Json:
    """The first exception of any rank, with its step; or else the first batch's images."""
    options = pipeline["dataloader"]
    failures: list[Json] = []
    first: Any = None
    for rank in range(options.get("world_size", 1)):
        step, batches = 0, iter(make_loader(Samples(rows, pipeline), options, rank))
        try:
            for batch in batches:
                first = batch if first is None else first
                train_step(batch, pipeline.get("model", {}))
                step += 1
        except Exception as error:
            failures.append({"step": step, "rank": rank, "error": innermost(error)})
        # Left to the garbage collector, a failed worker takes five seconds to end.
        getattr(batches, "_shutdown_workers", lambda: None)()
    if failures:
        return min(failures, key=lambda failure: failure["step"])
    images = first[0] if isinstance(first, list) else first["image"] if hasattr(first, "keys") else first
    if not isinstance(images, torch.Tensor):
        return {"batches": first is not None}
    return {"batches": True, "shape": list(images.shape), "dtype": str(images.dtype).removeprefix("torch.")}
