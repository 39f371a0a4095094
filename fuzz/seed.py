"""Fill fuzz/corpus with sound inputs for each target. Run `npm run build` first."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECORDINGS = ROOT / "tests/recordings"
RELEASE = ROOT / "tests/release/0.1.0"
# A body's length and checksum, which the target writes itself.
SEAL = 8 + 8
FACTS_MAGIC = b"batchlens facts\n"

Folder = Mapping[str, str | bytes | None]

PICTURES: Folder = dict.fromkeys(["train/cat/a.jpg", "train/cat/b.jpg", "train/dog/c.png", "train/dog/d.jpg"])
LOOSE: Folder = dict.fromkeys(["images/a.jpg", "images/b.jpg", "images/c.jpg", "images/d.png"])
VOC = """<?xml version="1.0"?><!DOCTYPE annotation [<!ENTITY c "cat">]><annotation><filename>a.jpg</filename>
<size><width>64</width><height>48</height></size><object><name>&c;</name><difficult>0</difficult>
<bndbox><xmin>1</xmin><ymin>2.5</ymin><xmax>30</xmax><ymax>40</ymax></bndbox></object></annotation>"""
LABELME = {
    "shapes": [{"label": "cat", "points": [[1, 2], [30, 40.5]], "shape_type": "rectangle"}],
    "imagePath": "a.jpg",
    "imageData": "AAAA",
    "imageWidth": 64,
    "imageHeight": 48,
}
PARQUET = {
    "columns": [{"name": "image", "type": "image"}, {"name": "label", "type": "int64"}],
    "huggingface": {"info": {"features": {"label": {"names": ["cat", "dog"]}}}},
}
# The forms that no recording holds, each beside the loose pictures.
SIDECARS: list[Folder] = [
    {"labels.csv": '\ufeffPets\r\nimage;label;w\r\na.jpg;"c;t";0,5\r\n\r\nimages\\b.jpg;dog;\r\nSum;;1'},
    {"labels.tsv": "id\tcat\tdog\tsplit\na\t1\t0\ttrain\nb\t0\t1\tval\ne\t0\t1\ttest\n".encode("utf-16")},
    {"boxes.csv": "```\nfile,x1,y1,x2,y2,class\n,px,px,px,px,\na,1,2,30,40,cat\na,5,5,9,99,dog\n```"},
    {
        "train.txt": "images/a.jpg 0\nimages/b.jpg 1\nimages/c.jpg 1\n",
        "val.txt": "# held out\nc.jpg 1\nd.png 0\n",
    },
    {"images.txt": "1 a.jpg\n2 b.jpg\n3 c.jpg\n", "image_class_labels.txt": "1 1\n2 2\n3 1\n"},
    {"labels.json": '[{"image": "a.jpg", "label": 1e3}, {"image": "b.jpg", "label": [NaN, "\\ud83d"]}]'},
    {"labels.json": '{"a.jpg": "cat", "b.jpg": "dog", "e.jpg": null}'},
    {"train.jsonl": '// rows\n{"file": "a.jpg", "text": "a cat"}\n\n{"file": "b.jpg", "text": null}\n'},
    {f"images/{name}.txt": "a caption\n" for name in "abc"},
    {f"masks/{name}_mask.png": None for name in "abe"},
    {**{f"Annotations/{name}.xml": VOC for name in "abc"}, "ImageSets/Main/train.txt": "a\nb -1\n"},
    {f"images/{name}.json": json.dumps(LABELME) for name in "abc"},
    {"data/train-0.parquet": json.dumps({"parquet": PARQUET}) + '\n{"image": "0.jpg", "label": 1}\n'},
    {
        "0.tar/a.jpg": None,
        "0.tar/a.npy": b"\x93NUMPY\x01\x00\x38\x00{'descr': '<f4', 'fortran_order': False, 'shape': (0,)}\n",
    },
]


def write(target: str, inputs: Iterable[bytes]) -> None:
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(data)


def images() -> Iterator[bytes]:
    for name in ("loaders.json", "codecs.json"):
        for file in json.loads((RECORDINGS / name).read_text())["files"]:
            yield zlib.decompress(base64.b64decode(file["zlib"]))


def archives() -> Iterator[bytes]:
    for path in (RECORDINGS / "archives").rglob("*"):
        if path.suffix in (".zip", ".tar", ".gz", ".bz2", ".xz"):
            yield path.read_bytes()


def folders() -> Iterator[Folder]:
    yield from ({**LOOSE, **files} for files in SIDECARS)
    for name in ("layouts.json", "detection.json"):
        for cases in json.loads((RECORDINGS / name).read_text()).values():
            yield from (
                case["files"] for case in cases.values() if isinstance(case, dict) and "files" in case
            )


def lines(name: str, step: int) -> list[dict[str, object]]:
    return [json.loads(line) for line in (RECORDINGS / name).read_text().splitlines()[::step]]


def unsealed_facts(saved: bytes) -> bytes:
    version = len(FACTS_MAGIC)
    return saved[version : version + 1] + saved[version + 4 + SEAL :]


def saved_facts() -> Iterator[Folder]:
    dataset = RECORDINGS / "archives/pets"
    with tempfile.TemporaryDirectory() as scratch:
        facts, cache = Path(scratch) / "facts", Path(scratch) / "cache"
        for arguments in (["scan", dataset, "--out", facts], ["audit", dataset]):
            subprocess.run(
                ["node", ROOT / "dist/cli.js", *arguments],
                env={**os.environ, "BATCHLENS_CACHE": str(cache)},
                capture_output=True,
            )
        yield {"@facts": unsealed_facts(facts.read_bytes())}
        [kept] = (path for path in cache.rglob("*") if path.is_file())
        listing = {path.relative_to(dataset).as_posix(): None for path in dataset.rglob("*.*")}
        yield {**listing, "@cache": kept.read_bytes()[SEAL:]}
    yield {"@facts": unsealed_facts((RELEASE / "images.facts").read_bytes())}


def sidecars() -> Iterator[Folder]:
    for folder in folders():
        yield folder
        for request, text in (("@show", ""), ("@large", ""), ("@clean", ""), ("@clean", "split")):
            yield {**folder, request: text}
    for case in lines("pipelines.jsonl", 20):
        yield {**PICTURES, "@pipeline": json.dumps(case["pipeline"])}
    for case in lines("transforms.jsonl", 20):
        yield {**PICTURES, "@pipeline": json.dumps({"loader": "pil", "transforms": case["transforms"]})}
    yield {**PICTURES, "@pipeline": '{"glob": "**/[!x-z]*.?pg", "exclude": ["train/cat/a.jpg"]}'}
    yield {"@layout": '{"table": "a.csv", "image_column": "id", "splits": {"train": "."}}'}
    for case in lines("tracebacks/cases.jsonl", 1) + lines("tracebacks/readers.jsonl", 1):
        yield {**PICTURES, "@traceback": str(case["traceback"])[-2000:]}
    yield {"@config": (ROOT / "examples/ci/batchlens.toml").read_bytes()}
    yield {"@report": (RELEASE / "report.json").read_bytes()}
    yield from saved_facts()
    for config in (RECORDINGS / "embeddings").glob("*/config.json"):
        weights = config.with_name("model.safetensors").read_bytes()
        yield {
            "@model": config.read_bytes(),
            "@weights": weights[8 : 8 + int.from_bytes(weights[:8], "little")],
        }


def bundled(folder: Folder) -> bytes:
    """In the form that targets/sidecars.rs reads."""
    parts = ((path, data.encode() if isinstance(data, str) else data) for path, data in folder.items())
    return b"".join(f"\n==> {path}".encode() + (b"\n" + data if data else b"") for path, data in parts)


# So that the versions that are fuzzed are those that ship.
shutil.copy(ROOT / "Cargo.lock", ROOT / "fuzz/Cargo.lock")
write("images", images())
write("archives", archives())
write("sidecars", map(bundled, sidecars()))
