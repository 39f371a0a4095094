"""What `check` says when it cannot tell, what it leaves behind, and how it meets streams and deaths."""

import ctypes
import gc
import itertools
import math
import multiprocessing
import random
import threading
import time
import types
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from loaders import COUNT, ODD, Photos, blamed, check_witnesses, cut_short, load, picture, write_photos

import batchlens
import numpy as np
import torch
from batchlens.checking import survey
from PIL import Image
from torch.utils.data import DataLoader, Dataset, IterableDataset, get_worker_info
from torchvision import transforms

needs_fork = pytest.mark.skipif(not survey.can_fork(), reason="a loader without workers runs in this process")


@pytest.fixture
def paths(tmp_path):
    return write_photos(tmp_path / "images")


@pytest.fixture(params=["fork", "no-fork"])
def either_way(request, monkeypatch):
    if request.param == "no-fork":
        monkeypatch.setattr(survey, "can_fork", lambda: False)


def assert_unknown(report, words):
    assert report.verdict == "unknown", report
    assert words in report.unmodelled[0]["what"]


class ByIndex(Photos):
    def __getitem__(self, index):
        return load(self.paths[index])[:, : 15 if index == 41 else 16]


def test_a_small_dataset_is_run_whole(paths):
    report = check_witnesses(DataLoader(ByIndex(paths[:60]), batch_size=4), budget=None)
    assert report.samples == {"total": 60, "run": 60, "vouched": 0, "unchecked": 0}
    assert blamed(report) == {paths[41]}


class Zipped(Dataset):
    def __init__(self, path, paths):
        with zipfile.ZipFile(path, "w") as archive:
            for file in paths:
                archive.writestr(file.name, file.read_bytes() + bytes(9000))
        self.archive = zipfile.ZipFile(path)
        self.names = self.archive.namelist()

    def __len__(self):
        return len(self.names)

    def __getitem__(self, index):
        return load(BytesIO(self.archive.read(self.names[index])))


def test_samples_whose_files_cannot_be_told_are_unknown_until_they_are_run(tmp_path, paths, either_way):
    loader = DataLoader(Zipped(tmp_path / "all.zip", paths), batch_size=8)
    report = batchlens.check(loader, budget=0)
    assert_unknown(report, "cannot tell which files they read")
    assert report.samples["vouched"] == 0 < report.samples["unchecked"]
    check_witnesses(loader, budget=math.inf)


@needs_fork
def test_workers_that_share_an_open_file_do_not_pass(tmp_path, paths):
    loader = DataLoader(
        Zipped(tmp_path / "all.zip", paths[:40]), num_workers=2, multiprocessing_context="fork"
    )
    assert_unknown(batchlens.check(loader), "whose position they share")


class Unpaired(Photos):
    def __getitem__(self, index):
        return load(self.paths[index]), load(random.choice(self.paths))


def test_a_partner_drawn_at_random_is_not_vouched_for(paths):
    assert_unknown(
        batchlens.check(DataLoader(Unpaired(paths), batch_size=8), budget=0), "cannot tell which files"
    )


def test_pictures_that_were_opened_when_the_dataset_was_made(paths, either_way):
    cut_short(paths[33])
    loader = DataLoader(
        Photos([Image.open(path) for path in paths[:60]], transforms.ToTensor()), batch_size=4
    )
    report = batchlens.check(loader)
    assert (report.failure["type"], report.failure["step"], blamed(report)) == ("OSError", 8, {paths[33]})


class Caching(Photos):
    def __init__(self, paths):
        super().__init__(paths)
        self.cache, self.calls, self.rng = {}, 0, np.random.default_rng(0)
        self.shifts = np.zeros(len(paths))

    def __getitem__(self, index):
        self.calls += 1
        self.shifts[index] += self.rng.random() + random.random() + np.random.rand() + torch.rand(1).item()
        return self.cache.setdefault(index, load(self.paths[index]))


class Rotating(torch.utils.data.Sampler):
    def __init__(self, count):
        self.order, self.rng, self.epoch = list(range(count)), random.Random(0), 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __iter__(self):
        self.rng.shuffle(self.order)
        return iter(self.order)


def test_the_process_is_left_as_it_was_found(paths, either_way):
    dataset, sampler, generator = Caching(paths[:50]), Rotating(50), torch.Generator().manual_seed(1)

    def state():
        held = (dict(dataset.cache), dataset.calls, dataset.shifts.tolist(), dataset.rng.bit_generator.state)
        own = (list(sampler.order), sampler.rng.getstate(), sampler.epoch, generator.get_state().tolist())
        shared = (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())
        patched = (Image.open, Image.Image.convert, random.random, torch.rand, torch.get_num_threads())
        return (
            held,
            own,
            shared,
            patched,
            threading.active_count(),
            multiprocessing.active_children(),
            get_worker_info(),
        )

    before, batches = state(), []
    loader = DataLoader(dataset, batch_size=4, sampler=sampler, generator=generator)
    report = batchlens.check(loader, lambda batch: batches.append(batch + torch.rand(1)))
    assert report.verdict == "passes", report
    assert state() == before
    assert f"really ran, on {len(batches)} batches" in repr(report)


