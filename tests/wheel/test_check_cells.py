"""One odd cell among many that differ from each other in every harmless way."""

import ast
import json
import random
import re
import string

import pytest
from loaders import COUNT, ODD, Photos, blamed, check_witnesses, load, write_photos

import batchlens
import pandas as pd
import torch
from PIL import Image
from torch.utils.data import DataLoader


@pytest.fixture
def paths(tmp_path):
    return write_photos(tmp_path / "images")


def assert_found(rows, read, step=None):
    loader = DataLoader(Photos(rows, read), batch_size=8, collate_fn=list)
    report = check_witnesses(loader, step)
    assert report.verdict == "crashes" and report.samples["unchecked"] == 0, report
    assert f"loader.dataset[{ODD}]" in str(report)


def test_a_letter_of_a_name_that_the_alphabet_lacks(paths):
    def name(at):
        return "".join(random.Random(at).choices(string.ascii_lowercase, k=6)) + ("O" if at == ODD else "o")

    paths = [path.rename(path.with_stem(name(at))) for at, path in enumerate(paths)]
    assert_found(paths, lambda path: (load(path), list(map(string.ascii_lowercase.index, path.stem))))


@pytest.mark.parametrize(("write", "read"), [(str, ast.literal_eval), (json.dumps, json.loads)])
def test_an_empty_box_in_records_that_are_kept_as_text(paths, write, read):
    def boxes(at):
        draw = random.Random(at).randint
        sound = [{"x": draw(0, 12), "y": draw(0, 8), "width": draw(2, 9), "crowd": None} for _ in range(3)]
        return write([*sound, sound[0] | {"width": 0 if at == ODD else 4}])

    rows = [(path, boxes(at)) for at, path in enumerate(paths)]
    assert_found(rows, lambda row: (load(row[0]), [1 / box["width"] for box in read(row[1])]))


def test_a_word_that_the_vocabulary_lacks(paths):
    words = ["".join(random.Random(at).choices(string.ascii_lowercase, k=5)) for at in range(2001)]
    vocabulary = {word: number for number, word in enumerate(words[1:])}
    captions = [random.Random(at).choices(words[1:], k=20) for at in range(COUNT)]
    captions[ODD][18] = words[0]
    rows = [(path, " ".join(caption)) for path, caption in zip(paths, captions, strict=True)]
    assert_found(rows, lambda row: (load(row[0]), [vocabulary[word] for word in row[1].split()]))


def test_an_answer_that_the_vocabulary_of_the_questions_lacks(paths):
    words = ["".join(random.Random(at).choices(string.ascii_lowercase, k=5)) for at in range(401)]
    vocabulary = {word: number for number, word in enumerate(words[1:])}
    answers = [words[0 if at == ODD else 1 + at % 400] for at in range(COUNT)]
    rows = [(path, " ".join(words[1 + at % 9 : 14]), answers[at]) for at, path in enumerate(paths)]
    assert_found(rows, lambda row: (load(row[0]), vocabulary[row[2]]))


def test_a_row_of_votes_that_are_all_zero(paths):
    votes = [random.Random(at).sample([0, 0, 0, 1, 1, 2], 6) for at in range(COUNT)]
    votes[ODD] = [0] * 6
    frame = pd.DataFrame(votes).assign(path=paths)
    rows = frame.to_dict("records")
    assert_found(rows, lambda row: (load(row["path"]), 1 / sum(row[column] for column in range(6))))


def test_boxes_in_a_grouped_table(paths):
    widths = [(path.stem, 0 if at == ODD else 3 + at % 5) for at, path in enumerate(paths) for _ in range(2)]
    groups = pd.DataFrame(widths, columns=["id", "width"]).groupby("id")
    assert_found(paths, lambda path: (load(path), 1 / int(groups.get_group(path.stem).width.min())))


def test_the_random_partner_of_a_bad_label_is_not_blamed(paths):
    def mosaic(row):
        return torch.cat([load(row[0]), load(random.choice(paths))], 1), row[1]

    rows = [(path, 7 if at == ODD else at % 3) for at, path in enumerate(paths)]
    loader = DataLoader(Photos(rows, mosaic), batch_size=8)
    report = batchlens.check(loader, lambda batch: torch.nn.functional.one_hot(batch[1], 3), budget=0)
    assert blamed(report) == {paths[ODD]}, report
    assert report.samples["unchecked"] and f"at step {ODD // 8} (75 steps an epoch), or sooner" in str(report)


def test_a_segment_that_ends_before_it_starts(paths):
    starts = [random.Random(at).randrange(100, 900) for at in range(COUNT)]
    rows = [
        (path, starts[at], starts[at] + (-5 if at == ODD else 9 + at % 7)) for at, path in enumerate(paths)
    ]
    assert_found(rows, lambda row: (load(row[0]), random.Random(0).randint(row[1], row[2])))


@pytest.mark.parametrize("answers", ["ABCD", range(4)])
def test_an_answer_past_the_last_choice(paths, answers):
    rows = [(path, ["yes"] * (2 + at % 3), answers[1 + at % 3]) for at, path in enumerate(paths)]
    rows[ODD] = (paths[ODD], ["yes"] * 2, answers[2])
    assert_found(rows, lambda row: (load(row[0]), row[1][answers.index(row[2])]))


def test_an_answer_that_its_context_lacks(paths):
    contexts = ["".join(random.Random(at).choices("abcdefgh ", k=60)) for at in range(COUNT)]
    rows = [(path, contexts[at], contexts[at - (at == ODD)][9:19]) for at, path in enumerate(paths)]
    assert_found(rows, lambda row: (load(row[0]), row[1].index(row[2])))


def test_a_symbol_that_the_vocabulary_lacks(paths):
    symbols = {symbol: number for number, symbol in enumerate(["C", "n", "=", "[O-]", "[N+]", "[nH]"])}
    formulas = ["".join(random.Random(at).choices(list(symbols), k=9)) for at in range(COUNT)]
    formulas[ODD] = formulas[ODD - 1][:-1].rpartition("[")[0] + "[n+]C"
    rows = list(zip(paths, formulas, strict=True))
    assert_found(rows, lambda row: (load(row[0]), [symbols[one] for one in re.findall(r"\[.*?\]|.", row[1])]))


@pytest.mark.parametrize(("window", "verdict"), [(3, "crashes"), (24, "unknown")])
def test_the_target_of_a_sliding_window(window, verdict):
    class Windows(Photos):
        def __len__(self):
            return len(series) - window

        def __getitem__(self, index):
            return series[index : index + window], series[index + window]

    series = torch.rand(COUNT * 2).index_fill_(0, torch.tensor(ODD), torch.nan)
    loader = DataLoader(Windows([]), batch_size=8)
    report = batchlens.check(loader, lambda batch: int(batch[1].sum()), budget=0)
    assert report.verdict == verdict, report


@pytest.mark.parametrize("for_turning", [True, False])
def test_a_label_among_the_exif_tags(paths, for_turning):
    def turn(path):
        return load(path), Image.open(path).getexif().get(274, 1)

    def date(path):
        return load(path), Image.open(path).getexif().get(306, "")

    report = batchlens.check(DataLoader(Photos(paths, turn if for_turning else date), batch_size=8), budget=0)
    assert report.verdict == ("passes" if for_turning else "unknown"), report
