"""For each loader: a sound dataset in one of its usual forms, and what else can go wrong with that."""

import io
import json
import tarfile
from collections.abc import Callable
from random import Random

import yaml

from . import damage
from .damage import ANY_LAYOUT, Files, Spoiler, damaged_json, damaged_text, edit, named_picture

CLASSES = ["cat", "dog"]


def ending(*suffixes: str) -> Callable[[str], bool]:
    return lambda path: path.endswith(suffixes)


def spoiled(rng: Random, files: Files, spoilers: list[Spoiler]) -> Files:
    for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2, 2, 3])):
        rng.choice(spoilers)(rng, files)
    return files


def image_folder(rng: Random) -> Files:
    roots = rng.choice([[""], ["train/", "val/"], ["train/", "val/", "test/"]])
    stems = [f"{root}{name}/{index}" for root in roots for name in [*CLASSES, "fox"] for index in range(2)]
    return spoiled(rng, dict(named_picture(rng, stem) for stem in stems), ANY_LAYOUT)


def damaged_yaml(rng: Random, data: bytes) -> bytes:
    try:
        return yaml.safe_dump(damage.damaged_value(rng, yaml.safe_load(data))).encode()
    except yaml.YAMLError:
        return data


def damaged_row(rng: Random, data: bytes) -> bytes:
    fields = data.split() or [b""]
    fields[rng.randrange(len(fields))] = rng.choice(
        b"-1 -0.005 1.005 1.5 2 0 nan x 0,5 1e-1 .5".split() + [b""]
    )
    return rng.choice([b"", data + b"\n"]) + b" ".join(fields)


def yolo(rng: Random) -> Files:
    form, task = rng.choice(["images", "splits", "lists"]), rng.choice(["box", "box", "polygon", "pose"])
    row = {"box": ".5 .5 .4 .4", "polygon": ".2 .2 .8 .2 .5 .8", "pose": ".5 .5 .4 .4 .4 .4 2 .6 .6 1"}[task]
    files: Files = {}
    config: dict[str, object] = {"path": "."} if rng.random() < 0.2 else {}
    for split in ("train", "val"):
        folder = f"{split}/images" if form == "splits" else f"images/{split}"
        pictures = dict(named_picture(rng, f"{folder}/{split}{index}") for index in range(rng.randint(1, 3)))
        files |= pictures
        for path in pictures:
            label = path.replace("images", "labels").rpartition(".")[0] + ".txt"
            files[label] = f"{rng.randrange(2)} {row}\n".encode()
        config[split] = {"images": folder, "splits": f"../{folder}", "lists": f"{split}.txt"}[form]
        if form == "lists":
            files[f"{split}.txt"] = "".join(f"./{path}\n" for path in pictures).encode()
    config |= rng.choice(
        [{"names": CLASSES}, {"nc": 2, "names": CLASSES}, {"names": dict(enumerate(CLASSES))}]
    )
    if task == "pose":
        config |= {"kpt_shape": [2, 3], "flip_idx": [1, 0]}
    files["data.yaml"] = yaml.safe_dump(config, default_flow_style=rng.choice([None, False])).encode()
    own = [
        edit(ending(".yaml"), change) for change in (damaged_yaml, damaged_yaml, damaged_text, damaged_text)
    ]
    own += [edit(ending(".txt"), change) for change in (damaged_row, damaged_text, damaged_text)]
    return spoiled(rng, files, ANY_LAYOUT + own)


def coco(rng: Random) -> Files:
    files: Files = {}
    for split in ("train", "val"):
        names = dict(named_picture(rng, f"{split}{index}") for index in range(rng.randint(2, 3)))
        files |= {f"{split}/{name}": data for name, data in names.items()}
        images = [{"id": 10 + index, "file_name": name} for index, name in enumerate(names)]
        annotations = [
            {"id": index, "image_id": rng.choice(images)["id"], "category_id": 1, "bbox": [1, 2, 8, 8]}
            for index in range(3)
        ]
        document = {"images": images, "annotations": annotations, "categories": [{"id": 1, "name": "cat"}]}
        files[f"annotations/instances_{split}.json"] = json.dumps(
            document, indent=rng.choice([None, 1])
        ).encode()
    own = [edit(ending(".json"), change) for change in [damaged_json] * 6 + [damaged_text] * 3]
    return spoiled(rng, files, ANY_LAYOUT + own)