@needs_fork
def test_an_endless_sampler_is_not_moved_on(paths):
    class Endless(torch.utils.data.Sampler):
        indices = None

        def __iter__(self):
            return self.indices

    sampler = Endless()
    sampler.indices = itertools.cycle(range(COUNT))
    cut_short(paths[ODD])
    check_witnesses(DataLoader(Photos(paths), batch_size=10, sampler=sampler))


def test_persistent_workers_are_neither_started_nor_disturbed(paths):
    loader = DataLoader(Photos(paths), batch_size=50, shuffle=True, num_workers=1, persistent_workers=True)
    assert batchlens.check(loader, budget=0).verdict == "passes"
    assert loader._iterator is None
    check_witnesses(loader)
    cut_short(paths[ODD])
    check_witnesses(loader)


class Popping(Photos):
    def __getitem__(self, index):
        return load(self.paths[index].pop("path"))


def test_a_dataset_that_spends_itself_fails_only_where_it_outlives_an_epoch(paths):
    def loader(workers):
        return DataLoader(Popping([{"path": path} for path in paths[:12]]), batch_size=4, num_workers=workers)

    check_witnesses(loader(1))
    assert batchlens.check(loader(0)).verdict == "may-crash"


def kill_on_gray(path):
    if Image.open(path).mode == "L":
        ctypes.string_at(0)
    return load(path)


def hang_on_gray(path):
    if Image.open(path).mode == "L":
        time.sleep(600)
    return load(path)


@needs_fork
def test_a_decoder_that_kills_its_process_is_reported_with_its_file(paths):
    paths[ODD].write_bytes(picture(1, mode="L"))
    report = batchlens.check(DataLoader(Photos(paths, kill_on_gray), batch_size=10), budget=0)
    assert (report.verdict, report.failure["type"], report.failure["step"]) == (
        "crashes",
        "ProcessDied",
        ODD // 10,
    )
    assert "Segmentation fault" in report.failure["message"]
    assert blamed(report) == {paths[ODD]}


def test_a_decoder_that_hangs_is_reported_with_its_file(paths, either_way):
    paths[ODD].write_bytes(picture(1, mode="L"))
    report = batchlens.check(DataLoader(Photos(paths, hang_on_gray), batch_size=10), budget=0, timeout=4)
    assert (report.failure["type"], blamed(report)) == ("ProcessHung", {paths[ODD]})


