"""`batchlens.audit`, and its report in a script and a notebook."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pillow_heif
import pytest

import batchlens
import numpy as np
import pandas as pd
from PIL import Image
from torch.utils.data import DataLoader, Subset
from torchvision import datasets, transforms

UNCONVERTED = {"loader": "pil", "transforms": [{"op": "ToTensor"}], "dataloader": {"batch_size": 3}}


def save_noise(path, seed, mode="RGB", side=40):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.random.default_rng(seed).integers(0, 256, (side, side, 3), dtype=np.uint8)
    Image.fromarray(pixels).convert(mode).save(path)


def make_pets(folder):
    for index in range(8):
        save_noise(folder / ("cat", "dog")[index % 2] / f"{index}.png", index)
    return folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BATCHLENS_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def pets(tmp_path):
    return make_pets(tmp_path / "pets")


@pytest.fixture(scope="module")
def slow_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    save_noise(folder / "all" / "first.png", 0, side=1500)
    for index in range(20_000):
        os.link(folder / "all" / "first.png", folder / "all" / f"{index}.png")
    return folder


def test_the_error_gives_the_real_exception_and_the_file(pets):
    (pets / "dog" / "3.png").write_text("no picture")
    with pytest.raises(OSError) as real:
        list(datasets.ImageFolder(pets))
    with pytest.raises(batchlens.CrashError) as ours:
        batchlens.audit(pets).raise_for_crashes()
    assert f"{real.type.__name__}: cannot identify image file" in str(ours.value)
    assert "dog/3.png" in str(ours.value)
    assert ours.value.report.failure["files"] == ["dog/3.png"]
    assert str(pickle.loads(pickle.dumps(ours.value))) == str(ours.value)


def test_an_unknown_verdict_is_never_silent(pets):
    os.mkfifo(pets / "cat" / "pipe.png")
    report = batchlens.audit(pets)
    assert report.verdict == "unknown"
    with pytest.warns(UserWarning, match="UNKNOWN"):
        report.raise_for_crashes()
    with pytest.raises(batchlens.CrashError):
        report.raise_for_crashes(unknown=True)


def test_keep_goes_into_a_subset_that_completes_an_epoch(pets):
    (pets / "cat" / "2.png").write_bytes(b"")
    (pets / "dog" / "5.png").write_bytes((pets / "dog" / "5.png").read_bytes()[:900])
    subset = Subset(datasets.ImageFolder(pets, transforms.ToTensor()), batchlens.audit(pets).keep)
    assert sum(len(images) for images, _ in DataLoader(subset, batch_size=4)) == 6


def test_each_split_has_its_own_indices(tmp_path):
    make_pets(tmp_path / "train")
    (make_pets(tmp_path / "val") / "cat" / "0.png").write_text("no picture")
    report = batchlens.audit(tmp_path)
    assert report.keep_by_split == {"train": list(range(8)), "val": list(range(1, 8))}
    with pytest.raises(batchlens.InputError, match="keep_by_split"):
        Subset([], report.keep)


def test_files_go_into_a_data_frame_with_names_that_open(pets):
    name = os.fsdecode(b"caf\xe9 \xe2\x80\xa8.png")
    save_noise(pets / "cat" / name, 99, "L")
    report = batchlens.audit(pets)
    assert all((pets / row["path"]).is_file() for row in report.files)
    (pets / "cat" / name).rename(pets / "cat" / "gray.png")
    frame = pd.DataFrame(batchlens.audit(pets).files)
    assert frame[frame["mode"] == "L"].path.tolist() == ["cat/gray.png"]
    assert frame.blurry.between(0, 1).all()


def test_keywords_are_the_commands_options(pets, tmp_path, monkeypatch):
    save_noise(pets / "cat" / "alpha.png", 99, "RGBA")
    (tmp_path / "steps.json").write_text(json.dumps(UNCONVERTED))
    (tmp_path / "batchlens.toml").write_text('dataset = "pets"\npipeline = "steps.json"\n')
    monkeypatch.chdir(tmp_path)
    printed = subprocess.run([sys.executable, "-m", "batchlens", "audit", "--json"], capture_output=True)
    assert printed.returncode == 1
    for report in (batchlens.audit(), batchlens.audit("pets", pipeline=UNCONVERTED, config=False)):
        assert report.to_dict() == json.loads(printed.stdout)
    assert batchlens.audit("pets", config=False).verdict == "passes"
    assert batchlens.audit(fix=report.findings[0]["fixes"][0]["name"]).verdict == "passes"
    assert batchlens.audit(quick=True)["checked"] == "structure"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"workers": 0}, "workers must be a whole number"),
        ({"pipeline": {"transforms": [{"op": "Resise"}]}}, "Resise"),
        ({"thresholds": {"fuzzy": 1}}, "fuzzy"),
        ({"code": "train.py"}, r"batchlens\.check.*npx batchlens"),
    ],
)
def test_bad_input_names_its_cause(pets, options, cause):
    with pytest.raises(batchlens.InputError, match=cause):
        batchlens.audit(pets, **options)


def test_a_notebook_gets_pictures_and_histograms_and_names_stay_text(pets):
    save_noise(pets / "cat" / "<img src=x onerror=alert(1)>.png", 99, "RGBA")
    html = batchlens.audit(pets, pipeline=UNCONVERTED)._repr_html_()
    assert "data:image/jpeg;base64," in html and "<meter" in html
    assert "&lt;img src=x" in html and "<img src=x" not in html


def test_a_report_can_be_made_on_one_thread_and_read_on_another(pets):
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(batchlens.audit, [pets] * 3))
    assert [report.verdict for report in reports] == ["passes"] * 3


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it(slow_folder):
    seen = []

    def interrupt():
        while not any(done for done, _ in seen):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        batchlens.audit(slow_folder, progress=lambda _, done, total: total and seen.append((done, total)))
    assert 0 < seen[-1][0] < seen[-1][1] == 20_001


@pytest.mark.parametrize(
    ("fault", "why"),
    [("time.sleep(600)", "more than 1 s"), ("return 8, 8, 4, b''", "our decoder failed on it")],
)
def test_a_decoder_that_stalls_or_panics_costs_one_file(pets, fault, why):
    pillow_heif.from_pillow(Image.new("RGB", (8, 8))).save(pets / "cat" / "odd.png")
    program = f"""
