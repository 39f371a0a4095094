"""A fault for each kind of fix, as a Pipeline or a script with a few files."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from fixes.pictures import HEIGHT, WIDTH, mask

Json = dict[str, Any]


@dataclass
class Case:
    check: str
    #: Each path's picture.
    pictures: dict[str, str]
    pipeline: Json | None = None
    script: str | None = None
    texts: dict[str, str] = field(default_factory=dict)
    #: For a silent fault: whether the odd file, which sorts last, is loaded as it should be.
    is_right: Callable[[Any], bool] | None = None
    #: For a script's silent fault: an expression that holds after the real run once it is cured.
    proof: str = "True"


def flat(*odd: str, usual: str = "rgb.png", count: int = 3) -> dict[str, str]:
    pictures = [usual] * count + list(odd)
    return {f"{index:02}.{name.rpartition('.')[2]}": name for index, name in enumerate(pictures)}


def classes(*odd: str, count: int = 4) -> dict[str, str]:
    files = flat(*odd, count=count).items()
    return {f"{'ab'[index % 2]}/{path}": name for index, (path, name) in enumerate(files)}


def pipeline(loader: str, *steps: str | Json, **fields: Any) -> Json:
    transforms = [{"op": step} if isinstance(step, str) else step for step in steps]
    return {"loader": loader, "transforms": transforms, "dataloader": {"batch_size": 4}} | fields


def is_upright(image: Any) -> bool:
    return tuple(np.asarray(image).shape) in ((HEIGHT, WIDTH, 3), (3, HEIGHT, WIDTH))


def keeps_its_ramp(image: Any) -> bool:
    values = np.asarray(image, dtype=float)
    return bool(0.45 < values.mean() / values.max() < 0.55)


def silent(check: str, odd: str, loader: str, is_right: Callable[[Any], bool]) -> Case:
    steps = ["ToTensor"] if loader.startswith("pil") else []
    return Case(check, flat(odd), pipeline(loader, *steps, dataloader={"batch_size": 1}), is_right=is_right)


CAPTIONS = "file,caption,weight\n00.png,,0.5\n01.png,a cat,\n02.png,a dog,1.5\n"
TAGS = "".join(f'{{"file": "0{index}.png", "tags": {list(range(index + 1))}}}\n' for index in range(3))
SQUEEZING = {"squeezes_targets": True}
NORMALIZE = {"op": "Normalize", "mean": [0.5] * 3, "std": [0.5] * 3}

PIPELINES = {
    **{
        f"gray-{loader}": Case("mixed-channels", flat("gray.png"), pipeline(loader, *steps))
        for loader, steps in {
            "pil": ["ToTensor"],
            "cv2-unchanged": [],
            "torchvision": [],
            "skimage": ["ToTensor"],
        }.items()
    },
    "stray-file": Case("unreadable-file", flat("text.bin"), pipeline("pil-rgb", "ToTensor", layout="flat")),
    "cut-file": Case("unreadable-file", flat("cut.jpg", usual="rgb.jpg"), pipeline("pil-rgb", "ToTensor")),
    "heic": Case("unreadable-file", flat("phone.heic"), pipeline("pil-rgb", "ToTensor")),
    "aspect": Case("mixed-sizes", flat("tall.png"), pipeline("pil", {"op": "Resize", "size": 8}, "ToTensor")),
    "small": Case(
        "too-small", flat("small.png"), pipeline("pil", {"op": "RandomCrop", "size": 12}, "ToTensor")
    ),
    "no-tensor-yet": Case("wrong-type", flat(), pipeline("pil", NORMALIZE)),
    "array-resized": Case("wrong-type", flat(), pipeline("cv2", {"op": "Resize", "size": 8}, "ToTensor")),
    "tensor-twice": Case("wrong-type", flat(), pipeline("pil", "ToTensor", "ToTensor")),
    "bytes-normalized": Case("wrong-dtype", flat(), pipeline("torchvision", NORMALIZE)),
    "never-a-tensor": Case("uncollatable", flat(), pipeline("pil")),
    "last-batch": Case("last-batch", classes(count=5), pipeline("pil", "ToTensor", model=SQUEEZING)),
    "batch-of-one": Case(
        "batch-of-one",
        classes(),
        pipeline("pil", "ToTensor", model={"batch_norm": True}, dataloader={"batch_size": 1}),
    ),
    "ragged-dict": Case(
        "ragged-field",
        flat(),
        pipeline("pil", "ToTensor", sample={"container": "dict"}),
        texts={"t.jsonl": TAGS},
    ),
    "blank-caption": Case(
        "blank-field",
        flat(),
        pipeline("pil", "ToTensor", sample={"container": "dict", "fields": ["caption"]}),
        texts={"t.csv": CAPTIONS},
    ),
    "turned-gray": silent("exif-ignored", "turned-gray.jpg", "pil-rgb", is_upright),
    "turned-png": silent("exif-ignored", "turned.png", "pil", is_upright),
    "turned-webp": silent("exif-ignored", "turned.webp", "torchvision", is_upright),
    "turned-gray-tensor": silent("exif-ignored", "turned-gray.jpg", "torchvision-rgb", is_upright),
    "turned-tiff": silent("exif-ignored", "turned.tif", "imageio", is_upright),
    "turned-cv2": silent("exif-ignored", "turned.jpg", "cv2-unchanged", is_upright),
    "deep-png": silent("clipped-values", "deep.png", "pil-rgb", keeps_its_ramp),
    "float-tiff": silent("clipped-values", "float.tif", "pil-rgb", keeps_its_ramp),
    "hidden-colour": silent("hidden-colour", "hidden.png", "pil-rgb", lambda image: np.min(image) == 255),
    "frames": silent("frames-dropped", "film.png", "pil-rgb", lambda image: np.max(image) > 0),
    "packed": silent(
        "packed-indices", "packed.png", "torchvision", lambda image: np.array_equal(image[0], mask(0, 1, 2))
    ),
}

# `{}` in a line that ends in HERE is where a snippet goes. Without a fix, that line does nothing.
HERE = "  # the fix: "
HEAD = """import glob
import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset
from torchvision.datasets import ImageFolder
from torchvision.transforms import Compose, Resize
from torchvision import transforms as T
"""
OWN_DATASET = """
class Files(Dataset):
    paths = sorted(glob.glob("data/*.*"))
    def __len__(self):
        return len(self.paths)
    def __getitem__(self, index):
        BODY
