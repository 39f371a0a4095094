"""Record an epoch for seeded random combinations of image modes, sizes, transforms and batch settings."""

from __future__ import annotations

import functools
import json
import random
import tempfile
import warnings
from pathlib import Path

from epochs import Json, Row, run_epoch
from transforms import make_image, random_steps

RECORDING = Path(__file__).resolve().parents[1] / "tests" / "recordings" / "pipelines.jsonl"
COMBINATIONS = 2000
MODES = ["RGB", "RGB", "RGBA", "RGBA", "L", "LA", "I;16"]
SIZES = [(40, 30), (30, 40), (32, 32), (80, 60), (17, 45), (9, 7)]


def random_files(rng: random.Random) -> list[str]:
    """Mostly alike, as real datasets are: "RGB 40 30", with "blank" after it for an empty caption."""
    mode, size = rng.choice(["RGB"] * 5 + MODES), rng.choice(SIZES[:4])
    odd_modes, odd_sizes, blanks = (rng.choice([0, 0, 0.15]) for _ in range(3))

    def file(may_be_blank: bool) -> str:
        width, height = rng.choice(SIZES) if rng.random() < odd_sizes else size
        blank = " blank" if may_be_blank and rng.random() < blanks else ""
        return f"{rng.choice(MODES) if rng.random() < odd_modes else mode} {width} {height}{blank}"

    return [file(index > 0) for index in range(rng.randint(2, 14))]


def random_pipeline(rng: random.Random) -> Json:
    dataloader: Json = {"batch_size": rng.choice([1, 2, 2, 3, 4, 4, 5])}
    choices: Json = {
        "drop_last": (0.25, True),
        "num_workers": (0.15, 1),
        "world_size": (0.2, rng.randint(2, 3)),
    }
    dataloader |= {name: value for name, (chance, value) in choices.items() if rng.random() < chance}
    if rng.random() < 0.5:
        dataloader |= {"shuffle": True, "seed": rng.randrange(1000)}
    steps = random_steps(rng, shapes_only=True)
    if rng.random() < 0.5:
        # Keep half of the runs alive as far as the batches.
        steps = [step for step in steps if step["op"].removeprefix("v2.") in ("Resize", "CenterCrop", "Pad")][
            :2
        ]
        steps.append({"op": rng.choice(["ToTensor", "ToTensor", "PILToTensor", "to-array"])})
    return {
        "loader": rng.choice(["pil", "pil", "pil-rgb"]),
        "transforms": steps,
        "sample": {"container": rng.choice(["tuple", "tuple", "dict", "dict", "tensordict"])},
        "dataloader": dataloader,
        "model": {name: True for name in ("squeezes_targets", "batch_norm") if rng.random() < 0.2},
    }


@functools.cache
def picture(folder: Path, mode: str, width: str, height: str) -> Path:
    path = folder / f"{mode}-{width}-{height}.png"
    make_image(mode, int(width), int(height)).save(path)
    return path


def main() -> None:
    warnings.simplefilter("ignore")
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder, RECORDING.open("w") as recording:
        for _ in range(COMBINATIONS):
            files, pipeline = random_files(rng), random_pipeline(rng)
            rows = [
                Row(
                    picture(Path(folder), *file.split()[:3]),
                    index % 2,
                    {"caption": float("nan") if file.endswith("blank") else f"picture {index}"},
                )
                for index, file in enumerate(files)
            ]
            kinds = list(dict.fromkeys(files))
            order = "".join(f"{kinds.index(file):x}" for file in files)
            line = {"kinds": kinds, "files": order, "pipeline": pipeline, **run_epoch(rows, pipeline)}
            print(json.dumps(line, separators=(",", ":")), file=recording)


if __name__ == "__main__":
    main()
