"""Record what default_collate and torch.stack do with every pair of sample fields, and sampler orders."""

from __future__ import annotations

import itertools
import json
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from tensordict import TensorDict
from torch.utils.data import DataLoader, DistributedSampler, default_collate

RECORDINGS = Path(__file__).resolve().parents[1] / "tests" / "recordings"


def array(kind: str, dtype: str, *shape: int) -> dict[str, Any]:
    return {kind: dtype, "shape": list(shape)}


FIELDS: list[Any] = [
    None, True, 3, 0.5, {"nan": True}, "text", {"bytes": True}, {"path": True}, {"pil": "RGB"},
    [], [1], [1, 2], [0.5, 1.5], ["a", "b"], [[1, 2], [3, 4]], {"tuple": [1, "a"]},
    {"dict": {"a": 1}}, {"dict": {"b": 1}}, {"dict": {"a": None}}, {"dict": {"a": 1, "b": "x"}},
    array("tensor", "float32", 3, 4, 4), array("tensor", "float32", 4, 4, 4),
    array("tensor", "float32", 1, 4, 4), array("tensor", "float32", 4, 4),
    array("tensor", "float32", 3, 2, 8),
    array("tensor", "float32", 0, 4), array("tensor", "float32", 0), array("tensor", "float64", 3, 4, 4),
    array("tensor", "uint8", 3, 4, 4), array("tensor", "uint16", 3, 4, 4), array("tensor", "int32", 3, 4, 4),
    array("tensor", "bool", 3, 4, 4), array("tensor", "int64"), array("tensor", "int64", 2),
    array("numpy", "uint8", 4, 4, 3), array("numpy", "uint8", 4, 4, 4), array("numpy", "float64", 4, 4, 3),
    array("numpy", ">u2", 4, 4), array("numpy", "object", 2), array("numpy", "int64", 2),
    array("scalar", "int64"), array("scalar", "float32"), array("scalar", "float64"), array("scalar", "bool"),
    array("scalar", "uint8"),
    {"tensordict": {"a": 1}},
]  # fmt: skip
CAPTIONS: list[Any] = ["text", "other", None, {"nan": True}, 3, [1], [1, 2], ["a", "b"], ["a"]]


def build(spec: Any) -> Any:
    if isinstance(spec, list):
        return [build(item) for item in spec]
    if not isinstance(spec, dict):
        return spec
    kind, detail = next(iter(spec.items()))
    builders: dict[str, Callable[[], Any]] = {
        "nan": lambda: float("nan"),
        "bytes": lambda: b"bytes",
        "path": lambda: Path("a.jpg"),
        "pil": lambda: Image.new(detail, (4, 4)),
        "tuple": lambda: tuple(build(detail)),
        "dict": lambda: {key: build(value) for key, value in detail.items()},
        "tensordict": lambda: TensorDict({key: build(value) for key, value in detail.items()}, batch_size=[]),
        "tensor": lambda: torch.zeros(spec["shape"], dtype=getattr(torch, detail)),
        "numpy": lambda: np.zeros(spec["shape"], detail),
        "scalar": lambda: np.dtype(detail).type(1),
    }
    return builders[kind]()


def describe(batch: Any) -> Any:
    """Tensors by dtype and shape, containers by their items, and the rest by nothing."""
    if isinstance(batch, torch.Tensor):
        return f"{str(batch.dtype).removeprefix('torch.')}{list(batch.shape)}"
    if isinstance(batch, TensorDict):
        return f"TensorDict{list(batch.batch_size)}"
    if isinstance(batch, dict):
        return {key: describe(value) for key, value in batch.items()}
    return [describe(item) for item in batch] if isinstance(batch, list | tuple) else "-"


class Described:
    """Collates inside the loader, in its worker if it has one, and sends back only text."""

    def __init__(self, collate: Callable[[Any], Any]) -> None:
        self.collate = collate

    def __call__(self, samples: list[Any]) -> str:
        try:
            return json.dumps(describe(self.collate(samples)), separators=(",", ":"))
        except Exception as error:
            return f"{type(error).__name__}: {re.sub(r'0x[0-9a-f]+', '0x...', str(error))}"


def collated(fields: list[Any], size: int, collate: Callable[[Any], Any], workers: int) -> list[str]:
    batches = [list(batch) for batch in itertools.product(range(len(fields)), repeat=size)]
    samples: Any = [build(field) for field in fields]
    return list(
        DataLoader(samples, batch_sampler=batches, collate_fn=Described(collate), num_workers=workers)
    )


def suites() -> Iterator[dict[str, Any]]:
    """Results are for every sequence of `size` fields, in the order of itertools.product."""
    tensordicts = [
        {"tensordict": {"image": array("tensor", "float32", 3, 4, 4), "caption": c}} for c in CAPTIONS
    ]
    tensors = [field for field in FIELDS if isinstance(field, dict) and "tensor" in field]
    plans: list[tuple[list[Any], int, Callable[[Any], Any], int]] = [
        (FIELDS, 2, default_collate, 0),
        (FIELDS, 2, default_collate, 1),
        (tensors[:3] + tensors[7:9], 3, default_collate, 1),
        ([None, True, 3, 0.5, "text"], 3, default_collate, 0),
        (FIELDS[::3], 2, torch.stack, 0),
        (tensordicts, 2, torch.stack, 0),
        (tensordicts[:4], 3, torch.stack, 0),
    ]
    for fields, size, collate, workers in plans:
        results = collated(fields, size, collate, workers)
        texts = sorted(set(results))
        yield {
            "collate": collate.__name__, "workers": workers, "fields": fields, "size": size,
            "texts": texts, "results": [texts.index(result) for result in results],
        }  # fmt: skip


def orders() -> Iterator[dict[str, Any]]:
    for length, seed in [(1, 0), (7, 0), (23, 42), (700, 2**40 + 5), (10, -3)]:
        indices: Any = range(length)
        loader = DataLoader(indices, length, shuffle=True, generator=torch.Generator().manual_seed(seed))
        yield {"length": length, "seed": seed, "epochs": [list(loader)[0].tolist() for _ in range(2)]}
    for length, world, shuffle, drop_last in itertools.product(
        [1, 10, 13], [2, 4], [False, True], [False, True]
    ):
        indices = range(length)
        ranks = [
            list(DistributedSampler(indices, world, rank, shuffle, 7, drop_last)) for rank in range(world)
        ]
        yield {"length": length, "seed": 7 if shuffle else None, "drop_last": drop_last, "ranks": ranks}


def main() -> None:
    warnings.simplefilter("ignore")
    for name, lines in [("collate.jsonl", suites()), ("orders.jsonl", orders())]:
        (RECORDINGS / name).write_text(
            "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        )


if __name__ == "__main__":
    main()