dataset = Files()
"""
EPOCH = "for batch in DataLoader(dataset, batch_size=2):\n    pass\n"
SEGMENTER = """
class Pairs(Dataset):
    def __len__(self):
        return 4
    def __getitem__(self, index):
        target = np.array(Image.open(f"data/masks/0{index}.png"))
        return T.ToTensor()(Image.open(f"data/images/0{index}.png")), torch.from_numpy(target).long()
model, criterion = nn.Conv2d(3, 2, 1), nn.CrossEntropyLoss()
for images, targets in DataLoader(Pairs(), batch_size=2):
    pass  # the fix: SLOT
    criterion(model(images), targets).backward()
"""


def own(*lines: str) -> str:
    return HEAD + OWN_DATASET.replace("BODY", "\n        ".join(lines))


def folder(steps: str) -> str:
    return f'{HEAD}dataset = ImageFolder("data", Compose([{steps}]))\n'


def segmented(usual: str, odd: str, slot: str) -> Case:
    pictures = {f"images/{path}": name for path, name in flat(count=4).items()}
    pictures |= {f"masks/{path}": name for path, name in flat(odd, usual=usual).items()}
    return Case("target-out-of-range", pictures, script=HEAD + SEGMENTER.replace("SLOT", slot))


OPEN = "return T.ToTensor()(Image.open(self.paths[index]))"
SCRIPTS = {
    "script-alpha": Case("mixed-channels", flat("rgba.png"), script=own(OPEN) + EPOCH),
    "script-cut": Case("unreadable-file", flat("cut.jpg", usual="rgb.jpg"), script=own(OPEN) + EPOCH),
    "script-stray": Case("unreadable-file", flat("text.bin"), script=own(OPEN) + EPOCH),
    "script-bare-names": Case(
        "mixed-sizes", classes("tall.png", count=3), script=folder("Resize(8), T.ToTensor()") + EPOCH
    ),
    "script-small": Case(
        "too-small", classes("small.png"), script=folder("T.RandomCrop(12), T.ToTensor()") + EPOCH
    ),
    "script-no-tensor": Case(
        "uncollatable",
        classes(),
        script="import albumentations as A\nextra = A.Compose([A.HorizontalFlip()])\n"
        + folder("Resize(8)")
        + EPOCH,
    ),
    "script-last-batch": Case(
        "last-batch",
        classes(count=5),
        script=folder("T.ToTensor()")
        + """model = nn.Sequential(nn.Flatten(), nn.Linear(1152, 4), nn.BatchNorm1d(4))
