"""Cuts distinct photos of about 500x375 from the wallpapers that Debian packages ship.

    python oracle/cut_photos.py OUT [COUNT]

The packages are unpacked under ~/.cache/batchlens/wallpapers, and are not installed.
"""

import itertools
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROJECT_CACHE = Path(os.environ.get("BATCHLENS_CACHE") or USER_CACHE / "batchlens")
CACHE = PROJECT_CACHE / "wallpapers"
PACKAGES = [
    "mate-backgrounds",
    "plasma-workspace-wallpapers",
    "lomiri-wallpapers-16.04",
    "lomiri-wallpapers-20.04",
]
# Photographs with detail all over the frame. The packages hold drawings and empty skies too.
SOURCES = [
    "Dragonfly_by_*.jpg",
    "Picture_0B_by_*.jpg",
    "Picture_1A_by_*.jpg",
    "Wine_by_*.jpg",
    "aitzgorri_by_*.jpg",
    "analogpattern_by_*.jpg",
    "friends_by_*.jpg",
    "greentock_by_*.jpg",
    "life_by_*.jpg",
    "picosdeeuropa_by_*.jpg",
    "seeding_by_*.jpg",
    "nature/Dune.jpg",
    "nature/Garden.jpg",
    "nature/GreenMeadow.jpg",
    "nature/RainDrops.jpg",
    "nature/YellowFlower.jpg",
    *(
        f"{name}/contents/images/2560x1600.jpg"
        for name in [
            "BytheWater",
            "ColorfulCups",
            "EveningGlow",
            "FallenLeaf",
            "Grey",
            "OneStandsOut",
            "Path",
        ]
    ),
]
SIZES = [(500, 375), (500, 375), (500, 333), (375, 500)]


def sources() -> list[Path]:
    if not (CACHE / "usr").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", *PACKAGES], cwd=CACHE, check=True)
        for package in CACHE.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, CACHE], check=True)
            package.unlink()
    return [min(CACHE.rglob(pattern)) for pattern in SOURCES]


def photos(count: int) -> Iterator[Image.Image]:
    """Each is another part of a source, or the same part turned another way, so no two are copies."""
    paths = sources()
    draw = random.Random(0)
    for number, path in enumerate(paths):
        source = Image.open(path).convert("RGB")
        source = source.reduce(max(1, source.width // 1600))
        for index in range(len(range(number, count, len(paths)))):
            size = draw.choice(SIZES)
            widest = min(source.width / size[0], source.height / size[1])
            zoom = draw.uniform(1, min(widest, 2.5))
            left = draw.uniform(0, source.width - size[0] * zoom)
            top = draw.uniform(0, source.height - size[1] * zoom)
            box = (left, top, left + size[0] * zoom, top + size[1] * zoom)
            photo = source.resize(size, Image.Resampling.BICUBIC, box)
            yield photo.transpose([0, 1, 3][index % 4]) if index % 4 < 3 else photo


def tiles() -> Iterator[Image.Image]:
    """Parts of the sources that do not overlap, so that none is another one mirrored or turned."""
    for path in sources():
        source = (
            Image.open(path).convert("RGB").resize((2000, 1500), Image.Resampling.BICUBIC, reducing_gap=2)
        )
        for left, top in itertools.product(range(0, 2000, 500), range(0, 1500, 375)):
            yield source.crop((left, top, left + 500, top + 375))


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for index, photo in enumerate(photos(int(sys.argv[2]) if len(sys.argv) > 2 else 1000)):
        photo.save(out / f"{index:05}.jpg", quality=96)


if __name__ == "__main__":
    main()
