"""The bad label is in a table, and the table is held in each way that Python has."""

import functools
import json
import types

import pytest
from loaders import COUNT, ODD, Photos, check_witnesses, load, write_photos

import batchlens
import datasets
import lightning
import torch
from torch.utils.data import DataLoader, Subset
from torchvision import models, transforms

TABLE = []
settings = types.ModuleType("settings")


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    return write_photos(tmp_path_factory.mktemp("images"))


@pytest.fixture(params=["sound", "spoiled"])
def labels(request):
    return [7 if number == ODD and request.param == "spoiled" else number % 3 for number in range(COUNT)]


def step(batch):
    torch.nn.functional.one_hot(batch[1], 3)


class Labelled(Photos):
    def __init__(self, paths, label_of):
        self.paths, self.label_of = paths, label_of

    def __getitem__(self, index):
        return load(self.paths[index]), self.label_of(index)


def assert_vouched(loader, step=step):
    report = check_witnesses(loader, step)
    assert report.samples["run"] < COUNT / 2 and report.samples["vouched"], report


def from_table(index):
    return TABLE[index]


def behind_a_helper(labels, _):
    TABLE[:] = labels
    return lambda index: from_table(index)


def in_a_module(labels, _):
    settings.LABELS = labels
    return lambda index: settings.LABELS[index]


def in_a_class(labels, _):
    class Config:
        rows = labels

    return lambda index: Config.rows[index]


def in_a_callable(labels, paths):
    class ByName:
        def __init__(self):
            self.rows = {path.name: label for path, label in zip(paths, labels, strict=True)}

        def __call__(self, index):
            return self.rows[paths[index].name]

    return ByName()


def in_a_warm_cache(labels, paths):
    file = paths[0].with_name("labels.json")
    file.write_text(json.dumps(labels))
    table = functools.cache(lambda: json.loads(file.read_text()))
    table()
    return lambda index: table()[index]


def far_down(labels, _):
    held = functools.reduce(lambda inner, _: types.SimpleNamespace(inner=inner), range(5), labels)
    return lambda index: held.inner.inner.inner.inner.inner[index]


def in_a_config(labels, _):
    config = {"data": {"train": {"labels": labels}}, "rate": 1}
    return lambda index: config["data"]["train"]["labels"][index]


def in_slots(labels, _):
    class Store:
        __slots__ = ("rows",)

        def __getitem__(self, index):
            return self.rows[index]

    store = Store()
    store.rows = labels
    return lambda index: store[index]


def in_a_buffer(labels, _):
    class LookUp(torch.nn.Module):
        def forward(self, index):
            return self.rows[index]

    module = LookUp()
    module.register_buffer("rows", torch.tensor(labels))
    return module


def as_names_to_single_out(labels, paths):
    names = {path.name for path, label in zip(paths, labels, strict=True) if label == 7}
    return lambda index: 7 * (paths[index].name in names)


def as_corrections(labels, paths):
    corrections = {paths[number].stem: labels[number] for number in (5, ODD)}
    return lambda index: corrections.get(paths[index].stem, 0)


def as_indices_to_single_out(labels, _):
    indices = [index for index, label in enumerate(labels) if label == 7]
    return lambda index: 7 * (index in indices)


HOLDERS = {
    "closure": lambda labels, _: lambda index: labels[index],
    "default": lambda labels, _: lambda index, rows=labels: rows[index],
    "method": lambda labels, _: dict(enumerate(labels)).get,
    "partial": lambda labels, _: functools.partial(list.__getitem__, labels),
    "bytes": lambda labels, _: bytes(labels).__getitem__,
    "Compose": lambda labels, _: transforms.Compose([transforms.Lambda(lambda index: labels[index])]),
} | {
    holder.__name__: holder
    for holder in (
        *(behind_a_helper, in_a_module, in_a_class, in_a_callable, in_a_warm_cache, far_down, in_a_config),
        *(in_slots, in_a_buffer, as_names_to_single_out, as_corrections, as_indices_to_single_out),
    )
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_table_is_found_however_it_is_held(paths, labels, holder):
    assert_vouched(DataLoader(Labelled(paths, HOLDERS[holder](labels, paths)), batch_size=8))


def test_a_table_in_the_collate_function(paths, labels):
    by_name = {path.name: label for path, label in zip(paths, labels, strict=True)}

    def collate(rows):
        return torch.stack([image for image, _ in rows]), torch.tensor([by_name[name] for _, name in rows])

    dataset = Photos(paths, lambda path: (load(path), path.name))
    assert_vouched(DataLoader(dataset, batch_size=8, collate_fn=collate))


def test_a_table_in_the_step(paths, labels):
    table = torch.tensor(labels)
    loader = DataLoader(Subset(Labelled(paths, int), range(10, COUNT)), batch_size=8)
    assert_vouched(loader, lambda batch: step((batch[0], table[batch[1]])))


def test_a_table_in_a_hugging_face_transform(paths, labels):
    by_path = dict(zip(map(str, paths), labels, strict=True))
    dataset = datasets.Dataset.from_dict({"path": list(by_path)}).with_transform(
        lambda rows: {"image": list(map(load, rows["path"])), "label": list(map(by_path.get, rows["path"]))}
    )
    assert_vouched(DataLoader(dataset, batch_size=8), lambda batch: step((None, batch["label"])))


def test_what_the_code_does_not_name_is_no_gap(paths, labels):
    class Module(lightning.LightningDataModule):
        def setup(self, stage):
            self.everything, self.padding = list(range(5000)), 0

        def collate(self, rows):
            return torch.stack([row[0] for row in rows]) + self.padding, torch.tensor(
                [row[1] for row in rows]
            )

    def train(batch):
        history.append(torch.nn.functional.cross_entropy(model(batch[0]), batch[1]).item())

    module, model, history = Module(), models.resnet18(num_classes=3).eval(), [0.0] * 1000
    module.setup("fit")
    dataset = Labelled(paths, labels.__getitem__)
    assert_vouched(DataLoader(dataset, batch_size=8, collate_fn=module.collate), train)


@pytest.mark.parametrize("frames", [6, 100])
@pytest.mark.parametrize("is_keyed", [True, False])
def test_frames_that_share_their_videos_list_are_not_vouched_for(paths, frames, is_keyed):
    places = [divmod(index, frames) for index in range(COUNT)]
    videos = [[7 * (start + at == ODD) for at in range(frames)] for start in range(0, COUNT, frames)]
    if is_keyed:
        places = [(f"video{video}", frame) for video, frame in places]
        videos = {f"video{number}": video for number, video in enumerate(videos)}
    dataset = Labelled(paths, lambda index: videos[places[index][0]][places[index][1]])
    assert batchlens.check(DataLoader(dataset, batch_size=8), step, budget=0).verdict != "passes"