train = DataLoader(
    dataset,
    batch_size=4,
)
val = DataLoader(dataset, batch_size=4)
for images, _ in train:
    model(images)
model.eval()
assert sum(len(model(images)) for images, _ in val) == 5
""",
    ),
    "script-squeeze": Case(
        "last-batch",
        classes(count=5),
        script=folder("T.ToTensor()")
        + """model = nn.Sequential(nn.Flatten(), nn.Linear(1152, 2))
for images, labels in DataLoader(dataset, batch_size=4):
    nn.functional.cross_entropy(model(images), labels[:, None].squeeze())
""",
    ),
    "script-blank-caption": Case(
        "blank-field",
        flat(),
        texts={"t.csv": CAPTIONS},
        script='import pandas as pd\ntable = pd.read_csv("data/t.csv")\n'
        + own(
            'image = T.ToTensor()(Image.open("data/" + table["file"][index]))',
            'return image, table["caption"][index], table["weight"][index] / 2',
        ).replace("*.*", "*.png")
        + EPOCH,
    ),
    "script-none": Case(
        "none-sample",
        flat("text.bin", "text.bin", "text.bin", count=5),
        script=own("try:", f"    {OPEN}", "except OSError:", "    return None") + f"pass{HERE}{{}}\n" + EPOCH,
    ),
    "script-labels-from-one": Case(
        "target-out-of-range",
        flat(count=4),
        script=own(f"{OPEN}, index % 2 + 1")
        + """model = nn.Sequential(nn.Flatten(), nn.Linear(1152, 2))
for images, targets in DataLoader(dataset, batch_size=2):
    pass  # the fix: {}
    nn.functional.cross_entropy(model(images), targets)
""",
    ),
    "script-white-masks": segmented("mask-white.png", "mask-white.png", "{}"),
    "script-void-mask": segmented("mask.png", "mask-void.png", "criterion = {}"),
}

PAIRS = {f"{side}/{path}": "rgb.png" for side in ("a", "b") for path in flat(count=4)}


def masked(check: str, *lines: str) -> Case:
    pictures = {f"images/{path}": name for path, name in flat(count=4).items()}
    pictures |= {f"masks/{path}": name for path, name in flat(usual="mask-gaps.png", count=4).items()}
    opened = 'mask = Image.open(self.paths[index].replace("images", "masks"))'
    script = own(opened, *lines, f"{OPEN}, torch.as_tensor(np.array(target)).long()")
    script = script.replace("data/*.*", "data/images/*") + EPOCH
    return Case(check, pictures, script=script, proof="dataset[0][1].unique().tolist() == [0, 4]")


def paired(setup: str, *lines: str) -> Case:
    opened = (
        'image, mask = Image.open(self.paths[index]), Image.open(self.paths[index].replace("/a/", "/b/"))'
    )
    script = own(opened, *lines).replace("data/*.*", "data/a/*") + setup + EPOCH
    proof = "all(np.array_equal(*dataset[0]) for _ in range(40))"
    return Case("pairs-out-of-line", PAIRS, script=script, proof=proof)


SILENT_SCRIPTS = {
    "script-shifted": Case(
        "shifted-labels",
        {f"{place}/0.png": "rgb.png" for place in ("train/a", "train/b", "train/c", "val/a", "val/c")},
        script=HEAD
        + """train, val = ImageFolder("data/train", T.ToTensor()), ImageFolder("data/val", T.ToTensor())
