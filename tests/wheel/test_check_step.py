"""A sample that only the step rejects, for something that is no extreme, is found from witnesses alone."""

import random

import pytest
from loaders import COUNT, ODD, Photos, blamed, check_witnesses, load, real_epoch, write_photos

import batchlens
import numpy as np
import torch
from PIL import Image
from torch.nn.functional import cross_entropy, one_hot
from torch.utils.data import DataLoader

ORDERS = {"shuffled": {"shuffle": True}, "in order": {}, "one by one": {"batch_size": 1}}


@pytest.fixture
def paths(tmp_path):
    return write_photos(tmp_path / "images")


def labelled(paths, labels, **options):
    dataset = Photos(list(zip(paths, labels, strict=True)), lambda row: (load(row[0]), row[1]))
    return DataLoader(dataset, **{"batch_size": 8, **options})


def words(odd):
    return [
        "ab'ca" if at in odd else "".join(random.Random(at).choices("abc", k=3 + at % 5))
        for at in range(COUNT)
    ]


def encode(batch):
    return ["abc".index(letter) for word in batch[1] for letter in word]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("odd", [(), (ODD,), (ODD, 77, 150, 333, 501)])
def test_a_letter_that_the_alphabet_lacks(paths, order, odd):
    report = check_witnesses(labelled(paths, words(odd), **ORDERS[order]), encode)
    assert blamed(report) == {paths[at] for at in odd}
    assert set(range(COUNT)) - set(report.keep) == set(odd)


def test_the_report_names_the_sample_and_its_odd_cell(paths):
    loader = labelled(paths, words([ODD]), sampler=range(COUNT - 1, 99, -1))
    text = " ".join(str(check_witnesses(loader, encode)).split())
    assert f"""loader.dataset[{ODD}]. Unlike in the sound ones, its paths.1 is "ab'ca".""" in text


def test_a_label_short_of_the_one_that_is_ignored(paths):
    labels = [5 if at == ODD else 255 if at % 9 == 0 else at % 5 for at in range(COUNT)]

    def step(batch):
        cross_entropy(torch.zeros(len(batch[1]), 5), batch[1], ignore_index=255)

    assert blamed(check_witnesses(labelled(paths, labels, shuffle=True), step)) == {paths[ODD]}


def test_a_box_without_width(paths):
    def boxes(at):
        draws = random.Random(at)
        corners = [(draws.randrange(12), draws.randrange(8)) for _ in range(draws.randint(1, 4))]
        sound = [[x, y, x + draws.randint(2, 11), y + draws.randint(2, 7)] for x, y in corners]
        return torch.tensor([[5, 3, 5, 9], *sound[1:]] if at == ODD else sound)

    def step(batch):
        if any((boxes[:, 2:] <= boxes[:, :2]).any() for boxes in batch[1]):
            raise ValueError("a box has no area")

    loader = labelled(
        paths, map(boxes, range(COUNT)), collate_fn=lambda samples: tuple(zip(*samples, strict=True))
    )
    assert blamed(check_witnesses(loader, step)) == {paths[ODD]}


def write_masks(paths):
    for at, path in enumerate(paths):
        mask = np.zeros((16, 24), np.uint8)
        mask[4:, 4:20], mask[7:9] = 1 + at % 4, 255
        mask[12:, 17:19] = 5 if at == ODD else 0
        Image.fromarray(mask).save(path.with_suffix(".png"))


def mask_of(path, crop=24):
    left = random.randint(0, 24 - crop)
    return torch.from_numpy(np.array(Image.open(path.with_suffix(".png"))))[:, left : left + crop].long()


def segment(batch):
    cross_entropy(torch.zeros(len(batch[1]), 5, *batch[1].shape[1:]), batch[1], ignore_index=255)


def test_a_class_in_a_mask_short_of_the_one_that_is_ignored(paths):
    write_masks(paths)
    loader = DataLoader(Photos(paths, lambda path: (load(path), mask_of(path))), 8, shuffle=True)
    assert blamed(check_witnesses(loader, segment)) == {paths[ODD].with_suffix(".png")}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rejects", ["the step", "the Dataset"])
def test_a_class_that_a_crop_often_takes_away(paths, rejects, seed):
    def read(path):
        image, mask = load(path), mask_of(path, crop=12)
        if rejects == "the Dataset":
            one_hot(mask % 255, 5)
        return image, mask

    write_masks(paths)
    random.seed(seed)
    torch.manual_seed(seed)
    report = batchlens.check(DataLoader(Photos(paths, read), 8, shuffle=True), segment, budget=0)
    assert report.verdict in ("crashes", "may-crash"), report
    assert paths[ODD].with_suffix(".png") in blamed(report) and len(report.keep) == COUNT - 1, report


@pytest.mark.parametrize("odd", [(), (ODD,)])
def test_a_step_that_takes_only_the_samplers_own_batches(paths, odd):
    def step(batch):
        indices, texts = batch
        if indices.tolist() != list(range(indices[0], indices[0] + 8)):
            raise ValueError("these are no clip")
        encode((None, texts))

    dataset = Photos(list(enumerate(words(odd))), lambda row: row)
    check_witnesses(DataLoader(dataset, 8), step)
    assert bool(real_epoch(DataLoader(dataset, 8), step)) == bool(odd)


