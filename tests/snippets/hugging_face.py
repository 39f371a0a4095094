import datasets
import torchvision.transforms.functional as F

datasets.disable_progress_bars()

_PICTURES = ["cat/rgb.jpg", "cat/rgba.png", "cat/gray.png", "dog/turned.jpg"]


def _numbers(count=10):
    return datasets.Dataset.from_dict({"n": list(range(count)), "text": [f"row {n}" for n in range(count)]})


def _pictures(names=_PICTURES, **options):
    table = {"image": [f"snippets/pictures/{name}" for name in names], "label": [name[:3] for name in names]}
    return datasets.Dataset.from_dict(table).cast_column("image", datasets.Image(**options))


def _split(**options):
    return {name: part[:]["n"] for name, part in _numbers().train_test_split(**options).items()}


def _to_tensors(batch):
    return {"pixels": [F.to_tensor(image.convert("RGB").resize((8, 9))) for image in batch["image"]]}


def _add_width(row):
    row["width"] = row["image"].width
    return row


def _both():
    return datasets.DatasetDict(train=_numbers(3), test=_numbers(2))


SNIPPETS = {
    "describes itself": lambda: (len(_numbers()), _numbers().column_names, _numbers().shape),
    "rows": lambda: (_numbers()[-1], _numbers()[1:3], _numbers()[[4, 0]], list(_numbers(2))),
    "column": lambda: (list(_numbers(3)["n"]), _numbers()["text"][2], _numbers()["n"][:2]),
    "row out of range": lambda: _numbers()[10],
    "no such column": lambda: _numbers()["caption"],
    "select out of range": lambda: _numbers().select(range(11)),
    "shuffles": lambda: [_numbers(40).shuffle(seed=seed)[:]["n"] for seed in (0, 42, 2**40 + 1)],
    "splits": lambda: _split(test_size=0.25, seed=1),
    "splits by count": lambda: _split(train_size=6, test_size=2, seed=3),
    "splits in order": lambda: _split(train_size=0.75, shuffle=False),
    "filters": lambda: _numbers().filter(lambda row: row["n"] % 4 == 0)[:],
    "filters batches": lambda: _numbers().filter(
        lambda ns: [n > 7 for n in ns], input_columns="n", batched=True
    )[:],
    "maps": lambda: _numbers(2).map(lambda row, at: {"twice": 2 * row["n"] + at}, with_indices=True)[:],
    "maps batches": lambda: _numbers(3).map(
        lambda batch: {"size": [len(batch["n"])] * len(batch["n"])},
        batched=True,
        batch_size=2,
        remove_columns="n",
    )[:],
    "maps a row in place": lambda: _pictures().map(_add_width)[3],
    "maps without decoding": lambda: len(
        _pictures(["dog/cut.png"]).map(lambda row: {"n": len(row["label"])})
    ),
    "maps to tensors": lambda: _pictures().map(_to_tensors, batched=True).with_format("torch", ["pixels"])[0],
    "renames": lambda: _numbers(1).rename_column("n", "m").remove_columns("text").add_column("k", [5])[0],
    "renames nothing": lambda: _numbers().rename_column("image", "m"),
    "removes nothing": lambda: _numbers().remove_columns(["image"]),
    "decodes": lambda: _pictures()[:],
    "decodes to a mode": lambda: _pictures(mode="RGB")[:]["image"],
    "does not decode": lambda: _pictures(decode=False)[0]["image"],
    "a cut file": lambda: _pictures(["dog/cut.png"])[0],
    "transforms": lambda: (
        _pictures().with_transform(_to_tensors)[1],
        _pictures().with_transform(_to_tensors)[:2],
    ),
    "as tensors": lambda: [_pictures().with_format("torch")[row]["image"].shape for row in range(4)],
    "numbers as tensors": lambda: (
        _numbers().with_format("torch")[1],
        _numbers().with_format("numpy")[1:3]["n"],
    ),
    "class labels": lambda: (
        (encoded := _pictures().class_encode_column("label")).features["label"].names,
        encoded.features["label"].int2str(1),
        list(encoded["label"]),
    ),
    "each split": lambda: (_both().column_names, _both().filter(lambda row: row["n"] > 0).num_rows),
    "a dict is not split": lambda: _both().train_test_split(0.1),
    "concatenates": lambda: datasets.concatenate_datasets([_numbers(1), _numbers(2)])[:]["n"],
}
