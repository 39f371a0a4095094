"""A label that is read behind Python's back may be the bad one, however sound the pictures are."""

import importlib.metadata
import json
import math
import mmap
import sqlite3
import sys
from contextlib import closing

import h5py
import lmdb
import pytest
from loaders import COUNT, ODD, Photos, assert_found_by_kind, check_witnesses, load, picture, write_photos

import batchlens
import cv2
import numpy as np
import torch
from batchlens.checking import survey
from lxml import etree
from lxml.etree import parse
from torch.utils.data import ConcatDataset, DataLoader, Dataset

LABELS = [7 if number == ODD else number % 3 for number in range(COUNT)]


@pytest.fixture
def paths(tmp_path):
    return write_photos(tmp_path / "images")


def step(batch):
    torch.nn.functional.one_hot(batch[1], 3)


class Stored(Dataset):
    """Opens its store on first use, as a Dataset with workers has to."""

    def __init__(self, paths, connect, look_up):
        self.paths, self.connect, self.look_up, self.store = paths, connect, look_up, None

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        if self.store is None:
            self.store = self.connect()
        return load(self.paths[index]), int(self.look_up(self.store, index))


def in_hdf5(file):
    with h5py.File(file, "w") as store:
        store["labels"] = LABELS
    return lambda: h5py.File(file), lambda store, index: store["labels"][index]


def in_lmdb(file):
    with lmdb.open(str(file)) as store, store.begin(write=True) as writing:
        for index, label in enumerate(LABELS):
            writing.put(b"%d" % index, b"%d" % label)
    return (
        lambda: lmdb.open(str(file), readonly=True, lock=False),
        lambda store, index: store.begin().get(b"%d" % index),
    )


def in_sqlite(file):
    with closing(sqlite3.connect(file)) as store, store:
        store.execute("create table labels (id integer primary key, label)")
        store.executemany("insert into labels values (?, ?)", enumerate(LABELS))
    query = "select label from labels where id = ?"
    return lambda: sqlite3.connect(file), lambda store, index: store.execute(query, [index]).fetchone()[0]


def in_mapped_bytes(file):
    def connect():
        with file.open("rb") as opened:
            return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)

    file.write_bytes(bytes(LABELS))
    return connect, lambda store, index: store[index]


def in_json(file):
    file.write_text(json.dumps(LABELS))
    return lambda: json.loads(file.read_text()), lambda store, index: store[index]


def in_mapped_array(file):
    np.save(file.with_suffix(".npy"), LABELS)
    return lambda: np.load(file.with_suffix(".npy"), mmap_mode="r"), lambda store, index: store[index]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("store", [in_hdf5, in_lmdb, in_sqlite, in_mapped_bytes, in_json, in_mapped_array])
def test_labels_in_a_store_are_not_vouched_for(paths, tmp_path, store, workers):
    loader = DataLoader(Stored(paths, *store(tmp_path / "labels")), batch_size=8, num_workers=workers)
    assert batchlens.check(loader, step, budget=0).verdict == "unknown"
    assert check_witnesses(loader, step, budget=math.inf).verdict == "crashes"


def test_the_reader_is_named_and_costs_only_its_own_part(paths, tmp_path):
    stored = Stored(paths[:400], *in_hdf5(tmp_path / "labels"))
    plain = Photos(paths[400:], lambda path: (load(path), 0))
    report = batchlens.check(DataLoader(ConcatDataset([plain, stored]), batch_size=8), budget=0)
    assert "what they read through h5py" in str(report)
    assert 0 < report.samples["unchecked"] < 400 and report.samples["vouched"] > 150


@pytest.mark.parametrize(
    "read",
    [
        lambda file: etree.parse(file).getroot(),
        lambda file: parse(str(file)).getroot(),
        lambda file: etree.fromstring(file.read_bytes()),
    ],
)
def test_the_files_that_lxml_opens_are_seen(paths, read):
    for number, path in enumerate(paths):
        path.with_suffix(".xml").write_text(f"<a><label>{'' if number == ODD else number % 3}</label></a>")
    dataset = Photos(paths, lambda path: (load(path), int(read(path.with_suffix(".xml"))[0].text)))
    assert_found_by_kind(check_witnesses(DataLoader(dataset, batch_size=8)), paths[ODD].with_suffix(".xml"))


def test_a_small_file_that_opencv_reads_unwatched(paths):
    for path in paths:
        cv2.writeOpticalFlow(str(path.with_suffix(".flo")), np.zeros((1, 1, 2), np.float32))
    paths[ODD].with_suffix(".flo").unlink()
    dataset = Photos(
        paths, lambda path: (load(path), cv2.readOpticalFlow(str(path.with_suffix(".flo"))).sum())
    )
    report = batchlens.check(DataLoader(dataset, batch_size=8), budget=0)
    assert (report.verdict, "cv2.readOpticalFlow" in str(report)) == ("unknown", True), report


def test_a_profiler_is_left_running(paths, monkeypatch):
    def profile(*_):
        pass

    monkeypatch.setattr(survey, "can_fork", lambda: False)
    sys.setprofile(profile)
    try:
        report = batchlens.check(DataLoader(Photos(paths), batch_size=8), budget=0)
        assert sys.getprofile() is profile
    finally:
        sys.setprofile(None)
    assert (report.verdict, "under a profiler" in str(report)) == ("unknown", True), report


@pytest.mark.parametrize("workers", [0, 1, 2])
@pytest.mark.parametrize("store", [in_json, in_mapped_array])
def test_a_table_that_is_loaded_for_a_sample_of_a_rare_kind_serves_the_others_too(
    paths, tmp_path, store, workers
):
    for path in paths[0], paths[85], paths[86]:
        path.write_bytes(picture(0, mode="L"))
    loader = DataLoader(Stored(paths, *store(tmp_path / "labels")), batch_size=8, num_workers=workers)
    assert batchlens.check(loader, step, budget=0).verdict != "passes"


@pytest.mark.parametrize("rows", [COUNT, 50])
@pytest.mark.parametrize("suffix", [".json", ".npy"])
def test_a_file_of_labels_for_many_samples_does_not_vouch_for_its_rows(paths, tmp_path, rows, suffix):
    def file_of(index):
        return tmp_path / f"labels_{index // rows}{suffix}"

    for start in range(0, COUNT, rows):
        file_of(start).with_suffix(".json").write_text(json.dumps(LABELS[start : start + rows]))
        np.save(file_of(start).with_suffix(".npy"), LABELS[start : start + rows])
    read = np.load if suffix == ".npy" else lambda file: json.loads(file.read_text())
    samples = [(path, file_of(index)) for index, path in enumerate(paths)]
    dataset = Photos(samples, lambda one: (load(one[0]), int(read(one[1])[int(one[0].stem[-4:]) % rows])))
    assert batchlens.check(DataLoader(dataset, batch_size=8), step, budget=0).verdict != "passes"


def test_a_librarys_own_metadata_is_not_blamed(paths, tmp_path, monkeypatch):
    def read(path):
        try:
            return load(path)
        except OSError:
            raise ValueError(f"nor can plugin {importlib.metadata.version('plugin')} read it") from None

    (tmp_path / "plugin-1.0.dist-info").mkdir()
    (tmp_path / "plugin-1.0.dist-info" / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    paths[ODD].write_text("{}")
    assert_found_by_kind(check_witnesses(DataLoader(Photos(paths, read), batch_size=8)), paths[ODD])