def test_spawned_workers(paths):
    cut_short(paths[ODD])
    options = {"batch_size": 10, "num_workers": 1, "multiprocessing_context": "spawn"}
    report = batchlens.check(DataLoader(Photos(paths), **options), budget=0)
    assert (report.failure["step"], blamed(report)) == (ODD // 10, {paths[ODD]})
    report = batchlens.check(DataLoader(Photos(paths, lambda path: load(path)), **options))
    assert report.verdict == "crashes" and "local object" in report.failure["message"]


def test_a_dataset_that_needs_this_process_is_no_false_alarm(paths):
    with ThreadPoolExecutor(1) as pool:
        dataset = Photos(paths[:12], lambda path: pool.submit(load, path).result())
        dataset[0]
        check_witnesses(DataLoader(dataset, batch_size=4), budget=None, timeout=3)


def test_a_batch_that_cannot_be_pickled_still_reaches_the_step(paths):
    loader = DataLoader(Photos(paths[:12]), batch_size=4, collate_fn=lambda batch: lambda: batch)
    check_witnesses(loader, lambda batch: batch(), budget=None)


@pytest.mark.parametrize("chance", [0.2, 0.5, 1e-4])
def test_a_shape_that_chance_decides_may_crash(paths, chance):
    turn = transforms.RandomApply([lambda image: image.transpose(1, 2)], chance)
    report = batchlens.check(
        DataLoader(Photos(paths[:40], lambda path: turn(load(path, (24, 16)))), batch_size=2)
    )
    assert report.verdict == "may-crash", report
    assert report.findings[0]["check"] == "random-shape"


def test_a_step_that_fails_when_it_is_called_again(paths):
    shared = torch.ones(1, requires_grad=True).exp()
    report = batchlens.check(
        DataLoader(Photos(paths), batch_size=7), lambda batch: (shared * batch).sum().backward(), budget=0
    )
    assert (report.verdict, report.failure["step"], blamed(report)) == ("crashes", 1, set())


class Stream(IterableDataset):
    def __init__(self, paths, shares=True):
        self.paths, self.shares = paths, shares

    def __iter__(self):
        info = get_worker_info() if self.shares else None
        return (
            load(path)
            for path in itertools.islice(
                self.paths, *((info.id, None, info.num_workers) if info else (None,))
            )
        )


@pytest.mark.parametrize("workers", [0, 2])
def test_a_stream_is_read_as_its_workers_would(paths, workers):
    loader = DataLoader(Stream(paths[:90]), batch_size=4, num_workers=workers)
    assert check_witnesses(loader, budget=math.inf).samples["run"] == 90
    cut_short(paths[61])
    assert blamed(check_witnesses(loader, budget=math.inf)) == {paths[61]}


def test_a_stream_that_outlasts_the_budget_is_unknown(paths):
    assert_unknown(
        batchlens.check(DataLoader(Stream(paths), batch_size=4), budget=0), "can only be read in order"
    )


def test_workers_that_repeat_a_stream(paths):
    report = batchlens.check(DataLoader(Stream(paths[:20], shares=False), batch_size=4, num_workers=2))
    assert "repeated-samples" in [finding["check"] for finding in report.findings]


def test_a_data_module(paths):
    import lightning

    class Module(lightning.LightningDataModule):
        def setup(self, stage):
            self.train_set, self.val_set = Photos(paths[:400]), Photos(paths[400:])

        def train_dataloader(self):
            return DataLoader(self.train_set, batch_size=8, shuffle=True)

        def val_dataloader(self):
            return DataLoader(self.val_set, batch_size=8)

    cut_short(paths[ODD])
    module = Module()
    report = batchlens.check(module, budget=0)
    assert (report.failure["loader"], report.failure["step"], blamed(report)) == ("val", 2, {paths[ODD]})
    assert [len(kept) for kept in report.keep_by_split.values()] == [400, 199]
    assert not hasattr(module, "train_set")
    with pytest.raises(
        batchlens.CrashError, match=rf"(?s)truncated.*{paths[ODD].name}|{paths[ODD].name}.*truncated"
    ):
        report.raise_for_crashes()


def test_bad_arguments_are_named(paths):
    with pytest.raises(TypeError, match="not Photos. Wrap it in the DataLoader"):
        batchlens.check(Photos(paths))
    loader = DataLoader(Photos(paths))
    with pytest.raises(TypeError, match=r"not SimpleNamespace. Give it the \.loader inside"):
        batchlens.check(types.SimpleNamespace(loader=loader))
    with pytest.raises(batchlens.InputError, match="step names 'train', but the loaders are 'loader'"):
        batchlens.check(loader, {"train": print})
    with pytest.raises(batchlens.InputError, match="budget"):
        batchlens.check(loader, budget=-1)


def test_an_empty_dataset_does_not_pass():
    assert_unknown(batchlens.check(DataLoader(Photos([]))), "no sample was read")


def test_a_mask_of_colours_is_not_vouched_for(paths):
    for path in paths:
        Image.new("RGB", (16, 16), "red").save(path.with_suffix(".png"))
    dataset = Photos(paths, lambda path: (load(path), load(path.with_suffix(".png")).amax(0)))
    assert_unknown(batchlens.check(DataLoader(dataset, batch_size=8), budget=0), "the classes in their masks")


def test_samples_that_list_a_folder_are_not_vouched_for(tmp_path):
    folders = [write_photos(tmp_path / f"clip{number}", 2)[0].parent for number in range(100)]
    dataset = Photos(folders, lambda folder: [load(path) for path in sorted(folder.iterdir())])
    assert_unknown(batchlens.check(DataLoader(dataset, batch_size=4), budget=0), "may read more")


def test_labels_that_are_changed_in_place_are_fresh_for_each_worker(paths):
    def read(pair):
        return load(pair[0]), pair[1].sub_(1).unsqueeze_(0)

    dataset = Photos([(path, torch.tensor(1 + number % 3)) for number, path in enumerate(paths)], read)
    loader = DataLoader(dataset, batch_size=8, num_workers=1)
    check_witnesses(loader, lambda batch: torch.nn.functional.one_hot(batch[1], 3))


@needs_fork
def test_a_fork_does_not_finalise_the_garbage_of_this_process(tmp_path, paths):
    class Garbage:
        def __del__(self):
            (tmp_path / "finalised").touch()

    def read(path):
        gc.collect()
        return load(path)

    gc.disable()
    try:
        garbage = Garbage()
        garbage.itself = garbage
        del garbage
        assert batchlens.check(DataLoader(Photos(paths[:2], read)), budget=0).verdict == "passes"
        assert not (tmp_path / "finalised").exists()
    finally:
        gc.enable()
