"""Datasets of the kinds that real projects write, each sound and with one fault, beside a real epoch."""

import ast
import io
import json
import pickle
import random
import struct
import zipfile
import zlib
from datetime import datetime
from xml.etree import ElementTree

import pytest
from loaders import COUNT, ODD, load, picture, real_epoch, write_photos
from torchvision.ops import masks_to_boxes

import batchlens
import cv2
import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset, default_collate

RECIPES = {}


def recipe(make):
    """`make(folder, paths, odd)` gives a loader and a step. `odd` is the sample to spoil, if any."""
    RECIPES[make.__name__] = make
    return make


class Rows(Dataset):
    def __init__(self, rows, read):
        self.rows, self.read = rows, read

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, index):
        return self.read(self.rows.iloc[index] if isinstance(self.rows, pd.DataFrame) else self.rows[index])


def loader_of(rows, read, step=None, **options):
    return DataLoader(Rows(rows, read), **{"batch_size": 8, "shuffle": True, **options}), step


def table(paths, odd, usual, spoilt):
    cells = [spoilt if at == odd else usual(random.Random(at)) for at in range(COUNT)]
    return pd.DataFrame({"path": map(str, paths), "cell": cells})


def require_finite(batch):
    if not torch.isfinite(batch).all():
        raise FloatingPointError("the loss is not finite")


def write_masks(paths, draw):
    for at, path in enumerate(paths):
        mask = np.zeros((16, 24), np.uint8)
        draw(mask, at, random.Random(at))
        Image.fromarray(mask).save(path.with_suffix(".png"))


def blob(mask, draws, value=1):
    top, left = draws.randrange(8), draws.randrange(12)
    mask[top : top + draws.randint(3, 8), left : left + draws.randint(3, 12)] = value


@recipe
def standardised_by_its_own_deviation(folder, paths, odd):
    if odd:
        Image.new("RGB", (24, 16), "white").save(paths[odd])
    return loader_of(paths, lambda path: ((x := load(path)) - x.mean()) / x.std(), require_finite)


@recipe
def cropped_to_what_is_lit(folder, paths, odd):
    def read(path):
        pixels = cv2.imread(str(path))
        lit = pixels.mean(2) > 12
        return cv2.resize(pixels[np.ix_(lit.any(1), lit.any(0))], (8, 8))

    if odd:
        Image.fromarray(np.random.default_rng(0).integers(0, 8, (16, 24, 3), np.uint8)).save(paths[odd])
    return loader_of(paths, read)


@recipe
def boxes_from_instance_masks(folder, paths, odd):
    def draw(mask, at, draws):
        blob(mask, draws)
        mask[2:9, 0 if at != odd else 23 :][:, -2:] = 2
        mask[14:, :2] = 1

    def read(path):
        mask = torch.from_numpy(np.array(Image.open(path.with_suffix(".png"))))
        return load(path), masks_to_boxes(mask == mask.unique()[1:, None, None])

    def step(batch):
        assert all((boxes[:, 2:] > boxes[:, :2]).all() for boxes in batch[1]), "a box has no area"

    write_masks(paths, draw)
    return loader_of(paths, read, step, collate_fn=lambda samples: tuple(zip(*samples, strict=True)))


@recipe
def a_prompt_from_the_mask(folder, paths, odd):
    def read(path):
        rows, columns = np.nonzero(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE))
        return load(path), np.array([columns.min(), rows.min(), columns.max(), rows.max()])

    write_masks(paths, lambda mask, at, draws: at == odd or blob(mask, draws, 255))
    return loader_of(paths, read)


def runs(draws):
    return " ".join(
        f"{40 * at + draws.randint(1, 20)} {draws.randint(1, 19)}" for at in range(draws.randint(1, 9))
    )


def read_runs(row):
    mask, numbers = np.zeros(384, np.float32), np.array(row.cell.split(), int).reshape(-1, 2)
    for start, length in numbers:
        mask[np.arange(start, start + length)] = 1
    return load(row.path), mask


