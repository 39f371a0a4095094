"""Measures the quality checks against CleanVision and PyTorch, and prints the figures of docs/accuracy.md.

    npm run build
    python oracle/measure_quality.py [flags] [blur] [duplicates] [leaks] [normalize] [--photos DIR]

`blur` and `leaks` take the JPEGs under DIR in place of tiles of Debian's wallpapers.
The pictures and the real libraries' answers are kept under ~/.cache/batchlens/quality.
"""

import argparse
import json
import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cut_photos import PROJECT_CACHE, photos, tiles

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

ROOT = Path(__file__).resolve().parent.parent
CACHE = PROJECT_CACHE / "quality"
Json = dict[str, Any]
Files = Iterator[tuple[str, Image.Image, int]]
Restyle = Callable[[Image.Image, random.Random], Image.Image]

CLEANVISION_NAMES = {
    "dark": "dark",
    "light": "light",
    "blurry": "blurry",
    "low-information": "low_information",
    "odd-aspect": "odd_aspect_ratio",
}
RADII = (4, 8, 14)
CENTRE_CROP: list[Json] = [{"op": "Resize", "size": 256}, {"op": "CenterCrop", "size": 224}]
PIPELINES: list[tuple[str, list[Json]]] = [
    ("photos", CENTRE_CROP),
    ("photos", [{"op": "Resize", "size": [224, 224], "interpolation": 3}]),
    ("photos", [{"op": "Resize", "size": [32, 32]}]),
    ("photos", [{"op": "CenterCrop", "size": 128}]),
    ("photos", [{"op": "RandomResizedCrop", "size": 224}]),
    ("photos", [{"op": "Grayscale"}, *CENTRE_CROP]),
    ("objects", CENTRE_CROP),
    ("objects", [{"op": "CenterCrop", "size": 200}]),
    ("objects", [{"op": "RandomResizedCrop", "size": 224}]),
    ("icons", []),
    ("icons", [{"op": "Resize", "size": 224}]),
    ("icons", [{"op": "RandomCrop", "size": 32, "padding": 4}]),
]


def spoil(photo: Image.Image, kind: int, strength: float) -> Image.Image:
    """Strengths from 0 to 1 run from not quite flagged to ruined, so some lie near each threshold."""
    if kind == 0:
        return ImageEnhance.Brightness(photo).enhance(0.45 - 0.4 * strength)
    if kind == 1:
        return Image.blend(photo, Image.new("RGB", photo.size, "white"), 0.9 + 0.095 * strength)
    if kind == 2:
        return photo.filter(ImageFilter.GaussianBlur(2 + 18 * strength))
    if kind == 3:
        frame = Image.new("RGB", photo.size, (90, 90, 90))
        frame.paste(photo.crop((0, 0, *[round(220 - 190 * strength)] * 2)), (100, 80))
        return frame
    return photo.crop((0, 0, photo.width, round(photo.width * (0.4 - 0.3 * strength))))


def spoiled() -> Files:
    draw = random.Random(1)
    for index, photo in enumerate(originals(1000)):
        picture = spoil(photo, index // 3 % 5, draw.random()) if index % 3 == 0 else photo
        yield f"{index:04}.jpg", picture, 90


def with_copies() -> Files:
    draw = random.Random(2)
    filters = [Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS]
    for index, photo in enumerate(originals(1000)):
        yield f"{index:04}.jpg", photo, 92
        if index % 2 == 0:
            scale = draw.uniform(0.5, 1)
            size = (round(photo.width * scale), round(photo.height * scale))
            yield f"{index:04}-copy.jpg", photo.resize(size, draw.choice(filters)), draw.randint(60, 90)


EDITS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "224x224": lambda photo: photo.resize((224, 224)),
    "640x640": lambda photo: photo.resize((640, 640)),
    "gray": lambda photo: photo.convert("L"),
    "brighter": lambda photo: ImageEnhance.Brightness(photo).enhance(1.15),
    "mirrored": lambda photo: photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "turned": lambda photo: photo.transpose(Image.Transpose.ROTATE_90),
}


def on_one_background(photo: Image.Image, draw: random.Random) -> Image.Image:
    """As leaves are photographed: one shape in one place, with another surface each time."""
    frame, shape = Image.new("RGB", (256, 256), (140, 130, 145)), Image.new("L", (256, 256))
    ImageDraw.Draw(shape).ellipse([edge + draw.randint(-6, 6) for edge in (60, 30, 196, 226)], 255)
    frame.paste(Image.blend(photo.resize((256, 256)), Image.new("RGB", (256, 256), "green"), 0.7), mask=shape)
    return frame


