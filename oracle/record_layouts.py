"""Records the samples that the real loaders find in small folders, for tests/layouts."""

import glob
import io
import json
import os
from typing import Any

os.environ["HF_HUB_OFFLINE"] = "1"

import webdataset  # noqa: E402
from folders import ROOT, files, record, save  # noqa: E402

import datasets  # noqa: E402
import pandas as pd  # noqa: E402
from torchvision.datasets import ImageFolder  # noqa: E402

IMAGE_FOLDERS = {
    "classes sort by code point": files("b/1.jpg B/1.jpg a10/1.jpg a2/1.jpg é/1.jpg a-b/1.jpg a/1.jpg"),
    "folders sort before names": files("a/z.jpg a/m/1.jpg a/m-x/1.jpg a/m/k/1.jpg a/b.jpg a/m.jpg b/1.jpg"),
    "extensions": files(
        "a/1.JPG a/2.gif a/3.jfif a/._4.jpg a/5.webp a/6.TIFF a/7.jpg.txt a/.png a/jpg 0.jpg"
    ),
    "a hidden folder is a class": files("a/1.jpg .cache/2.jpg"),
    "a class without pictures": files("a/1.jpg .ipynb_checkpoints/n.ipynb c/1.gif"),
    "an empty class": files("a/1.jpg b/ c/deep/"),
    "no class folder": files("1.jpg 2.jpg"),
}

CSV = "file_name,text,score\n2.jpg,two,1\n1.jpg,,\n"
JSONL = '{"file_name": "b/2.jpg", "text": "two", "tags": [1, 2]}\n{"file_name": "./a/1.jpg", "tags": []}\n'
HUGGING_FACE = {
    "labels from folders": files("dog/2.jpg dog/1.PNG cat/1.gif cat/2.avif cat/notes.txt cat/3.jpg.bak"),
    "one folder gives no labels": files("dog/1.jpg dog/2.jpg"),
    "uneven depth gives no labels": files("dog/1.jpg cat/young/1.jpg"),
    "hidden and special paths": files("a/1.jpg a/._1.jpg b/1.jpg .git/1.jpg __MACOSX/a/1.jpg a/__x.jpg"),
    "split folders": files("train/a/1.jpg train/b/1.jpg val/a/1.jpg test/b/1.jpg extra/a/1.jpg"),
    "a test split without classes": files("train/a/1.jpg train/b/1.jpg test/1.jpg"),
    "split words are bounded": files("my-train/1.jpg train2017/1.jpg trainer/1.jpg x.dev_y/1.jpg Test/1.jpg"),
    "patterns set the order": files("training/1.jpg a_train/1.jpg train/2.jpg train_b/1.jpg"),
    "a class called train": files("car/1.jpg bus/1.jpg train/1.jpg"),
    "split words in file names": files("a/train_1.jpg b/x-test.jpg b/1.jpg a/train.jpg a/contest.jpg"),
    "a folder wins over a name": files("train/test_1.jpg other/val_1.jpg"),
    "two patterns match one file": files("train/train_a/1.jpg train/b/1.jpg"),
    "two splits match one file": files("train/test/1.jpg train/b/1.jpg"),
    "a text file names a split": files("a/1.jpg b/1.jpg train.txt"),
    "shard names": files("data/extra-00000-of-00001.jpg data/train-00000-of-00002.jpg test/1.jpg"),
    "csv metadata": files("1.jpg 2.jpg 3.jpg metadata.csv=csv", csv=CSV),
    "jsonl metadata": files("a/1.jpg b/2.jpg metadata.jsonl=jsonl", jsonl=JSONL),
    "metadata in each split": files(
        "train/1.jpg train/2.jpg train/metadata.csv=csv test/1.jpg test/2.jpg test/metadata.csv=csv", csv=CSV
    ),
    "metadata in one split": files("train/1.jpg train/2.jpg train/metadata.csv=csv test/1.jpg", csv=CSV),
    "metadata above the splits": files(
        "train/1.jpg metadata.csv=csv", csv="file_name,text\ntrain/1.jpg,one\n"
    ),
    "metadata with backslashes": files("a/1.jpg metadata.csv=csv", csv="\ufefffile_name,n\r\na\\1.jpg,1\r\n"),
    "metadata with another key": files("1.jpg metadata.csv=csv", csv="image_file_name,n\n1.jpg,1\n"),
    "metadata without file_name": files("1.jpg metadata.csv=csv", csv="File_Name,n\n1.jpg,1\n"),
    "metadata with semicolons": files("1.jpg metadata.csv=csv", csv="file_name;n\n1.jpg;1\n"),
    "metadata with a title": files("1.jpg metadata.csv=csv", csv="Export,\nfile_name,n\n1.jpg,1\n"),
    "metadata with a long row": files("1.jpg metadata.csv=csv", csv="file_name,n\n1.jpg,1\n1.jpg,a,b\n"),
    "metadata of two kinds": files("a/metadata.csv=csv b/metadata.jsonl=jsonl 1.jpg", csv=CSV, jsonl=JSONL),
    "metadata with a blank row": files("1.jpg metadata.csv=csv", csv="file_name,n\n1.jpg,1\n,\n"),
    "metadata that leaves its folder": files("1.jpg a/metadata.csv=csv", csv="file_name\n../1.jpg\n"),
    "jsonl with a byte-order mark": files("1.jpg metadata.jsonl=j", j='\ufeff{"file_name": "1.jpg"}\r\n\r\n'),
    "jsonl with a cut line": files("1.jpg metadata.jsonl=j", j='{"file_name": "1.jpg"}\n{"file_name": "1'),
    "metadata with spaces": files("1.jpg metadata.csv=csv", csv="file_name, n\n1.jpg, x\n"),
    "metadata below blank lines": files("1.jpg metadata.csv=csv", csv="\n\nfile_name,n\n1.jpg,1\n"),
    "metadata that names a missing file": files("1.jpg metadata.csv=csv", csv="file_name\n1.jpg\n2.jpg\n"),
}