@recipe
def run_lengths_past_the_picture(folder, paths, odd):
    return loader_of(table(paths, odd, runs, "12 5 50 7 380 11"), read_runs)


@recipe
def run_lengths_cut_short(folder, paths, odd):
    return loader_of(table(paths, odd, runs, "12 5 50 7 90"), read_runs)


@recipe
def triplets(folder, paths, odd):
    people = [999 if at == odd else at // 3 for at in range(COUNT)]

    def read(row):
        others = [path for path, person in rows if person == row[1] and path != row[0]]
        return load(row[0]), load(random.choice(others))

    rows = list(zip(paths, people, strict=True))
    return loader_of(rows, read)


@recipe
def tags_in_one_cell(folder, paths, odd):
    tags = "haze primary water road farm clear cloudy mine bloom bare slash house".split()  # noqa: SIM905
    rows = table(
        paths, odd, lambda draws: " ".join(draws.sample(tags, draws.randint(1, 5))), "clear watter road"
    )
    return loader_of(
        rows, lambda row: (load(row.path), sum(1 << tags.index(tag) for tag in row.cell.split()))
    )


@recipe
def text_spelt_in_an_alphabet(folder, paths, odd):
    alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
    rows = table(paths, odd, lambda draws: "".join(draws.choices(alphabet, k=draws.randint(3, 9))), "ab1Q7")
    return loader_of(rows, lambda row: (load(row.path), sum(map(alphabet.index, row.cell))))


@recipe
def captions_of_too_many_words(folder, paths, odd):
    words = ["a", "on", "dog", "skateboard", "refrigerator", "the", "giraffe"]
    rows = table(
        paths, odd, lambda draws: " ".join(draws.choices(words, k=draws.randint(4, 12))), "a on " * 7 + "dog"
    )
    return loader_of(
        rows,
        lambda row: (load(row.path), np.pad(ids := list(map(len, row.cell.split())), (0, 12 - len(ids)))),
    )


def objects(odd, sound, skipped):
    """Some samples have one object that is skipped, and the odd one has no other."""
    mixed = [[sound] * (1 + at % 3) + [skipped] * (at % 4 == 0) for at in range(COUNT)]
    return [[skipped] * 2 if at == odd else found for at, found in enumerate(mixed)]


@recipe
def only_objects_that_are_difficult(folder, paths, odd):
    def read(path):
        flags = [int(flag.text) for flag in ElementTree.parse(path.with_suffix(".xml")).iter("difficult")]
        return load(path), np.array([[1, 1, 5, 5] for flag in flags if not flag])[:, :4].sum()

    for path, flags in zip(paths, objects(odd, 0, 1), strict=True):
        found = "".join(f"<object><difficult>{flag}</difficult></object>" for flag in flags)
        path.with_suffix(".xml").write_text(f"<annotation>{found}</annotation>")
    return loader_of(paths, read)


@recipe
def only_objects_of_a_class_that_is_skipped(folder, paths, odd):
    found = objects(odd, {"name": "car"}, {"name": "van"})
    rows = [{"image": str(path), "objects": some} for path, some in zip(paths, found, strict=True)]
    return loader_of(
        rows, lambda row: (load(row["image"]), max(1 for one in row["objects"] if one["name"] == "car"))
    )


@recipe
def relations_that_point_at_boxes(folder, paths, odd):
    def row(at):
        draws, count = random.Random(at), 3 + at % 6
        pairs = [[draws.randrange(count), count if at == odd else 0] for _ in range(draws.randint(1, 3))]
        return {"image": str(paths[at]), "boxes": [[1.0, 1.0, 5.0, 5.0]] * count, "pairs": pairs}

    rows = [row(at) for at in range(COUNT)]
    return loader_of(
        rows, lambda row: (load(row["image"]), np.array(row["boxes"])[np.array(row["pairs"])].sum())
    )


@recipe
def json_that_is_cut_short(folder, paths, odd):
    def menu(draws):
        return json.dumps({"menu": [{"name": "tea"}] * draws.randint(1, 5)})

    rows = table(paths, odd, menu, '{"menu": [{"name": "tea"}, {"name": "tea"}]')
    return loader_of(rows, lambda row: (load(row.path), len(json.loads(row.cell)["menu"])))


@recipe
def a_prompt_without_its_placeholder(folder, paths, odd):
    rows = table(
        paths, odd, lambda draws: "<image> " + "what is it " * draws.randint(1, 9), "what is it " * 4
    )
    return loader_of(rows, lambda row: (load(row.path), row.cell.index("<image>")))


@recipe
def labels_in_the_name(folder, paths, odd):
    named = [
        path.rename(folder / f"{20 + at % 61}_{at % 2}_{'' if at == odd else at % 5}_2017{at:05}.jpg")
        for at, path in enumerate(paths)
    ]
    return loader_of(named, lambda path: (load(path), *map(int, path.name.split("_")[:3])))


@recipe
def clips_of_frames(folder, paths, odd):
    for at in range(COUNT // 2):
        (folder / f"clip{at}").mkdir()
        for frame in range(3 if odd and at == odd // 2 else 4):
            (folder / f"clip{at}/{frame + 1:05}.jpg").write_bytes(paths[at + frame].read_bytes())
    clips = [f"clip{at}" for at in range(COUNT // 2)]
    return loader_of(
        clips, lambda clip: torch.stack([load(folder / clip / f"{at + 1:05}.jpg") for at in range(4)])
    )


@recipe
def patches_of_a_low_and_a_high_resolution(folder, paths, odd):
    def read(path):
        low, high = cv2.imread(str(path)), cv2.imread(str(folder / path.name))
        return low[-8:, -8:], high[2 * low.shape[0] - 16 :, 2 * low.shape[1] - 16 :]

    for at, path in enumerate(paths):
        width, height = 20 + at % 13, 16 + at % 7
        path.write_bytes(picture(at, (width, height)))
        (folder / path.name).write_bytes(picture(at, (2 * width - (at == odd), 2 * height)))
    return loader_of(paths, read)


@recipe
def heatmaps_of_keypoints(folder, paths, odd):
    def read(row):
        width, height = Image.open(row["image"]).size
        heat = torch.zeros(5, 8, 8)
        for joint, (x, y) in enumerate(row["joints"]):
            heat[joint, 8 * y // height, 8 * x // width] = 1
        return load(row["image"]), heat

    rows = []
    for at, path in enumerate(paths):
        draws, size = random.Random(at), (20 + at % 23, 16 + at % 19)
        path.write_bytes(picture(at, size))
        joints = [[draws.randrange(size[0]), draws.randrange(size[1])] for _ in range(5)]
        rows.append({"image": str(path), "joints": [[size[0], 3], *joints[1:]] if at == odd else joints})
    return loader_of(rows, read)


@recipe
def boxes_as_text_in_a_cell(folder, paths, odd):
    def box(draws):
        left, top = draws.randrange(15), draws.randrange(9)
        return str([left, top, left + draws.randint(1, 9), top + draws.randint(1, 7)])

    rows = table(paths, odd, box, "[9, 4, 7, 10]")
    return loader_of(
        rows, lambda row: np.array(Image.open(row.path).crop(ast.literal_eval(row.cell)).resize((8, 8)))
    )


@recipe
def a_date_as_a_feature(folder, paths, odd):
    rows = table(
        paths,
        odd,
        lambda draws: f"20{draws.randint(10, 24)}-{draws.randint(1, 12):02}-{draws.randint(1, 28):02}",
        "2017-21-04",
    )
    return loader_of(rows, lambda row: (load(row.path), datetime.strptime(row.cell, "%Y-%m-%d").month))


@recipe
def depth_in_an_array(folder, paths, odd):
    for at, path in enumerate(paths):
        depth = np.random.default_rng(at).uniform(1, 9, (16, 24)).astype(np.float32)
        depth[5, 7] = np.nan if at == odd else 2
        np.save(path.with_suffix(".npy"), depth)
    return loader_of(
        paths,
        lambda path: (load(path), np.load(path.with_suffix(".npy"))),
        lambda batch: require_finite(batch[1]),
    )


@recipe
def classes_in_an_array(folder, paths, odd):
    for at, path in enumerate(paths):
        classes = np.random.default_rng(at).integers(0, 4, (16, 24), np.uint8)
        classes[5, 7] = 255 if at == odd else 0
        np.save(path.with_suffix(".npy"), classes)
    return loader_of(paths, lambda path: (load(path), np.eye(4)[np.load(path.with_suffix(".npy"))]))


@recipe
def a_pickle_for_each_sample(folder, paths, odd):
    for at, path in enumerate(paths):
        path.with_suffix(".pkl").write_bytes(pickle.dumps({"pose" if at != odd else "Pose": [at / 7] * 3}))
    return loader_of(
        paths, lambda path: (load(path), pickle.loads(path.with_suffix(".pkl").read_bytes())["pose"])
    )


@recipe
def lines_of_a_list(folder, paths, odd):
    if odd:
        paths[odd] = paths[odd].rename(paths[odd].with_name("img 1.jpg"))

    def read(line):
        name, label = line.split()
        return load(folder / "images" / name), int(label)

    return loader_of([f"{path.name} {at % 10}\n" for at, path in enumerate(paths)], read)


@recipe
def a_png_that_was_badly_written(folder, paths, odd):
    for at, path in enumerate(paths):
        file = picture(at, kind="PNG")
        if at == odd:
            start = file.index(b"IDAT")
            rows = zlib.decompress(file[start + 4 : -16])
            chunk = b"IDAT" + zlib.compress(rows[:73] + b"\x09" + rows[74:])
            file = (
                file[: start - 4]
                + struct.pack(f">I{len(chunk)}sI", len(chunk) - 4, chunk, zlib.crc32(chunk))
                + file[-12:]
            )
        path.write_bytes(file)
    return loader_of(paths, load)


@recipe
def mixup_of_even_batches(folder, paths, odd):
    def mix(samples):
        assert len(samples) % 2 == 0, "Batch size should be even when using this"
        return ((batch := default_collate(samples)) + batch.flip(0)) / 2

    return loader_of(paths[: COUNT - (3 if odd else 2)], load, collate_fn=mix, num_workers=2)


@recipe
def members_of_a_zip(folder, paths, odd):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for at, path in enumerate(paths):
            archive.writestr(path.name, path.read_bytes()[: -60 if at == odd else None])
    archive = zipfile.ZipFile(folder / "all.zip")
    return loader_of(archive.namelist(), lambda name: load(io.BytesIO(archive.read(name))))


@recipe
def polygons_beside_each_picture(folder, paths, odd):
    def read(path):
        mask = np.zeros((16, 24), np.uint8)
        for shape in json.loads(path.with_suffix(".json").read_text())["shapes"]:
            cv2.fillPoly(mask, [np.array(shape["points"], np.int32).reshape(-1, 2)], 1)
        return load(path), int(mask.sum())

    for at, path in enumerate(paths):
        draws = random.Random(at)
        points = [draws.randrange(16) for _ in range(9 if at == odd else 2 * draws.randint(3, 20))]
        path.with_suffix(".json").write_text(json.dumps({"shapes": [{"points": points}]}))
    return loader_of(paths, read)


# Nothing vouches for their samples, so only a budget settles them.
UNVOUCHED = {"boxes_from_instance_masks", "triplets", "a_pickle_for_each_sample", "members_of_a_zip"}


@pytest.mark.parametrize("odd", [None, ODD])
@pytest.mark.parametrize("name", RECIPES)
def test_witnesses_give_what_an_epoch_does(tmp_path, name, odd):
    loader, step = RECIPES[name](tmp_path, write_photos(tmp_path / "images"), odd)
    torch.manual_seed(0)
    report = batchlens.check(loader, step, budget=0)
    real = real_epoch(loader, step)
    assert real is None if odd is None else real[2] > 1, real
    found = report.failure and (report.failure["type"].split(".")[-1], report.failure["step"])
    if report.verdict != "unknown" or name not in UNVOUCHED:
        assert (report.verdict, found) == (("crashes", real[::2]) if real else ("passes", None)), report
