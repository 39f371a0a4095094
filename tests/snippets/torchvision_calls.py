import copy
import os
import runpy

import numpy as np
import torch
import torchvision
from PIL import Image
from torchvision import datasets, io, ops, transforms, tv_tensors, utils
from torchvision.transforms import functional, v2

_on_each = runpy.run_path(os.path.join(os.path.dirname(__file__), "_inputs.py"))["on_each"]
PICTURES = "snippets/pictures/"

INPUTS = {
    "rgb": lambda: Image.open(PICTURES + "cat/rgb.jpg"),
    "palette": lambda: Image.open(PICTURES + "cat/palette.png"),
    "tensor": lambda: torch.zeros(3, 12, 16),
    "four channels": lambda: torch.zeros(4, 12, 16, dtype=torch.uint8),
    "mask": lambda: tv_tensors.Mask(torch.zeros(12, 16, dtype=torch.int64)),
    "array": lambda: np.zeros((12, 16, 3), np.uint8),
}

FUNCTIONALS = """
F.to_tensor(x) ; F.pil_to_tensor(x) ; F.to_pil_image(x) ; F.normalize(x, [0.5] * 3, std=[0.5] * 3)
F.hflip(x) ; F.resize(x, 9) ; F.resize(x, [9, 10], T.InterpolationMode.NEAREST) ; F.resize(x, 10, max_size=11)
F.vflip(x) ; F.pad(x, [1, 2, 3, 4], fill=5) ; F.pad(x, 13, padding_mode="reflect") ; F.crop(x, -1, 5, 9, 20)
F.center_crop(x, 13) ; F.resized_crop(x, 1, 1, 5, 5, [9, 9]) ; F.five_crop(x, [20, 9])
F.rotate(x, 30, expand=True) ; F.invert(x) ; F.affine(x, 10, [0, 0], 1.0, [0.0]) ; F.adjust_brightness(x, 2)
F.adjust_hue(x, 0.1) ; F.adjust_gamma(x, 0.5) ; F.rgb_to_grayscale(x, 3) ; F.gaussian_blur(x, 3)
F.equalize(x) ; F.convert_image_dtype(x, torch.float64) ; T.Resize([9, 10], Image.BICUBIC)(x)
T.RandomCrop(20)(x) ; T.RandomCrop(20, pad_if_needed=True)(x) ; T.ToTensor()(x)
T.RandomRotation((90, 90), expand=True)(x) ; T.ColorJitter(0.2)(x) ; T.FiveCrop([20, 9])(x)
T.RandomErasing(1)(x)
"""

CLASSES = """
T.Resize(224, 224) ; T.Resize((1, 2, 3)) ; T.Resize(2.5) ; T.Resize() ; T.CenterCrop((1, 2, 3))
T.Pad([1, 2, 3]) ; T.Pad(1, padding_mode="wrap") ; T.GaussianBlur(4) ; T.ColorJitter(hue=0.7)
T.ColorJitter(-1) ; T.RandomRotation(-5) ; T.RandomAffine(5, translate=(2, 2)) ; T.RandomAffine(5, scale=0.5)
T.Normalize([0.5]) ; T.Normalize(0.5, 0.5)(x) ; T.RandomCrop(size=5, pad=2) ; T.RandomCrop(5).size
T.RandomRotation(5).degrees ; T.ColorJitter(0.5).brightness
T.Compose([T.ToPILImage(), T.Resize(9), T.ToTensor])(x) ; T.Compose(T.Resize(9))(x)
T.Lambda(lambda t: t[:1])(x) ; T.RandomApply([T.Resize(9)], p=1)(x) ; T.RandomChoice([T.Resize(9)])(x)
T.RandomOrder([T.Resize(9), T.Grayscale()])(x) ; T.RandomCrop.get_params(x, (12, 16))
T.RandomCrop.get_params(x, (13, 16)) ; T.Resize(9)(x, x) ; T.ToTensor()(x, x)
torch.nn.Sequential(T.Resize(9), T.Normalize([0.5], [0.5]))(x)
T.Normalize(x.mean((1, 2)), x.std((1, 2)) + 1)(x) ; F.get_dimensions(x) ; F.get_image_size(x)
F.get_image_num_channels(x) ; F.adjust_hue(x, 0.75) ; F.resize(img=x, size=9)
"""

