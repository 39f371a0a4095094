"""Albumentations. Each snippet has one outcome, whatever is drawn."""

import os
import runpy

from albumentations.core.transforms_interface import DualTransform, ImageOnlyTransform
from albumentations.pytorch import ToTensorV2

import albumentations as A
import cv2
import numpy as np
from PIL import Image

_on_each = runpy.run_path(os.path.join(os.path.dirname(__file__), "_inputs.py"))["on_each"]


def _picture(*channels, dtype="uint8"):
    return lambda: (np.arange(40 * 48 * max(channels or [1])) % 2).reshape(40, 48, *channels).astype(dtype)


def _alone(step):
    return lambda image: step(image=image, force_apply=True)["image"]


def _paired(step):
    return lambda image: A.Compose([step])(image=np.zeros((*image.shape[:2], 3), np.uint8), mask=image)[
        "mask"
    ]


def _boxed(boxes, *steps, format="pascal_voc", labels=(7,), **params):
    compose = A.Compose(list(steps), bbox_params=A.BboxParams(format, label_fields=["labels"], **params))
    result = compose(image=np.zeros((40, 48, 3), np.uint8), bboxes=boxes, labels=labels)
    return result["bboxes"], result["labels"]


def _pointed(points, *steps, format="xy", **params):
    compose = A.Compose(list(steps), keypoint_params=A.KeypointParams(format, **params))
    return compose(image=np.zeros((40, 48, 3), np.uint8), keypoints=points)["keypoints"]


def _refusal(make):
    try:
        make()
    except ValueError as error:
        return str(error).split(" [type=")[0]


_NAMES = {"A": A, "np": np, "cv2": cv2, "Image": Image, "ToTensorV2": ToTensorV2, "alone": _alone}
_NAMES |= {"paired": _paired, "boxed": _boxed, "pointed": _pointed, "refusal": _refusal}
_USUAL = {
    "gray": _picture(),
    "colour": _picture(3),
    "alpha": _picture(4),
    "float32": _picture(3, dtype="float32"),
}
_MASKS = {
    "mask": _picture(),
    "planes": _picture(1),
    "int64": _picture(dtype="int64"),
    "bool": _picture(dtype="bool"),
}

FOR_EVERY_DTYPE = """
    AdditiveNoise AdvancedBlur Blur ChannelShuffle Defocus Emboss GaussNoise GaussianBlur GlassBlur
    InvertImg MotionBlur MultiplicativeNoise PlasmaBrightnessContrast PlasmaShadow RandomBrightnessContrast
    RingingOvershoot SaltAndPepper Sharpen Solarize Downscale ImageCompression RandomShadow Superpixels
    FancyPCA Illumination ShotNoise UnsharpMask ZoomBlur RandomGamma CLAHE ColorJitter HueSaturationValue
    ToSepia ChannelDropout RGBShift ChromaticAberration RandomFog RandomRain RandomSunFlare PlanckianJitter
    ISONoise Spatter RandomGravel RandomSnow Normalize ToFloat ToGray ToRGB ToTensorV2 CoarseDropout Erasing
    GridDropout PixelDropout
"""
FOR_USUAL_DTYPES = "MedianBlur Posterize RandomToneCurve AutoContrast Equalize"