pass  # the fix: {}
for loader in DataLoader(train, shuffle=True), DataLoader(val):
    labels = [int(label) for _, label in loader]
""",
        proof="labels == [0, 2]",
    ),
    "script-mask-scaled": masked("mask-scaled", "target = T.ToTensor()(mask)", f"pass{HERE}target = {{}}"),
    "script-mask-blended": masked(
        "mask-interpolated", "size = (37, 29)", "target = mask.resize(size)", f"pass{HERE}target = {{}}"
    ),
    "script-stream": Case(
        "repeated-samples",
        flat(count=4),
        script=own(OPEN)
        + """class Stream(torch.utils.data.IterableDataset):
    def __iter__(self):
        items = range(4)
        pass  # the fix: {}
        return (dataset[index] for index in items)
batches = list(DataLoader(Stream(), num_workers=2))
""",
        proof="len(batches) == 4",
    ),
    "script-class-weights": Case(
        "lost-samples",
        classes(count=6),
        script=folder("T.ToTensor()")
        + """weights = class_weights = torch.tensor([0.5, 0.5])
targets = dataset.targets
pass  # the fix: weights = {}
sampler = torch.utils.data.WeightedRandomSampler(weights, 6)
batches = list(DataLoader(dataset, sampler=sampler))
""",
        proof="len({index for _ in range(50) for index in sampler}) == 6",
    ),
    "script-same-order": Case(
        "same-order",
        flat(count=12),
        script=own(OPEN)
        + """\
sampler, model, orders = torch.utils.data.DistributedSampler(dataset, 2, 0), nn.Conv2d(3, 1, 1), []
loader = DataLoader(dataset, sampler=sampler)
for epoch in range(2):
    pass  # the fix: {}
    orders.append(list(sampler))
    for batch in loader:
        model(batch).sum().backward()
""",
        proof="orders[0] != orders[1]",
    ),
    "script-undeclared": paired(
        "import albumentations as A\nsteps = [A.HorizontalFlip()]\nflip = A.Compose(steps)\n"
        f"pass{HERE}flip = {{}}\n",
        "moved = flip(image=np.array(image), after=np.array(mask))",
        'return moved["image"], moved["after"]',
    ),
    "script-drawn-apart": paired(
        "from torchvision.transforms import v2\nv2_transform = v2.RandomHorizontalFlip()\n",
        "image, mask = v2.ToImage()(image), T.PILToTensor()(mask)",
        f"pass{HERE}{{}}",
        "return (v2_transform(image), v2_transform(mask)) if type(mask) is torch.Tensor else (image, mask)",
    ),
    "script-nan-target": Case(
        "nan-target",
        flat(),
        texts={"t.csv": CAPTIONS.replace(",,", ",a bird,")},
        script='import pandas as pd\ntable = pd.read_csv("data/t.csv")\n'
        + f"pass{HERE}{{}}\n"
        + own(f'{OPEN}, torch.tensor(float(table["weight"][index]))').replace("*.*", "*.png")
        + "for images, targets in DataLoader(dataset, batch_size=3):\n"
        + "    loss = nn.MSELoss()(images.mean(dim=(1, 2, 3)), targets)\n",
        proof="loss.isfinite()",
    ),
    "script-shared-transform": Case(
        "shared-transform",
        classes(),
        script=HEAD
        + """full = ImageFolder("data", T.ToTensor())
train_set, val_set = torch.utils.data.random_split(full, [2, 2])
pass  # the fix: {}
val_set.dataset.transform = T.PILToTensor()
loaders = DataLoader(train_set), DataLoader(val_set)
""",
        proof="(train_set[0][0].dtype, val_set[0][0].dtype) == (torch.float32, torch.uint8)",
    ),
}

CASES = PIPELINES | SCRIPTS | SILENT_SCRIPTS