def damaged_line(rng: Random, data: bytes) -> bytes:
    lines = data.splitlines() or [b""]
    at = rng.randrange(len(lines))
    return b"\n".join([*lines[:at], damaged_json(rng, lines[at]), *lines[at + 1 :], b""])


def damaged_cell(rng: Random, data: bytes) -> bytes:
    rows = [line.split(b",") for line in data.splitlines()] or [[b""]]
    row = rng.choice(rows)
    at = rng.randrange(len(row))
    value = damage.damaged_value(rng, row[at].decode(errors="replace") if rng.random() < 0.6 else 1)
    row[at] = b"" if value is None else str(value).encode()
    return b"".join(b",".join(row) + b"\n" for row in rows)


def hugging_face(rng: Random) -> Files:
    kind, is_paired = rng.choice(["csv", "jsonl", "jsonl", "folders"]), rng.random() < 0.2
    files: Files = {}
    for root in rng.choice([[""], ["train/", "validation/"]]):
        stems = [f"{CLASSES[index % 2]}/{index}" if kind == "folders" else f"p{index}" for index in range(3)]
        names = dict(named_picture(rng, stem) for stem in stems)
        files |= {root + name: data for name, data in names.items()}
        rows = [{"file_name": name, "text": "a cat", "n": index} for index, name in enumerate(names)]
        rows = [row | {"other_file_name": next(iter(names))} if is_paired else row for row in rows]
        if kind == "csv":
            lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]
            files[f"{root}metadata.csv"] = "".join(f"{line}\n" for line in lines).encode()
        elif kind == "jsonl":
            lines = [json.dumps(row | {"objects": {"bbox": [[1, 2]]}}) for row in rows]
            files[f"{root}metadata.jsonl"] = "".join(f"{line}\n" for line in lines).encode()
    own = [edit(ending(".csv", ".jsonl"), damaged_text)] * 4
    own += [edit(ending(".jsonl"), damaged_line), edit(ending(".csv"), damaged_cell)] * 4
    return spoiled(rng, files, ANY_LAYOUT + own)


def webdataset(rng: Random) -> Files:
    folder, extras = rng.choice(["", "d/"]), rng.sample(["txt", "json", "seg.png"], rng.randrange(3))
    members: Files = {}
    for key in ("a", "b", "c"):
        members |= [named_picture(rng, folder + key), (f"{folder}{key}.cls", b"1")]
        contents = {"txt": b"a cat", "json": b'{"of": "cat"}', "seg.png": damage.picture(rng, "PNG", "L")}
        members |= {f"{folder}{key}.{field}": contents[field] for field in extras}
    own = [edit(ending(".cls", ".txt", ".json"), damaged_text)] * 3
    stored = [item for item in spoiled(rng, members, ANY_LAYOUT[:-1] + own).items() if item[0][-1] != "/"]
    if rng.random() < 0.2:
        stored.insert(rng.randrange(len(stored)), rng.choice(stored))
    if rng.random() < 0.1:
        rng.shuffle(stored)
    shard = tar(stored)
    if rng.random() < 0.15:
        shard = rng.choice([shard[: rng.randrange(len(shard.rstrip(b"\0")))], b"", damage.LFS_POINTER])
    return {"train-0000.tar": tar([named_picture(rng, "z"), ("z.cls", b"0")]), "train-0001.tar": shard}


def tar(members: list[tuple[str, bytes]]) -> bytes:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in members:
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return stream.getvalue()


MAKERS: dict[str, Callable[[Random], Files]] = {
    "image-folder": image_folder,
    "coco": coco,
    "hugging-face": hugging_face,
    "webdataset": webdataset,
    "yolo": yolo,
}