OTHERS = """
utils.make_grid(torch.zeros(10, 1, 9, 9), nrow=4) ; utils.make_grid([x, x]) ; utils.make_grid(x)
utils.make_grid(3) ; io.read_image(PICTURES + "cat/rgba.png")
io.read_image(PICTURES + "cat/gray.png", io.ImageReadMode.RGB)
io.decode_image(io.read_file(PICTURES + "cat/rgb.jpg"), mode="GRAY") ; io.read_image(PICTURES + "absent.png")
io.decode_image(PICTURES + "dog/turned.jpg", apply_exif_orientation=True)
io.read_image(PICTURES + "dog/notes.txt") ; tv_tensors.Image(Image.new("L", (9, 9)))
tv_tensors.Mask(np.zeros((9, 9), np.uint8)) ; tv_tensors.Image(x[0]) * 2
v2.Resize(9)(x, tv_tensors.Mask(x[0]), 3, "name")
v2.RandomCrop(9)({"a": x, "b": tv_tensors.Mask(x[0, :10])}) ; v2.Resize(9)([x, x])
v2.Normalize([0.5], [0.5])(Image.new("L", (9, 9))) ; v2.RandAugment()(x, tv_tensors.Mask(x))
v2.ToDtype({tv_tensors.Image: torch.float16, "others": None})(tv_tensors.Image(x), tv_tensors.Mask(x))
v2.Pad(1, fill={tv_tensors.Mask: 255, "others": 0})(tv_tensors.Mask(torch.ones(2, 2, dtype=torch.uint8)))
v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32, scale=True)])(np.zeros((9, 9, 3), np.uint8), {"id": 1})
v2.CutMix(num_classes=40)(torch.zeros(2, 3, 9, 9), torch.tensor([1, 2])) ; torchvision.get_image_backend()
"""

IN_PUBLISHED_CODE = """
T.Compose([T.Resize(10), T.CenterCrop(9), T.Lambda(lambda x: x), T.ToTensor()])(x)
T.Compose([T.Resize([14, 14], Image.BICUBIC), T.RandomCrop(9), T.ToTensor(), T.Normalize((1,), (2,))])(x)
T.Compose([T.Grayscale(1), T.ToTensor(), lambda t: t.repeat(3, 1, 1), T.Normalize([1] * 3, [2] * 3)])(x)
T.Compose([T.TenCrop(9), T.Lambda(lambda crops: torch.stack([T.ToTensor()(crop) for crop in crops]))])(x)
T.Compose([T.Compose([T.Resize(9)]), torch.nn.Identity(), np.array, T.ToTensor(), T.ToPILImage()])(x)
T.RandomApply(torch.nn.ModuleList([T.ColorJitter(0.4, 0.4, 0.4, 0.1)]), p=1)(x.convert("RGB"))
T.Resize(np.int64(9))(x) ; T.RandomResizedCrop(9, scale=[0.2, 1], interpolation=3)(x)
T.RandomResizedCrop(9, (1.0, 0.5))(x) ; T.Resize(9, antialias=None)(x)
T.RandomCrop(12, padding=4, padding_mode="reflect")(x) ; T.RandomAffine(0, shear=10, scale=(0.8, 1.2))(x)
T.CenterCrop(9.0)(x) ; T.RandomAffine(degrees=[-5, 5], translate=[0.1, 0.1], fill=255)(x)
T.RandomRotation((10, -10))(x) ; T.Resize(torch.Size([9, 9]))(x)
T.GaussianBlur(3, [0.1, 2.0])(x.convert("RGB")) ; T.RandomHorizontalFlip(p=1)(x)
T.Resize(9, interpolation="bicubic")(x)
T.Normalize(np.array([0.5] * 3), torch.tensor([0.5] * 3))(T.ToTensor()(x.convert("RGB")))
T.Resize((9.0, 9.0))(x) ; T.AutoAugment(T.AutoAugmentPolicy("imagenet"))(x.convert("RGB"))
T.Resize(9, T.InterpolationMode("bicubic"))(x) ; T.Resize(9).size ; T.Normalize([0.5], [2]).std
T.Compose([T.Resize(9)]).transforms[0].max_size ; isinstance(T.Normalize([0], [1]), T.Normalize)
type(T.ToTensor()).__name__ ; copy.deepcopy(T.Resize(9))(x) ; T.Resize(9).to("cpu")(x)
F.crop(x, *T.RandomCrop.get_params(x, output_size=(9, 9))) ; F.pad(x, (0, 0, 3, 4), fill=255)
F.pad(x, (0, 0, 1.5, 0)) ; F.resize(x, 9, interpolation=T.InterpolationMode.NEAREST)
F.resize(x, (9, 8), Image.NEAREST) ; F.rotate(x, np.float64(9))
F.rotate(x, T.RandomRotation.get_params([-9, 9]))
F.affine(x, *T.RandomAffine.get_params((-9, 9), (0.1, 0.1), None, None, x.size)) ; F.pil_to_tensor(x).div(255)
F.to_dtype(F.pil_to_tensor(x), torch.float, scale=True) if T is v2 else None ; F.center_crop(x, [9])
F.to_tensor(np.array(x)[::-1]) ; F.to_pil_image(F.to_tensor(x)[None]) ; F.crop(x, 0.0, 0.0, 9.0, 9.0)
F._is_pil_image(x) if T is not v2 else None ; F.resize(F.to_tensor(x)[None], [9, 9], antialias=True)
F.hflip(F.to_tensor(x)).flip(-1) ; T.functional.to_tensor(x)
"""

