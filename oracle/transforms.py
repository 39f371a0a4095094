"""Builds real transforms from a Pipeline's JSON steps, and makes up such steps at random."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from torchvision import transforms
from torchvision.transforms import v2

Step = dict[str, Any]
Transform = Callable[[Any], Any]

COMMON_MODES = ["RGB", "RGB", "RGB", "L", "RGBA", "P"]
RARE_MODES = ["1", "LA", "PA", "CMYK", "I", "F", "I;16", "I;16B", "YCbCr", "HSV", "LAB", "RGBX"]

PLAIN_STEPS: dict[str, Callable[..., Transform]] = {
    "convert": lambda mode="RGB": lambda x: x.convert(mode),
    "exif_transpose": lambda: ImageOps.exif_transpose,
    "to-array": lambda: np.array,
    "channel-slice": lambda stop=3: lambda x: x[:, :, :stop],
    "permute": lambda dims: lambda x: x.transpose(dims) if isinstance(x, np.ndarray) else x.permute(*dims),
    "squeeze": lambda dim=None: lambda x: x.squeeze() if dim is None else x.squeeze(dim),
    "unsqueeze": lambda dim=0: (
        lambda x: np.expand_dims(x, dim) if isinstance(x, np.ndarray) else x.unsqueeze(dim)
    ),
    "stack": lambda transforms=(): lambda crops: torch.stack([_chain(transforms)(crop) for crop in crops]),
}


def _chain(steps: list[Transform]) -> Transform:
    chain: Transform = transforms.Compose(steps)
    return chain


def _argument(name: str, value: Any) -> Any:
    match name:
        case "transforms":
            return [_build_step(step) for step in value]
        case "interpolation":
            return transforms.InterpolationMode(value)
        case "policy":
            return transforms.AutoAugmentPolicy(value)
        case "dtype":
            return getattr(torch, value)
    return tuple(value) if isinstance(value, list) else value


def _build_step(step: Step) -> Transform:
    op = step["op"]
    make = PLAIN_STEPS.get(op) or getattr(v2 if op.startswith("v2.") else transforms, op.removeprefix("v2."))
    return make(**{name: _argument(name, value) for name, value in step.items() if name != "op"})


def build(steps: list[Step]) -> Transform:
    """The real callable for a Pipeline's `transforms`."""
    return _chain([_build_step(step) for step in steps])


def make_image(mode: str, width: int, height: int) -> Image.Image:
    noise = np.random.default_rng(width * height).integers(0, 256, (height, width, 3), np.uint8)
    image = Image.fromarray(noise)
    return (image.convert("L") if mode.startswith("I") else image).convert(mode)


def random_mode(rng: random.Random) -> str:
    return rng.choice(COMMON_MODES if rng.random() < 0.65 else RARE_MODES)


def _arguments(rng: random.Random, op: str) -> Step:
    def some(**options: list[Any]) -> Step:
        return {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.35}

    side = rng.randint(2, 30)
    size = rng.choice([side, side, [side, rng.randint(2, 30)]])
    padding = rng.choice([rng.randint(0, 9), [rng.randint(0, 6), rng.randint(0, 6)], [1, 2, 3, 4]])
    fills = [0, 128, [1, 2, 3]]
    borders = ["constant", "edge", "reflect"]
    warps = ["nearest", "bilinear", "bilinear", "bicubic"]
    count = rng.choice([1, 3, 3, 3, 4])
    dtypes = ["float32", "float32", "uint8", "float64", "int64", "float16"]
    arguments = {
        "Resize": {
            "size": size,
            **some(max_size=[side + 1, side + 9, 20], interpolation=[*warps, "nearest-exact"]),
        },
        "CenterCrop": {"size": size},
        "RandomCrop": {
            "size": size,
            **some(padding=[padding], pad_if_needed=[True], padding_mode=borders, fill=fills),
        },
        "RandomResizedCrop": {"size": size, **some(scale=[[0.5, 1.0]], interpolation=warps)},
        "Pad": {"padding": padding, **some(fill=fills, padding_mode=[*borders, "symmetric"])},
        "FiveCrop": {"size": size},
        "TenCrop": {"size": size, **some(vertical_flip=[True])},
        "RandomRotation": {
            "degrees": rng.choice([10, 45, [90, 90], [30, 30], [-17, -17], [0, 180]]),
            **some(expand=[True], interpolation=warps, fill=fills, center=[[3, 4]]),
        },
        "RandomAffine": {
            "degrees": 15,
            **some(translate=[[0.1, 0.1]], scale=[[0.8, 1.2]], shear=[5], fill=fills),
        },
        "RandomPerspective": some(p=[1.0], fill=fills, interpolation=warps, distortion_scale=[0.2]),
        "ElasticTransform": {"sigma": rng.choice([0.5, 1.0, 5.0])},
        "ColorJitter": some(brightness=[0.4], contrast=[0.4, [0.5, 1.5]], saturation=[0.4], hue=[0.1]),
        "GaussianBlur": {"kernel_size": rng.choice([3, 5, [3, 9], 23])},
        "RandomErasing": some(p=[1.0], value=["random", [1, 2, 3]]),
        "AutoAugment": some(policy=["cifar10", "svhn"], fill=fills),
        "RandAugment": some(num_ops=[1, 3], magnitude=[15, 30]),
        "AugMix": some(mixture_width=[1], chain_depth=[1], all_ops=[False]),
        "Grayscale": some(num_output_channels=[3]),
        "RandomGrayscale": some(p=[0.5, 1.0]),
        "RandomPosterize": {"bits": 3},
        "RandomSolarize": {"threshold": rng.choice([0.5, 128])},
        "RandomAdjustSharpness": {"sharpness_factor": 2},
        "JPEG": {"quality": 50},
        "RandomZoomOut": some(fill=fills, side_range=[[1.0, 2.0]]),
        "ScaleJitter": {"target_size": [side + 8, 20], "scale_range": [0.8, 1.5]},
        "RandomShortestSize": {"min_size": [side, side + 4], **some(max_size=[32])},
        "RandomResize": {"min_size": side, "max_size": side + 5},
        "ToDtype": {"dtype": rng.choice(dtypes), "scale": rng.random() < 0.7},
        "ConvertImageDtype": {"dtype": rng.choice(dtypes)},
        "ToPILImage": some(mode=["RGB", "L", "RGBA"]),
        "Normalize": {"mean": [0.5] * count, "std": [0.25] * count, **some(inplace=[True])},
        "convert": {"mode": rng.choice(["RGB", "RGB", "RGB", "L", "RGBA", "P", "1", "F"])},
        "channel-slice": {"stop": rng.choice([3, 3, 1])},
        "permute": {"dims": rng.choice([[1, 2, 0], [2, 0, 1]])},
        "squeeze": some(dim=[0, -1]),
        "unsqueeze": {"dim": rng.choice([0, 0, -1])},
    }
    return arguments.get(op, {})