import sys, time, batchlens, batchlens.heic
def decode(file): {fault}
batchlens.heic.decode = decode
print(batchlens.audit(sys.argv[1], time_limit=1, workers=1).export("report.json"))"""
    done = subprocess.run([sys.executable, "-c", program, pets], capture_output=True, text=True, check=True)
    report = json.loads(done.stdout)
    assert (report["verdict"], report["files"]["images"], done.stderr) == ("unknown", 8, "")
    assert [gap["files"] for gap in report["unmodelled"] if why in gap["what"]] == [["cat/odd.png"]]


def test_a_decoder_that_dies_costs_one_file(pets, tmp_path, monkeypatch):
    Image.new("RGB", (8, 8)).save(pets / "cat" / "odd.png", "JPEG2000")
    dying = tmp_path / "python"
    dying.write_text("#!/bin/sh\nprintf x\nkill -SEGV $$\n")
    dying.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(dying))
    report = batchlens.audit(pets)
    assert (report.verdict, report["files"]["images"]) == ("unknown", 8)
    assert [gap["files"] for gap in report.unmodelled if "decoder failed" in gap["what"]] == [["cat/odd.png"]]


def test_a_fresh_checkout_is_read_but_not_decoded_again(pets):
    pillow_heif.from_pillow(Image.new("RGB", (8, 8))).save(pets / "cat" / "odd.png")
    first = batchlens.audit(pets).to_dict()
    pets.rename(pets.with_name("old"))
    shutil.copytree(pets.with_name("old"), pets)
    with mock.patch("batchlens.heic.decode", return_value="refused") as decoder:
        assert batchlens.audit(pets).to_dict() == first
        assert not decoder.called
        assert batchlens.audit(pets, cache=False).verdict == "crashes"