SPATIAL = """
A.Resize(20, 30) ; A.Resize(40, 48) ; A.Resize(20, 30, mask_interpolation=cv2.INTER_CUBIC)
A.CenterCrop(41, 9) ; A.CenterCrop(50, 20, pad_if_needed=True) ; A.RandomCrop(20, 30) ; A.RandomCrop(20, 50)
A.Crop(1, 2, 30, 20) ; A.Crop() ; A.RandomResizedCrop((20, 30)) ; A.RandomSizedCrop((10, 90), (20, 30))
A.CropNonEmptyMaskIfExists(20, 30) ; A.CropNonEmptyMaskIfExists(50, 30)
A.CropAndPad((1, -2, 3, 4), keep_size=False) ; A.CropAndPad(percent=(-0.1, 0.1)) ; A.LongestMaxSize(31)
A.SmallestMaxSize(max_size=[31]) ; A.LongestMaxSize(max_size_hw=(None, 60)) ; A.Pad((1, 2))
A.PadIfNeeded(45, 20) ; A.PadIfNeeded(None, None, 32, 32) ; A.RandomScale((0.3, 0.3), p=1)
A.HorizontalFlip(p=1) ; A.VerticalFlip(p=1) ; A.Transpose(p=1) ; A.Rotate(p=1)
A.Rotate((20, 20), crop_border=True, p=1) ; A.SafeRotate(p=1) ; A.ShiftScaleRotate(p=1)
A.Affine(rotate=(5, 9), scale={"x": (1, 2), "y": 1}, p=1) ; A.ElasticTransform(p=1) ; A.GridDistortion(p=1)
A.OpticalDistortion(p=1) ; A.Perspective(p=1) ; A.RandomGridShuffle(p=1) ; A.NoOp()
A.CoarseDropout(fill_mask=1, p=1) ; ToTensorV2() ; ToTensorV2(transpose_mask=True)
"""

COMPOSING = """
A.Compose([A.Resize(9, 9)])(image=x, mask=x[:9])
A.Compose([A.Resize(9, 9)], is_check_shapes=False)(image=x, mask=x[:9]) ; A.Compose([A.Resize(9, 9)])(x)
A.Resize(9, 9)(x) ; A.Compose([A.Resize(9, 9)])(image=Image.fromarray(x), label=3)
A.Compose([A.Resize(9, 9)])(image=None) ; A.Compose([A.Resize(9, 9)])(mask=x)
A.Resize(9, 9)(image=Image.fromarray(x)) ; A.Compose([A.Resize(9, 9)])(image=x, mask=None, other=x)
A.Compose([ToTensorV2(), A.Normalize()])(image=x)
A.Compose([A.Resize(9, 9), A.Normalize()], additional_targets={"b": "image", "c": "mask"})(image=x, b=x, c=x)
A.Compose([A.Resize(9, 9), ToTensorV2()])(image=x, masks=[x[..., 0], x[..., 1]])
A.Compose([A.Resize, A.NoOp()]) ; A.Compose([A.Resize(9, 9)])(image=x, masks=np.zeros((2, 40, 48)))
A.Compose([A.Resize(9, 9)])(images=[x, x]) ; A.Compose([lambda image: image]) ; A.Compose([])(image=x)
A.Compose([A.Resize(9, 9)], p=0)(image=x)
A.Compose([A.OneOf([A.Resize(9, 9, p=0.1), A.CenterCrop(9, 9)], p=1), A.Sequential([A.Pad(1)], p=1)])(image=x)
A.SomeOf([A.Pad(1), A.Pad(2)], n=2)(image=x) ; A.OneOrOther(A.Pad(1), A.Pad(2), p=0)(image=x)
len(A.Compose([A.Pad()])) ; A.Compose([A.Blur(colour=3)], strict=True) ; A.Blur(colour=3, p=1)(image=x)
ToTensorV2()(image=x[:, ::-1])
A.Lambda(image=lambda image, **_: image[:9], mask=lambda mask, **_: mask[:, :9])(image=x, mask=x)
A.Resize(9.0, 9).p ; A.Compose([A.ToFloat(), A.FromFloat("uint16")])(image=x) ; A.ToGray(1, p=1)(image=x)
ToTensorV2()(image=x[None]) ; refusal(lambda: A.Resize(9)) ; refusal(lambda: A.Resize(9.5, 9))
refusal(lambda: A.RandomResizedCrop(9)) ; refusal(lambda: A.Blur(p=2))
refusal(lambda: A.PadIfNeeded(pad_height_divisor=4, pad_width_divisor=4))
A.ReplayCompose.replay(A.ReplayCompose([A.Resize(9, 9)])(image=x)["replay"], image=x)["image"]
"""