V2_ONLY = [
    "RGB",
    "JPEG",
    "GaussianNoise",
    "RandomZoomOut",
    "ScaleJitter",
    "RandomShortestSize",
    "RandomResize",
    "ToImage",
    "ToDtype",
]
V2_ONLY += ["ToPureTensor", "RandomPhotometricDistort", "RandomChannelPermutation"]
GEOMETRY = [
    "Resize",
    "Resize",
    "Resize",
    "CenterCrop",
    "CenterCrop",
    "RandomCrop",
    "RandomCrop",
    "RandomResizedCrop",
    "Pad",
    "Pad",
    "RandomHorizontalFlip",
    "RandomVerticalFlip",
    "RandomRotation",
    "RandomRotation",
    "RandomAffine",
    "RandomPerspective",
]
COLOUR = [
    "ColorJitter",
    "ColorJitter",
    "GaussianBlur",
    "RandomErasing",
    "AutoAugment",
    "RandAugment",
    "TrivialAugmentWide",
    "AugMix",
    "Grayscale",
    "RandomGrayscale",
    "RGB",
]
SELDOM = [
    "RandomInvert",
    "RandomPosterize",
    "RandomSolarize",
    "RandomAdjustSharpness",
    "RandomAutocontrast",
    "RandomEqualize",
    "JPEG",
    "GaussianNoise",
    "RandomZoomOut",
    "ScaleJitter",
    "RandomShortestSize",
    "RandomResize",
    "ElasticTransform",
    "RandomPhotometricDistort",
    "RandomChannelPermutation",
    "exif_transpose",
    "convert",
]
CONVERSIONS = ["ToTensor", "ToTensor", "ToTensor", "PILToTensor", "ToImage", "ToImage", "to-array"]
AFTERWARDS = [
    "Normalize",
    "Normalize",
    "Normalize",
    "ToDtype",
    "ToDtype",
    "ConvertImageDtype",
    "ToPILImage",
    "ToPureTensor",
    "ToTensor",
    "channel-slice",
    "permute",
    "squeeze",
    "unsqueeze",
]
CONTAINERS = ["RandomApply", "RandomChoice", "RandomOrder", "Compose"]


def random_steps(rng: random.Random, *, shapes_only: bool = False) -> list[Step]:
    """Mostly in a sensible order. `shapes_only` leaves out steps whose draws can change the outcome."""
    prefix = rng.choice(["", "v2."])

    def named(op: str) -> Step:
        name = op if op in PLAIN_STEPS else f"v2.{op}" if op in V2_ONLY else prefix + op
        return {"op": name, **_arguments(rng, op)}

    def augmentation(nested: bool = False) -> Step:
        if shapes_only:
            return named(rng.choice(["Resize", "Resize", "CenterCrop", "RandomCrop", "Pad", "Grayscale"]))
        if not nested and rng.random() < 0.12:
            return {**named(rng.choice(CONTAINERS)), "transforms": [augmentation(True) for _ in range(2)]}
        return named(rng.choice(rng.choices([GEOMETRY, COLOUR, SELDOM], [5, 3, 1.5])[0]))

    steps = [named("convert")] if rng.random() < 0.2 else []
    steps += [augmentation() for _ in range(rng.choice([0, 0, 1, 1, 2]))]
    if rng.random() < 0.06:
        steps += [
            named(rng.choice(["FiveCrop", "TenCrop"])),
            {"op": "stack", "transforms": [named("ToTensor")]},
        ]
        steps = steps[: -1 if rng.random() < 0.3 else None]
    elif rng.random() < 0.85:
        steps.append(named(rng.choice(CONVERSIONS)))
    for _ in range(rng.choice([0, 1, 1, 2, 2])):
        steps.append(named(rng.choice(AFTERWARDS)) if rng.random() < 0.5 else augmentation())
    return steps or [augmentation()]