DETECTION = """
detected(v2.RandomHorizontalFlip(1), x) ; detected(v2.Resize(24), x)
detected(v2.RandomPhotometricDistort(), x)
detected(v2.Compose([v2.ToImage(), v2.ToDtype(torch.float, scale=True), v2.ToPureTensor()]), x)
detected(v2.Compose([v2.Pad(2), v2.SanitizeBoundingBoxes()]), x)
detected(v2.ConvertBoundingBoxFormat("XYWH"), x) ; v2.functional.get_size(x) ; v2.query_size([x])
ops.box_convert(torch.tensor([[1.0, 2, 4, 6]]), "xyxy", "cxcywh")
ops.box_convert(torch.tensor([[1.0, 2, 4, 6]]), in_fmt="xywh", out_fmt="xyxy")
ops.box_area(torch.tensor([[1, 2, 4, 6]]))
ops.masks_to_boxes(torch.ones(2, 12, 16, dtype=torch.uint8)).shape
"""


def _detected(step, image):
    target = {
        "boxes": tv_tensors.BoundingBoxes([[1.0, 1.0, 5.0, 5.0]], format="XYXY", canvas_size=(12, 16)),
        "masks": tv_tensors.Mask(torch.zeros(1, 12, 16, dtype=torch.uint8)),
        "labels": torch.ones(1, dtype=torch.int64),
        "image_id": 4,
    }
    image, target = step(image, target)
    return image, target["boxes"].shape, type(target["boxes"]).__name__, target["masks"], target["labels"]


_NAMES = {
    "np": np,
    "torch": torch,
    "torchvision": torchvision,
    "Image": Image,
    "copy": copy,
    "detected": _detected,
}
_NAMES |= {"io": io, "ops": ops, "utils": utils, "tv_tensors": tv_tensors, "v2": v2}

SNIPPETS = _on_each({"other": INPUTS["tensor"]}, OTHERS, _NAMES) | _on_each(
    {"rgb": INPUTS["rgb"]}, DETECTION, _NAMES
)
for _version, _names in {
    "v1": {"T": transforms, "F": functional},
    "v2": {"T": v2, "F": v2.functional},
}.items():
    _inputs = {f"{_version} {name}": make for name, make in INPUTS.items()}
    SNIPPETS |= _on_each({_version: INPUTS["tensor"]}, CLASSES, _NAMES | _names)
    SNIPPETS |= _on_each(_inputs, FUNCTIONALS, _NAMES | _names)
    SNIPPETS |= _on_each({f"{_version} file": INPUTS["palette"]}, IN_PUBLISHED_CODE, _NAMES | _names)


def numbers_through_a_pipeline():
    steps = [transforms.Pad(1, 9), transforms.CenterCrop((3, 5)), transforms.RandomHorizontalFlip(1)]
    steps += [transforms.ToTensor(), transforms.Resize((2, 3)), transforms.Normalize([0.5], [0.25])]
    return transforms.Compose(steps)(Image.open(PICTURES + "dog/young/mask.png"))


def boxes_follow_their_image():
    boxes = tv_tensors.BoundingBoxes([[1.0, 1.0, 5.0, 5.0]], format="XYXY", canvas_size=(12, 16))
    image, target = v2.Resize((24, 32))(INPUTS["rgb"](), {"boxes": boxes, "labels": torch.tensor([1])})
    return image, target["boxes"].shape[0], target["boxes"].canvas_size, target["labels"]


def a_subclass_reads_its_arguments():
    class PairedCrop(transforms.RandomResizedCrop):
        def forward(self, image, mask):
            box = self.get_params(image, self.scale, self.ratio)
            return [
                functional.resized_crop(part, *box, self.size, self.interpolation) for part in (image, mask)
            ]

    return PairedCrop(9)(INPUTS["rgb"](), INPUTS["palette"]())


def an_argument_changed_later():
    resize = transforms.Resize(9)
    before = resize(INPUTS["rgb"]())
    resize.size = (10, 10)
    return before, resize(INPUTS["rgb"]())


def a_transform_of_ones_own():
    class Halve(v2.Transform):
        def transform(self, inpt, params):
            return inpt[..., ::2]

    return Halve()({"image": torch.zeros(3, 12, 16), "label": torch.zeros(4)})


def image_folder():
    folder = datasets.ImageFolder(PICTURES, transform=transforms.ToTensor(), target_transform=str)
    return folder.classes, folder.class_to_idx, folder.imgs, folder.targets, len(folder), folder[0]


def image_folder_of_a_text_file():
    return datasets.ImageFolder(PICTURES, is_valid_file=lambda path: "notes" in path, allow_empty=True)[0]


def image_folder_without_classes():
    return datasets.ImageFolder(PICTURES + "cat")


def dataset_folder_with_an_empty_class():
    return datasets.DatasetFolder(PICTURES, Image.open, extensions=(".txt",))


def image_folder_subclass():
    class Cats(datasets.ImageFolder):
        def find_classes(self, directory):
            return ["cat"], {"cat": 7}

        def __getitem__(self, index):
            return *super().__getitem__(index), self.samples[index][0]

    return list(Cats(root=PICTURES))
