"""Records what torchvision does with seeded random combinations of image mode, size and transforms.

A line holds a Pipeline's `transforms` and how often each outcome came up. Where a continuous draw decides
a size, an outcome is its text with `#` for each number, beside the least and the most that each came to.
"""

import json
import random
import re
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

from transforms import Step, build, make_image, random_mode, random_steps

import numpy as np
import torch
from PIL import Image

RECORDING = Path(__file__).resolve().parents[1] / "tests/recordings/transforms.jsonl"
COMBINATIONS = 2400
FIRST_DRAWS, FURTHER_DRAWS = 12, 200
NUMBER = re.compile(r"\b\d+\b")


def describe(value: Any) -> str:
    if isinstance(value, Image.Image):
        return f"PIL {value.mode} {value.width} by {value.height}"
    if isinstance(value, tuple):
        return " + ".join(f"{count} of {text}" for text, count in Counter(map(describe, value)).items())
    dtype = str(value.dtype).removeprefix("torch.")
    return (
        f"{'scalar' if isinstance(value, np.generic) else type(value).__name__} {dtype} {list(value.shape)}"
    )


def has_continuous_size(steps: list[Step]) -> bool:
    def is_continuous(step: Step) -> bool:
        degrees = step.get("degrees")
        if step.get("expand"):
            return not (isinstance(degrees, list) and degrees[0] == degrees[1])
        return step["op"] in ("v2.RandomZoomOut", "v2.ScaleJitter") or has_continuous_size(
            step.get("transforms", [])
        )

    return any(map(is_continuous, steps))


def bounded(outcomes: Counter[str]) -> list[list[Any]]:
    groups: dict[str, list[str]] = {}
    for text in outcomes:
        groups.setdefault(NUMBER.sub("#", text), []).append(text)
    rows = []
    for pattern, texts in groups.items():
        numbers = np.array([[int(number) for number in NUMBER.findall(text)] for text in texts])
        rows.append(
            [pattern, sum(outcomes[text] for text in texts), numbers.min(0).tolist(), numbers.max(0).tolist()]
        )
    return rows


def record(seed: int) -> dict[str, Any]:
    rng = random.Random(seed)
    mode, size, steps = random_mode(rng), [rng.randint(3, 40), rng.randint(3, 40)], random_steps(rng)
    transform, image = build(steps), make_image(mode, *size)
    torch.manual_seed(seed)
    random.seed(seed)

    def draw() -> str:
        try:
            return describe(transform(image.copy()))
        except Exception as error:
            return f"{type(error).__name__}: {error}"

    outcomes = Counter(draw() for _ in range(FIRST_DRAWS))
    if len(outcomes) > 1 or re.search(r"Aug|RandomGrayscale|RandomChoice|Distort", json.dumps(steps)):
        outcomes.update(draw() for _ in range(FURTHER_DRAWS))
    line = {"mode": mode, "size": size, "transforms": steps}
    if has_continuous_size(steps):
        return {**line, "ranges": bounded(outcomes)}
    return {**line, "outcomes": dict(outcomes)}


def main() -> None:
    warnings.simplefilter("ignore")
    first_seed = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    lines = (json.dumps(record(first_seed + index), separators=(",", ":")) for index in range(COMBINATIONS))
    RECORDING.write_text("\n".join(lines) + "\n")
    print(f"transforms: {COMBINATIONS} combinations")


if __name__ == "__main__":
    main()