@pytest.mark.parametrize(("odd", "batch_size"), [(np.full((16, 24), 255), 8), (np.ones((16, 23)), 1)])
def test_a_mask_that_is_all_ignored_or_of_another_size(paths, odd, batch_size):
    def step(batch):
        for image, mask in zip(*batch, strict=True):
            image[0][mask != 255].max()

    write_masks(paths)
    Image.fromarray(odd.astype(np.uint8)).save(paths[ODD].with_suffix(".png"))
    loader = DataLoader(Photos(paths, lambda path: (load(path, (24, 16)), mask_of(path))), batch_size)
    assert blamed(check_witnesses(loader, step)) == {paths[ODD].with_suffix(".png")}


def test_a_line_of_text_that_is_too_narrow_for_its_letters(tmp_path):
    texts = ["a" * (9 if at == ODD else 3 + at % 10) for at in range(COUNT)]
    paths = write_photos(tmp_path, size=lambda at: (32 if at == ODD else 8 * len(texts[at]), 16))
    dataset = Photos(list(zip(paths, texts, strict=True)), lambda row: (Image.open(row[0]).width, row[1]))

    def step(batch):
        if any(width // 4 < len(text) for width, text in zip(*batch, strict=True)):
            raise ValueError("the loss is not finite")

    assert blamed(check_witnesses(DataLoader(dataset, 8, shuffle=True), step)) == {paths[ODD]}


def test_a_step_that_needs_two_classes_in_a_batch_still_blames_a_label(paths):
    def step(batch):
        batch[1][batch[1] != batch[1][0]].max()
        cross_entropy(torch.zeros(len(batch[1]), 4), batch[1])

    loader = labelled(paths, [-1 if at == ODD else at % 4 for at in range(COUNT)])
    assert blamed(check_witnesses(loader, step)) == {paths[ODD]}


def test_a_short_batch_in_the_middle_is_not_the_last_batch(paths):
    batches = [list(range(start, start + 8 - (start == 200))) for start in range(0, COUNT, 8)]
    report = check_witnesses(DataLoader(Photos(paths), batch_sampler=batches), lambda batch: batch[7])
    assert [one["check"] for one in report.findings if one["severity"] == "crash"] == ["step-error"]


def frames(paths, **options):
    """Videos of 100 frames, in which one picture has a label of its own, so that its batch is made."""
    return labelled(
        paths, [(at // 100, at % 100, at == ODD) for at in range(COUNT)], **{"batch_size": 4, **options}
    )


def keeps_order():
    last = [-1]

    def step(batch):
        first = int(100 * batch[1][0][0] + batch[1][1][0])
        if first != last[0] + 1:
            raise ValueError("a frame is out of order")
        last[0] += 4

    return step


def keeps_each_video():
    states = {}

    def step(batch):
        for video, frame in zip(batch[1][0].tolist(), batch[1][1].tolist(), strict=True):
            states[video] = states[video] + 1 if frame else 0

    return step


def keeps_a_ring():
    ring, at = torch.zeros(28), [0]

    def step(batch):
        ring[at[0] : at[0] + len(batch[0])] = torch.ones(len(batch[0]))
        at[0] = (at[0] + len(batch[0])) % len(ring)

    return step


@pytest.mark.parametrize("budget", [0, None])
@pytest.mark.parametrize(
    ("make_step", "options"),
    [(keeps_order, {}), (keeps_each_video, {}), (keeps_a_ring, {"batch_size": 7, "shuffle": True})],
)
def test_a_step_that_depends_on_earlier_batches_is_no_false_alarm(paths, make_step, options, budget):
    assert real_epoch(frames(paths, **options), make_step()) is None
    report = batchlens.check(frames(paths, **options), make_step(), budget=budget)
    assert (report.verdict, len(report.keep)) == ("unknown", COUNT), report
    assert "depends on the batches before it" in report.unmodelled[0]["what"]


def test_a_run_of_bad_labels_in_a_fixed_order_is_a_crash(paths):
    loader = labelled(paths, [at // 120 for at in range(COUNT)])
    check_witnesses(loader, lambda batch: cross_entropy(torch.zeros(len(batch[1]), 4), batch[1]))


def test_a_gpu_that_fails_late_and_for_good(paths, monkeypatch):
    has_failed = []

    def synchronize():
        if has_failed:
            raise RuntimeError("CUDA error: device-side assert triggered")

    def step(batch):
        synchronize()
        has_failed.extend(batch[1][batch[1] > 3])

    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "synchronize", synchronize)
    report = batchlens.check(
        labelled(paths, [4 if at == ODD else at % 4 for at in range(COUNT)]), step, budget=0
    )
    assert (report.verdict, report.failure["step"], blamed(report)) == ("crashes", ODD // 8, {paths[ODD]}), (
        report
    )


@pytest.mark.parametrize("shortest", [3, 10, 30])
def test_tokens_that_lack_their_closing_mark(paths, shortest):
    def tokens(at):
        middle = random.Random(at).choices(range(200, 900), k=shortest + at % 3)
        return [101, *middle, 500 if at == ODD else 102]

    loader = labelled(
        paths, map(tokens, range(COUNT)), collate_fn=lambda rows: tuple(zip(*rows, strict=True))
    )
    report = check_witnesses(loader, lambda batch: [ids.index(102) for ids in batch[1]])
    assert blamed(report) == {paths[ODD]}