def document(_: Image.Image, draw: random.Random) -> Image.Image:
    """One form, filled with other words each time."""
    page = Image.new("RGB", (425, 550), "white")
    ImageDraw.Draw(page).rectangle((30, 30, 395, 70), "navy")
    for top in range(100, 500, 16):
        words = ("".join(draw.choices("etaoinshr", k=draw.randint(2, 8))) for _ in range(11))
        ImageDraw.Draw(page).text((30, top), " ".join(words), "black")
    return page


def with_edits(sources: Iterable[Image.Image], restyle: Restyle) -> Files:
    """Every other picture is in train, with an edited copy in val. The rest of val is unrelated."""
    draw = random.Random(4)
    for index, photo in enumerate(restyle(tile, draw) for tile in sources):
        yield f"{'val' if index % 2 else 'train'}/{index:04}.jpg", photo, 92
        if index % 2 == 0:
            name = list(EDITS)[index // 2 % len(EDITS)]
            yield f"val/{index:04}-{name}.jpg", EDITS[name](photo), draw.randint(70, 92)


def with_blur(sources: Iterable[Image.Image]) -> Files:
    """Every fifth photo is also there with a long side of 500 pixels and a Gaussian blur."""
    draw = random.Random(5)
    for index, photo in enumerate(sources):
        yield f"sharp/{index:04}.jpg", photo, 92
        if index % 5 == 0:
            radius = RADII[index // 5 % len(RADII)]
            blurred = ImageOps.contain(photo, (500, 500)).filter(ImageFilter.GaussianBlur(radius))
            yield f"{radius}/{index:04}.jpg", blurred, draw.randint(70, 92)


def chosen(own: Path | None) -> Iterator[Image.Image]:
    if own is None:
        return tiles()
    paths = sorted(path for path in own.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    return (Image.open(path).convert("RGB") for path in random.Random(6).sample(paths, min(len(paths), 1000)))


def plain() -> Files:
    return ((f"{index:04}.jpg", photo, 90) for index, photo in enumerate(originals(1000)))


def objects() -> Files:
    """Product shots: what a crop keeps differs most from the whole picture."""
    draw = random.Random(3)
    for index, photo in enumerate(originals(1000)):
        frame, side = Image.new("RGB", (400, 400), "white"), draw.randint(140, 320)
        frame.paste(photo.resize((side, side)), ((400 - side) // 2, (400 - side) // 2))
        yield f"{index:04}.jpg", frame, 90


def icons() -> Files:
    return ((f"{index:04}.png", photo.resize((32, 32)), 0) for index, photo in enumerate(originals(1000)))


def originals(count: int) -> Iterator[Image.Image]:
    files = folder(
        "originals", lambda: ((f"{index:04}.jpg", photo, 96) for index, photo in enumerate(photos(count)))
    )
    return (Image.open(path) for path in sorted(files.iterdir()))


def folder(name: str, make: Callable[[], Files]) -> Path:
    path, unfinished = CACHE / name, CACHE / f"{name}.unfinished"
    if not path.exists():
        for file, picture, quality in make():
            (unfinished / file).parent.mkdir(parents=True, exist_ok=True)
            picture.save(unfinished / file, quality=quality)
        unfinished.rename(path)
    return path


def remembered(name: str, work: Callable[[], Json]) -> Json:
    path = CACHE / f"{name}.json"
    if not path.exists():
        path.write_text(json.dumps(work()))
    answer: Json = json.loads(path.read_text())
    return answer


def audit(path: Path, transforms: list[Json]) -> Json:
    pipeline = CACHE / "pipeline.json"
    pipeline.write_text(json.dumps({"layout": "flat", "transforms": [*transforms, {"op": "ToTensor"}]}))
    command = [
        "node",
        str(ROOT / "dist" / "cli.js"),
        "audit",
        str(path),
        "--pipeline",
        str(pipeline),
        "--json",
    ]
    report: Json = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return report


def finding(report: Json, check: str) -> Json:
    return next(
        (found for found in report["findings"] if found["check"] == check), {"files": [], "groups": []}
    )


def cleanvision_scores(path: Path) -> Json:
    from cleanvision import Imagelab

    lab = Imagelab(data_path=str(path), verbose=False)
    lab.find_issues({name: {} for name in CLEANVISION_NAMES.values()}, n_jobs=1, verbose=False)
    return {Path(file).name: row for file, row in json.loads(lab.issues.to_json(orient="index")).items()}


def measure_flags() -> None:
    path = folder("spoiled", spoiled)
    theirs = remembered("cleanvision", lambda: cleanvision_scores(path))
    report = audit(path, CENTRE_CROP)
    for check, name in CLEANVISION_NAMES.items():
        if check == "blurry":
            continue
        wanted = {file for file, row in theirs.items() if row[f"is_{name}_issue"]}
        ours = set(finding(report, check)["files"])
        both = len(wanted & ours)
        precision, recall = both / len(ours), both / len(wanted)
        print(f"{check}: {len(wanted)} flagged, precision {precision:.1%}, recall {recall:.1%}")


def measure_blur(own: Path | None) -> None:
    path = folder(f"blurred-{own.name if own else 'tiles'}", lambda: with_blur(chosen(own)))
    command = ["node", str(ROOT / "dist" / "cli.js"), "audit", str(path), "--export", "files.jsonl=-"]
    rows = [
        json.loads(line)
        for line in subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.splitlines()
    ]
    for kind in ("sharp", *map(str, RADII)):
        own_rows = [row for row in rows if row["path"].startswith(f"{kind}/")]
        scores = sorted(row["scores"]["blurry"] for row in own_rows)
        flagged = sum("blurry" in row["findings"] for row in own_rows)
        spread = f"{scores[0]:.2f} to {scores[-1]:.2f}, median {scores[len(scores) // 2]:.2f}"
        print(f"{kind}: {flagged} of {len(scores)} flagged; scores {spread}")


def measure_duplicates() -> None:
    path = folder("copies", with_copies)
    groups = finding(audit(path, CENTRE_CROP), "near-duplicates")["groups"]
    copies = [file.name for file in path.glob("*-copy.jpg")]
    found = sum(file.replace("-copy", "") in group for group in groups for file in group if file in copies)
    sources = [{file[:4] for file in group} for group in groups]
    unrelated = sum(len(group) for group in sources if len(group) > 1)
    print(f"copies found: {found} of {len(copies)}; unrelated photos flagged: {unrelated} of 1000")


def measure_leaks(own: Path | None) -> None:
    styles: dict[str, Restyle] = {
        "tiles": lambda photo, _: photo,
        "leaves": on_one_background,
        "documents": document,
    }
    for style, restyle in ({own.name: styles["tiles"]} if own else styles).items():
        path = folder(f"edited-{style}", partial(with_edits, chosen(own), restyle))
        groups = [
            [Path(file).stem for file in group]
            for group in finding(audit(path, CENTRE_CROP), "split-leak")["groups"]
        ]
        found = {stem for group in groups for stem in group if "-" in stem and stem[:4] in group}
        copies = [file.stem for file in path.glob("val/*-*")]
        each = ", ".join(f"{edit} {sum(stem.endswith(edit) for stem in found)}" for edit in EDITS)
        sources = [{stem[:4] for stem in group} for group in groups]
        unrelated, total = (
            sum(len(group) for group in sources if len(group) > 1),
            len(list(path.glob("*/????.jpg"))),
        )
        print(f"{style}: {len(found)} of {len(copies)} found ({each}); {unrelated} of {total} wrongly paired")


def pytorch_stats(path: Path, steps: list[Json]) -> Json:
    import torch
    from torchvision import transforms

    torch.manual_seed(0)
    built = [
        getattr(transforms, step["op"])(**{key: step[key] for key in step if key != "op"}) for step in steps
    ]
    transform = transforms.Compose([*built, transforms.ToTensor()])
    tensors = (transform(Image.open(file).convert("RGB")).flatten(1) for file in sorted(path.iterdir()))
    mean, square = (
        torch.stack([torch.stack([x.mean(1), x.square().mean(1)]) for x in tensors]).double().mean(0)
    )
    return {"mean": mean.tolist(), "std": (square - mean.square()).sqrt().tolist()}


def measure_normalize() -> None:
    makers = {"photos": plain, "objects": objects, "icons": icons}
    for name, steps in PIPELINES:
        path = folder(name, makers[name])
        label = " ".join([name, *(str(value) for step in steps for value in step.values())])
        theirs = remembered(label, partial(pytorch_stats, path, steps))
        ours = audit(path, steps)["channel_stats"]
        errors = {
            key: max((a - b for a, b in zip(ours[key], theirs[key], strict=True)), key=abs) for key in theirs
        }
        print(f"{label}: mean off by {errors['mean']:+.4f}, std by {errors['std']:+.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--photos", type=Path)
    arguments = parser.parse_args()
    parts: dict[str, Callable[[], None]] = {
        "flags": measure_flags,
        "blur": partial(measure_blur, arguments.photos),
        "duplicates": measure_duplicates,
        "leaks": partial(measure_leaks, arguments.photos),
        "normalize": measure_normalize,
    }
    for part in arguments.parts or parts:
        parts[part]()
