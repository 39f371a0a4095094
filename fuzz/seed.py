"""Fill fuzz/corpus with sound inputs for each target. Run `npm run build` first."""

import base64
import json
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECORDINGS = ROOT / "tests/recordings"
# The magic, version, length and checksum of a facts file, which the target writes itself.
FACTS_PREAMBLE = 16 + 4 + 8 + 8
COCO = {
    "images": [{"id": 1, "file_name": "a.jpg", "width": 8, "height": 8}],
    "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": [1, 1, 2, 2.5]}],
    "categories": [{"id": 1, "name": "cat"}],
}
# In the order of the target's SIDECARS.
SIDECARS = [
    '\ufeffimage;label;score\r\na.jpg;"c;t";0,5\r\n\r\nimages\\train\\b.jpg;dog;\r\n',
    "images/train/a.jpg 0\nimages/train/b.jpg 1\n",
    '{"file_name": "a.jpg", "text": "a cat"}\n{"file_name": "b.jpg", "text": null}\n',
    '[{"image": "a.jpg", "label": 1}, {"image": "b.jpg", "label": [2]}]',
    json.dumps(COCO),
    "0 0.5 0.5 0.2 0.2\n1 0.1 0.1 0.9 0.1 0.5 0.9\n",
    "path: .\ntrain: images/train\nval: [images/train]\nnc: 2\nnames: &n {0: cat, 1: dog}\nagain: *n\n",
    "a caption\n",
]


def write(target: str, inputs: Iterable[bytes]) -> None:
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(data)


def facts() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "facts"
        subprocess.run(
            ["node", ROOT / "dist/cli.js", "scan", RECORDINGS / "archives/pets", "--out", saved], check=True
        )
        return saved.read_bytes()[FACTS_PREAMBLE:]


images = json.loads((RECORDINGS / "loaders.json").read_text())["files"]
write("images", (zlib.decompress(base64.b64decode(file["zlib"])) for file in images))
archives = (RECORDINGS / "archives").rglob("*")
write("archives", (path.read_bytes() for path in archives if path.suffix in (".zip", ".tar", ".gz", ".tgz")))
write("sidecars", (bytes([kind]) + data for kind, data in enumerate([*map(str.encode, SIDECARS), facts()])))