PLACES = """
boxed([[4, 8, 24, 30]], A.Resize(20, 96), ToTensorV2())
boxed([[4, 8, 24, 30]], A.HorizontalFlip(p=1), A.Pad(3))
boxed([[4, 8, 24, 30]], A.Transpose(p=1), A.VerticalFlip(p=1), format="coco", labels=["cat"])
boxed(np.array([[0.5, 0.5, 0.2, 0.4]]), A.CenterCrop(10, 20), format="yolo", labels=np.array([3]))
boxed([[0, 0, 9, 9], [20, 20, 30, 30]], A.CenterCrop(10, 20), labels=[1, 2])
boxed([[0, 0, 9, 9]], A.CenterCrop(10, 20))
boxed([[10, 10, 20, 20]], A.CenterCrop(10, 20), min_visibility=0.5) ; boxed([], A.Pad(1), labels=[])
boxed([[4, 8, 50, 30]], A.NoOp()) ; boxed([[4, 8, 50, 30]], A.NoOp(), clip=True)
boxed([[-1, 8, 5, 30]], A.NoOp()) ; boxed([[4, 8, 4, 30]], A.NoOp()) ; boxed([[4, 8, 9, 3]], A.NoOp())
boxed([[4, 8, 9, 30]], A.NoOp(), labels=[1, 2]) ; boxed([[4, 8, 4, 30]], A.NoOp(), filter_invalid_bboxes=True)
boxed([[0.95, 0.5, 0.2, 0.2]], A.NoOp(), format="yolo") ; boxed([[14, 8, 24, 30]], A.Rotate((90, 90), p=1))
len(boxed([[4, 8, 24, 30]], A.RandomSizedBBoxSafeCrop(9, 9))[0])
A.Compose([A.NoOp()], bbox_params={"format": "coco", "label_fields": ["ids"]})(image=x, bboxes=[])
A.Compose([A.Pad(1)], A.BboxParams("pascal_voc"))(image=x, bboxes=[(1, 1, 5, 5, 3)])
A.BBoxSafeRandomCrop()(image=x) ; pointed([(4, 8)], A.HorizontalFlip(p=1), A.Resize(20, 96))
pointed([(4, 8), (20, 20)], A.CenterCrop(10, 20))
pointed([(4, 8)], A.CenterCrop(10, 20), format="yx", remove_invisible=False) ; pointed([(48, 8)], A.NoOp())
"""

ON_A_MASK = """
paired(A.Resize(6, 5))(x) ; paired(A.CenterCrop(2, 3))(x) ; paired(A.Transpose(p=1))(x)
paired(A.VerticalFlip(p=1))(x) ; paired(A.PadIfNeeded(4, 7, fill_mask=9))(x)
paired(A.PadIfNeeded(4, 7, position="bottom_left", border_mode=4))(x) ; paired(A.Normalize())(x)
alone(A.Normalize(0.5, 0.25))(x) ; alone(A.ToFloat())(x) ; alone(A.ToRGB())(x)
"""


def _each(template, steps):
    return "\n".join(template.format(step) for step in steps)


_STEPS = [step for line in SPATIAL.strip().splitlines() for step in line.split(" ; ")]
SNIPPETS = _on_each(_USUAL, _each("alone(A.{}())(x)", FOR_USUAL_DTYPES.split()), _NAMES)
_WITH_DOUBLES = _USUAL | {"float64": _picture(3, dtype="float64")}
SNIPPETS |= _on_each(_WITH_DOUBLES, _each("alone(A.{}())(x)", FOR_EVERY_DTYPE.split()), _NAMES)
SNIPPETS |= _on_each({"colour": _picture(3)}, _each("alone({})(x)", _STEPS) + COMPOSING + PLACES, _NAMES)
SNIPPETS |= _on_each(_MASKS, _each("paired({})(x)", _STEPS), _NAMES)
SNIPPETS |= _on_each(
    {"file": lambda: cv2.imread("snippets/pictures/dog/young/mask.png", 0)}, ON_A_MASK, _NAMES
)


def transforms_of_ones_own():
    class Halve(DualTransform):
        def get_params(self):
            return {"step": 2}

        def apply(self, img, step, **params):
            return img[::step]

    class FirstChannel(ImageOnlyTransform):
        def __init__(self, p=1.0):
            super().__init__(p=p)

        def apply(self, img, **params):
            return img[..., 0]

    return A.Compose([Halve(p=1), FirstChannel()])(image=_picture(3)(), mask=_picture(2)())
