"""Times what people run instead of batchlens, with two workers, and prints images a second.

    python bench/peers.py PEER DIR COUNT

It uses the first COUNT files of DIR by number. Imports, listing and warming the cache are not timed.
"""

import sys
import time
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path

from PIL import Image

WORKERS = 2


def dataloader(root: str, paths: list[str]) -> Callable[[], object]:
    from torch.utils.data import DataLoader
    from torchvision import datasets, transforms

    steps = [
        transforms.Resize(256),
        transforms.CenterCrop(224),
        transforms.ToTensor(),
        transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ]
    dataset = datasets.ImageFolder(root, transforms.Compose(steps), is_valid_file=set(paths).__contains__)
    # Small enough that both workers are busy to the end of a short run.
    batch_size = max(1, min(32, len(paths) // 20))
    loader = DataLoader(dataset, batch_size=batch_size, shuffle=True, num_workers=WORKERS)
    return lambda: sum(len(images) for images, _ in loader)


def cleanvision(_root: str, paths: list[str]) -> Callable[[], object]:
    from cleanvision import Imagelab

    lab = Imagelab(filepaths=paths, verbose=False)
    return lambda: lab.find_issues(n_jobs=WORKERS, verbose=False)


def load(path: str) -> None:
    with Image.open(path) as image:
        image.load()


def pillow(_root: str, paths: list[str]) -> Callable[[], object]:
    pool = Pool(WORKERS)
    return lambda: pool.map(load, paths)


PEERS = {"dataloader": dataloader, "cleanvision": cleanvision, "pillow": pillow}


def main() -> None:
    peer, root, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
    paths = [str(path) for path in sorted(Path(root).glob("*/*"), key=lambda path: path.name)[:count]]
    work = PEERS[peer](root, paths)
    for path in paths:
        Path(path).read_bytes()
    started = time.perf_counter()
    work()
    print(len(paths) / (time.perf_counter() - started))


if __name__ == "__main__":
    main()