SHARDS = {
    "pairs": files("0.tar/b.jpg 0.tar/b.cls=1 0.tar/a.cls=0 0.tar/a.png 1.tar/a.jpg 1.tar/a.cls=1"),
    "the key ends at the first dot": files("0.tar/v1.0/a.left.JPG 0.tar/v1.0/a.cls=0 0.tar/v1.0/b.c.jpg"),
    "an unsorted shard": files("0.tar/a.jpg 0.tar/b.jpg 0.tar/a.cls=0 0.tar/b.cls=1"),
    "members that are passed over": files("0.tar/README 0.tar/__meta__/a.jpg 0.tar/._a.jpg 0.tar/a.jpg"),
    "resource forks in a folder": files("0.tar/d/._a.jpg 0.tar/d/a.jpg 0.tar/d/._b.jpg 0.tar/d/b.jpg"),
    "a repeated field": files("0.tar/a.jpg 0.tar/a.JPG"),
}

GLOB_FILES = files("a.jpg b.JPG .c.jpg ab.png x/1.jpg x/y/2.jpg x/.z/3.jpg .h/4.jpg x/[1].jpg")
GLOBS = [
    "*",
    "*.jpg",
    "**/*.jpg",
    "**",
    "x/**",
    "*/*.jpg",
    ".*",
    "?.*",
    "[!a]*",
    "*.[jJ][p-qP]*",
    "x/[[]1].jpg",
]

COLUMNS = [
    "1|2",
    "1|",
    "1.5|2",
    " 1| 2",
    "1|x",
    "True|false",
    "True|",
    "NA|x",
    "None|null",
    "1e3|inf",
    "007|8",
]

JSON_TEXTS = [
    r'{"a":[1,-0.5e+3,NaN,-Infinity,"\u00e9\n\ud83d\ude00",null,true]}',
    *['{"a":1,}', "[1,]", "[1", '{"a"1}', "{a:1}", '{"a":01}', "[1.]", "[-]", "[1e]"],
    *['"ab', r'"a\q"', r'"a\u12"', "{}{}", "nul", "[Inf]", '["é",é]', "{'a':1}"],
    "",
    '{\n "a": [1,\n  2 3]}',
    '"a\tb"',
    "\ufeff{}",
]


def image_folder() -> dict[str, Any]:
    dataset = ImageFolder(ROOT)
    samples = [[os.path.relpath(path, ROOT), label] for path, label in dataset.samples]
    return {"train": {"classes": dataset.classes, "samples": samples}}


def image_path(image: dict[str, Any] | None) -> str | None:
    return None if image is None else os.path.relpath(image["path"], ROOT)


def hugging_face() -> dict[str, Any]:
    splits = {}
    for name, split in datasets.load_dataset("imagefolder", data_dir=ROOT, cache_dir="cache").items():
        rows = split.data.to_pylist()
        samples = [[image_path(row.pop("image")), *row.values()] for row in rows]
        splits[name] = {"classes": getattr(split.features.get("label"), "names", []), "samples": samples}
    return splits


def shards() -> dict[str, Any]:
    samples = []
    for sample in webdataset.WebDataset(sorted(glob.glob(f"{ROOT}/*.tar")), shardshuffle=False):
        fields = [field for field in sample if not field.startswith("__")]
        samples.append([os.path.relpath(sample["__url__"], ROOT), sample["__key__"], fields])
    return {"samples": samples}


def globs() -> dict[str, list[str]]:
    found = {pattern: glob.glob(pattern, root_dir=ROOT, recursive=True) for pattern in GLOBS}
    return {pattern: sorted(path for path in paths if path in GLOB_FILES) for pattern, paths in found.items()}


def column(cells: str) -> list[Any]:
    text = "a,b\n" + "".join(f"0,{cell}\n" for cell in cells.split("|"))
    return [repr(cell) for cell in pd.read_csv(io.StringIO(text))["b"].tolist()]


def parsed(text: str) -> str | None:
    try:
        json.loads(text)
    except ValueError as error:
        return str(error)
    return None


def main() -> None:
    datasets.disable_progress_bars()
    recording: dict[str, Any] = {
        "image-folder": {name: record(folder, image_folder) for name, folder in IMAGE_FOLDERS.items()},
        "hugging-face": {name: record(folder, hugging_face) for name, folder in HUGGING_FACE.items()},
        "webdataset": {name: record(folder, shards) for name, folder in SHARDS.items()},
        "glob": {"patterns": record(GLOB_FILES, globs)},
        "columns": {cells: column(cells) for cells in COLUMNS},
        "json": {text: parsed(text) for text in JSON_TEXTS},
    }
    # This message lists a set, in an order that changes from run to run.
    mixed = recording["hugging-face"]["metadata of two kinds"]["raises"]
    mixed[1] = mixed[1].replace("'.jsonl', '.csv'", "'.csv', '.jsonl'")
    save("layouts", recording)


if __name__ == "__main__":
    main()
