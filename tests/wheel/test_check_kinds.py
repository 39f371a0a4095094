"""One fault among many samples is found from witnesses alone, and is the one that a real epoch meets."""

import json
from xml.etree import ElementTree

import pytest
from loaders import (
    COUNT,
    ODD,
    Photos,
    assert_found_by_kind,
    blamed,
    check_witnesses,
    cut_short,
    load,
    picture,
    real_epoch,
    write_photos,
)

import albumentations
import batchlens
import cv2
import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch.nn.functional import cross_entropy
from torch.utils.data import ConcatDataset, DataLoader, Dataset, Subset, TensorDataset
from torchvision import datasets, io, transforms


@pytest.fixture
def paths(tmp_path):
    return write_photos(tmp_path / "images")


def shuffled(dataset, **options):
    return DataLoader(dataset, **{"batch_size": 7, "shuffle": True, **options})


def test_a_sound_folder_passes_on_a_few_witnesses(tmp_path):
    for name in ("cat", "dog"):
        write_photos(tmp_path / name, COUNT // 2, lambda number: (20 + number % 31, 20 + number % 17))
    steps = transforms.Compose(
        [transforms.RandomResizedCrop(16), transforms.RandomHorizontalFlip(), transforms.ToTensor()]
    )
    report = check_witnesses(shuffled(datasets.ImageFolder(tmp_path, steps), num_workers=2))
    assert_found_by_kind(report)
    assert report.samples["run"] + report.samples["vouched"] == COUNT == report["files"]["images"]
    assert "vouched for" in repr(report)
    assert any("decoded neither" in sentence for sentence in report.assumptions)


FAULTS = {
    "cut": (lambda sound: sound[:-60], "unreadable-file"),
    "empty": (lambda _: b"", "unreadable-file"),
    "html": (lambda _: b"<!DOCTYPE html><html><body>Not found</body></html>", "unreadable-file"),
    "gray": (lambda _: picture(1, mode="L"), "wrong-channels"),
    "alpha": (lambda _: picture(1, mode="RGBA", kind="PNG"), "wrong-channels"),
    "small": (lambda _: picture(1, (24, 9)), "too-small"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_every_file_of_the_kind_at_fault_is_named(paths, fault):
    spoil, check = FAULTS[fault]
    bad = [paths[number] for number in (ODD, 33, 290, 291, 555)]
    for path in bad:
        path.write_bytes(spoil(path.read_bytes()))
    steps = transforms.Compose(
        [transforms.RandomCrop(12), transforms.ToTensor(), transforms.Normalize([0.5] * 3, [0.2] * 3)]
    )
    dataset = Photos(paths, lambda path: steps(Image.open(path)))
    report = check_witnesses(shuffled(dataset))
    assert_found_by_kind(report, *bad)
    assert report.findings[0]["check"] == check
    assert real_epoch(shuffled(Subset(dataset, report.keep))) is None
    assert len(report.keep) == COUNT - len(bad)


def test_the_limit_of_a_size_is_found_by_halving(tmp_path):
    def size(number):
        return 20 + number * 7 % 150, 40

    paths = write_photos(tmp_path, size=size)
    crop = transforms.Compose([transforms.RandomCrop((32, 64)), transforms.PILToTensor()])
    report = check_witnesses(shuffled(Photos(paths, lambda path: crop(Image.open(path)))))
    assert_found_by_kind(report, *(path for number, path in enumerate(paths) if size(number)[0] < 64))


@pytest.mark.parametrize("workers", [0, 2])
def test_another_shape_fails_in_the_words_of_the_real_batch(paths, workers):
    paths[ODD].write_bytes(picture(1, (16, 24)))
    loader = shuffled(
        Photos(paths, lambda path: transforms.ToTensor()(Image.open(path))), num_workers=workers
    )
    assert_found_by_kind(check_witnesses(loader), paths[ODD])


READERS = {
    "cv2": lambda path: cv2.resize(cv2.imread(str(path)), (8, 8)),
    "torchvision": lambda path: io.decode_image(str(path)),
    "bytes": lambda path: cv2.resize(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR), (8, 8)),
}


@pytest.mark.parametrize("reader", READERS)
def test_readers_written_in_c_are_followed(paths, reader):
    loader = shuffled(Photos(paths, READERS[reader]))
    assert_found_by_kind(check_witnesses(loader))
    paths[ODD].write_bytes(b"version https://git-lfs.github.com/spec/v1\n")
    assert_found_by_kind(check_witnesses(loader), paths[ODD])


class Rows(Dataset):
    def __init__(self, table, folder):
        self.table, self.folder = pd.read_csv(table), folder
        self.classes = {"cat": 0, "dog": 1, "eel": 2}

    def __len__(self):
        return len(self.table)

    def __getitem__(self, index):
        row = self.table.iloc[index]
        image = load(f"{self.folder}/img_{row['id']:04}.jpg")
        return {
            "image": image,
            "label": self.classes[row["animal"]],
            "caption": row["caption"],
            "age": int(row["age"]),
        }


def rows(tmp_path, **odd):
    table = pd.DataFrame({"id": range(COUNT), "animal": ["cat", "dog", "eel"] * (COUNT // 3), "age": 3})
    table["caption"] = [f"photo number {number}" for number in range(COUNT)]
    for column, cell in odd.items():
        table[column] = table[column].astype(object)
        table.loc[ODD, column] = cell
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "labels.csv", index=False)
    return Rows(tmp_path / "labels.csv", tmp_path / "images")


@pytest.mark.parametrize("odd", [{}, {"animal": "Cat"}, {"age": None}, {"id": 9999}])
def test_an_odd_cell_of_a_dataframe(tmp_path, paths, odd):
    report = check_witnesses(shuffled(rows(tmp_path, **odd)))
    assert (report.verdict == "crashes") == bool(odd)
    assert_found_by_kind(
        report, *([tmp_path / "images/img_9999.jpg"] if "id" in odd else [paths[ODD]] if odd else [])
    )


def test_a_blank_caption_fails_only_in_front_of_its_batch(tmp_path, paths):
    torch.manual_seed(1)
    report = batchlens.check(shuffled(rows(tmp_path, caption=None)), budget=0)
    assert report.verdict in ("may-crash", "crashes")
    assert report.failure["message"] == "must be real number, not str"
    assert_found_by_kind(report, tmp_path / "labels.csv")


def test_a_label_that_the_loss_rejects(tmp_path, paths):
    def step(batch):
        cross_entropy(torch.zeros(len(batch["age"]), 5), batch["age"])

    report = check_witnesses(shuffled(rows(tmp_path, age=5)), step)
    assert_found_by_kind(report, tmp_path / "labels.csv")
    assert report.findings[0]["check"] == "target-out-of-range"
    assert len(report.keep) == COUNT - 1


class Masked(Photos):
    def __getitem__(self, index):
        path = str(self.paths[index])
        mask = Image.open(path.replace("images", "masks").replace("img_", "seg-").replace(".jpg", "_ids.png"))
        return load(path), torch.from_numpy(np.array(mask.resize((16, 16), self.read))).long()


def write_masks(folder, odd=()):
    folder.mkdir()
    for number in range(COUNT):
        mask = np.zeros((16, 24), np.uint8)
        mask[4:, 8:] = 255 if number in odd else 1 + number % 9
        Image.fromarray(mask).save(folder / f"seg-{number:04}_ids.png")


def test_a_value_in_a_mask_that_the_loss_rejects(tmp_path, paths):
    odd = (ODD, 3, 77, 500)
    write_masks(tmp_path / "masks", odd)
    loader = shuffled(Masked(paths, Image.NEAREST))
    report = check_witnesses(
        loader, lambda batch: cross_entropy(torch.zeros(len(batch[1]), 10, 16, 16), batch[1])
    )
    assert_found_by_kind(report, *(tmp_path / f"masks/seg-{number:04}_ids.png" for number in odd))
    assert not blamed(report, "silent")


def test_masks_that_are_blended_are_a_silent_fault(tmp_path, paths):
    write_masks(tmp_path / "masks")
    report = check_witnesses(shuffled(Masked(paths, Image.BILINEAR)))
    assert "mask-interpolated" in [finding["check"] for finding in report.findings]


def boxes_of(number, odd):
    return (
        odd
        if number == ODD and odd is not None
        else [[1 + at, 2, 9 + number % 5, 8 + at] for at in range(1 + number % 4)]
    )


def require_boxes(boxes):
    boxes = torch.tensor(boxes, dtype=torch.float32)
    if (boxes[:, 2:] <= boxes[:, :2]).any() or (boxes[:, 2] > 24).any():
        raise ValueError("bad box")
    return boxes


class FromJson(Photos):
    def __init__(self, paths, odd):
        super().__init__(paths)
        self.boxes = {path.stem: boxes_of(number, odd) for number, path in enumerate(paths)}

    def __getitem__(self, index):
        return load(self.paths[index]), {"boxes": require_boxes(self.boxes[self.paths[index].stem])}


class FromTable(Photos):
    def __init__(self, paths, odd):
        super().__init__(paths)
        listed = [[path.name, *box] for number, path in enumerate(paths) for box in boxes_of(number, odd)]
        self.table = pd.DataFrame(listed, columns=["file", "x0", "y0", "x1", "y1"])

    def __getitem__(self, index):
        own = self.table[self.table.file == self.paths[index].name]
        return load(self.paths[index]), {"boxes": require_boxes(own.iloc[:, 1:].values.tolist())}


class FromText(Photos):
    def __init__(self, paths, odd):
        super().__init__(paths)
        for number, path in enumerate(paths):
            path.with_suffix(".txt").write_text(
                "".join(" ".join(map(str, box)) + "\n" for box in boxes_of(number, odd))
            )

    def __getitem__(self, index):
        lines = self.paths[index].with_suffix(".txt").read_text().splitlines()
        return load(self.paths[index]), {
            "boxes": require_boxes([list(map(float, line.split())) for line in lines])
        }


class FromXml(Photos):
    def __init__(self, paths, odd):
        super().__init__(paths)
        for number, path in enumerate(paths):
            boxes = (
                "<box><a>{}</a><b>{}</b><c>{}</c><d>{}</d></box>".format(*box)
                for box in boxes_of(number, odd)
            )
            path.with_suffix(".xml").write_text(f"<all>{''.join(boxes)}</all>")

    def __getitem__(self, index):
        root = ElementTree.parse(self.paths[index].with_suffix(".xml")).getroot()
        return load(self.paths[index]), {
            "boxes": require_boxes([[float(side.text) for side in box] for box in root])
        }


@pytest.mark.parametrize(
    "odd", [None, [], [[3, 2, 10, 9], [4, 2, 4, 9]]], ids=["sound", "no-boxes", "no-width"]
)
@pytest.mark.parametrize(
    ("dataset", "suffix"), [(FromJson, ".jpg"), (FromTable, ".jpg"), (FromText, ".txt"), (FromXml, ".xml")]
)
def test_boxes_wherever_they_are_kept(paths, dataset, suffix, odd):
    report = check_witnesses(
        shuffled(dataset(paths, odd), collate_fn=lambda batch: tuple(zip(*batch, strict=True)))
    )
    assert_found_by_kind(report, *([] if odd is None else [paths[ODD].with_suffix(suffix)]))


def test_the_files_of_a_subset_of_a_concatenation(tmp_path):
    first, second = write_photos(tmp_path / "a"), write_photos(tmp_path / "b")
    for path in (first[ODD], second[ODD], second[ODD + 1]):
        cut_short(path)
    whole = ConcatDataset([Photos(first), Subset(Photos(second), range(ODD % 2, COUNT, 2))])
    report = check_witnesses(shuffled(Subset(whole, [index for index in range(len(whole)) if index != ODD])))
    assert_found_by_kind(report, second[ODD])


def test_a_file_that_the_sampler_never_asks_for_is_no_fault(paths):
    cut_short(paths[-1])
    assert_found_by_kind(check_witnesses(DataLoader(Photos(paths), batch_size=7, drop_last=True)))
    sampler = torch.utils.data.SubsetRandomSampler(range(COUNT - 1))
    assert_found_by_kind(check_witnesses(DataLoader(Photos(paths), batch_size=7, sampler=sampler)))


def test_a_batch_sampler_may_keep_shapes_apart(tmp_path):
    paths = write_photos(tmp_path, size=lambda number: (24, 16) if number % 2 else (16, 24))
    batches = [list(range(start + side, start + 12, 2)) for start in range(0, COUNT, 12) for side in (0, 1)]
    loader = DataLoader(Photos(paths, lambda path: io.decode_image(str(path))), batch_sampler=batches)
    assert_found_by_kind(check_witnesses(loader))
    for size, mode, check in [((24, 16), "RGB", "mixed-sizes"), ((16, 24), "L", "mixed-channels")]:
        paths[ODD].write_bytes(picture(1, size, mode))
        report = check_witnesses(loader)
        assert_found_by_kind(report, paths[ODD])
        assert [one["check"] for one in report.findings if one["severity"] == "crash"] == [check]


def test_files_that_the_collate_function_decodes(paths):
    def collate(batch):
        return torch.stack([transforms.ToTensor()(image) for image in batch])

    loader = shuffled(Photos(paths, Image.open), collate_fn=collate)
    assert_found_by_kind(check_witnesses(loader))
    cut_short(paths[ODD])
    assert_found_by_kind(check_witnesses(loader), paths[ODD])


def test_a_sample_that_is_skipped_is_no_crash(paths):
    def read(path):
        try:
            return load(path)
        except OSError:
            return None

    paths[ODD].write_bytes(b"")
    skipping = shuffled(
        Photos(paths, read), collate_fn=lambda batch: torch.stack([x for x in batch if x is not None])
    )
    assert_found_by_kind(check_witnesses(skipping))
    assert_found_by_kind(check_witnesses(shuffled(Photos(paths, read))), paths[ODD])


def test_the_real_last_batch_is_stepped(paths):
    norm = torch.nn.BatchNorm1d(3)
    report = check_witnesses(shuffled(Photos(paths[:-4])), lambda batch: norm(batch.mean((2, 3))))
    assert_found_by_kind(report)
    assert report.findings[0]["check"] == "last-batch"
    assert "Your step really ran" in repr(report)


def test_data_in_memory():
    labels = torch.arange(COUNT) % 4
    loader = shuffled(TensorDataset(torch.rand(COUNT, 3, 8, 8), labels))

    def step(batch):
        cross_entropy(torch.zeros(len(batch[1]), 4), batch[1])

    assert_found_by_kind(check_witnesses(loader, step))
    labels[ODD] = 4
    assert ODD not in check_witnesses(loader, step).keep


@pytest.mark.parametrize("is_embedded", [False, True])
def test_a_hugging_face_dataset(paths, is_embedded):
    import datasets as hugging_face

    def loader():
        cells = [{"bytes": path.read_bytes() if is_embedded else None, "path": str(path)} for path in paths]
        table = hugging_face.Dataset.from_dict({"image": cells}).cast_column("image", hugging_face.Image())
        table = table.shuffle(seed=0).with_transform(
            lambda rows: {"x": [transforms.ToTensor()(x) for x in rows["image"]]}
        )
        return shuffled(table)

    assert_found_by_kind(check_witnesses(loader()))
    paths[ODD].write_bytes(picture(1, mode="L"))
    report = check_witnesses(loader())
    assert len(blamed(report)) == 1 and report.samples["run"] < COUNT / 2
    assert is_embedded or blamed(report) == {paths[ODD]}


def test_coco_detection_by_its_own_index(tmp_path, paths):
    document = {"images": [{"id": 1000 + 3 * at, "file_name": path.name} for at, path in enumerate(paths)]}
    document["annotations"] = [
        {"id": at, "image_id": image["id"], "bbox": [1, 1, 4, 4], "category": 1 + at % 3}
        for at, image in enumerate(document["images"] * 2)
    ]
    del document["annotations"][ODD]["bbox"]
    (tmp_path / "coco.json").write_text(json.dumps(document))

    class Coco(Dataset):
        def __init__(self):
            self.document = json.loads((tmp_path / "coco.json").read_text())

        def __len__(self):
            return len(self.document["images"])

        def __getitem__(self, index):
            image = self.document["images"][index]
            boxes = [one["bbox"] for one in self.document["annotations"] if one["image_id"] == image["id"]]
            return load(tmp_path / "images" / image["file_name"]), torch.tensor(boxes)

    assert_found_by_kind(check_witnesses(shuffled(Coco())), paths[ODD])


def test_an_ignored_orientation_is_a_silent_fault(paths):
    from PIL import ImageOps

    exif = Image.Exif()
    exif[0x0112] = 3
    for path in paths[100:120]:
        Image.open(path).save(path, exif=exif)
    assert blamed(check_witnesses(shuffled(Photos(paths))), "silent") == set(paths[100:120])
    upright = Photos(paths, lambda path: transforms.ToTensor()(ImageOps.exif_transpose(Image.open(path))))
    assert not blamed(check_witnesses(shuffled(upright)), "silent")


def test_a_pair_whose_sizes_are_out_of_proportion(tmp_path):
    small = write_photos(tmp_path / "small", size=lambda number: (16 + number % 7, 16))
    large = write_photos(
        tmp_path / "large", size=lambda number: (2 * (16 + number % 7 - (number == ODD)), 32)
    )

    def residual(pair):
        low, high = (transforms.ToTensor()(Image.open(path)) for path in pair)
        return (torch.nn.functional.interpolate(low[None], scale_factor=2)[0] - high)[:, :8, :8]

    report = check_witnesses(shuffled(Photos(list(zip(small, large, strict=True)), residual)))
    assert blamed(report) == {small[ODD], large[ODD]}
    assert report.samples["run"] < COUNT / 2


def test_a_label_file_that_few_samples_have(paths):
    def read(path):
        label = path.with_suffix(".txt")
        return load(path), int(label.read_text()) if label.exists() else 0

    for number in (ODD - 100, ODD, ODD + 100):
        paths[number].with_suffix(".txt").write_text("one" if number == ODD else "1")
    assert_found_by_kind(check_witnesses(shuffled(Photos(paths, read))), paths[ODD].with_suffix(".txt"))


def test_files_that_count_from_one(paths):
    paths[ODD].unlink()
    dataset = Photos(range(COUNT - 1), lambda index: load(paths[0].with_name(f"img_{index + 1:04}.jpg")))
    assert_found_by_kind(check_witnesses(shuffled(dataset)), paths[ODD])


@pytest.mark.parametrize("is_declared", [False, True])
def test_a_second_picture_that_albumentations_does_not_move(paths, is_declared):
    targets = {"after": "image"} if is_declared else None
    flip = albumentations.Compose([albumentations.HorizontalFlip()], additional_targets=targets)

    def read(path):
        pixels = cv2.imread(str(path))
        return [np.ascontiguousarray(one) for one in flip(image=pixels, after=pixels.copy()).values()]

    checks = [finding["check"] for finding in check_witnesses(shuffled(Photos(paths, read))).findings]
    assert ("pairs-out-of-line" in checks) != is_declared


def test_a_file_that_the_dataset_finds_missing_before_it_opens_it(paths):
    def read(path):
        if not path.exists():
            raise OSError(f"{path} does not exist")
        return load(path)

    paths[ODD].unlink()
    report = check_witnesses(shuffled(Photos(paths, read)))
    assert_found_by_kind(report, paths[ODD])
    assert report.findings[0]["check"] == "missing-file"


def test_a_list_inside_a_reader_that_is_no_dataset(paths):
    class Reader:
        def __init__(self):
            self.samples = paths

        def __len__(self):
            return len(self.samples)

        def __getitem__(self, index):
            return self.samples[index]

    cut_short(paths[ODD])
    assert_found_by_kind(check_witnesses(shuffled(Photos(Reader()))), paths[ODD])
