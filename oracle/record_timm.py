"""Records the two ends of timm's common classifiers: the first convolution and the head, and its input."""

import json
import re
from pathlib import Path
from typing import Any

from timm.layers import Conv2dSame

import timm
import torch

TARGET = Path(__file__).resolve().parents[1] / "python/standins/timm/ends.json"
VERSION = 1
COMMON = re.compile(
    r"(wide_|se|eca)?resne[tx]t?\d+d?(_32x\d+d|_2)?|resnest\d+d|(tf_)?efficientnet(_b\d|v2_(rw_)?[bsml]\d?)"
    r"|convnext(v2)?_(atto|nano|tiny|small|base|large)|(vit|deit3?|beit)_(tiny|small|base|large)_patch\d+_\d+"
    r"|swin(v2)?_(tiny|small|base|large)_(patch4_)?window\d+_\d+|mobilenetv[23](_large|_small)?_100"
    r"|densenet\d+|regnet[xy]_0\d\d|vgg\d+(_bn)?|inception_(v3|v4|resnet_v2)|eca_nfnet_l\d|legacy_xception"
)


def ends(name: str) -> dict[str, Any]:
    with torch.device("meta"):
        model: Any = timm.create_model(name, num_classes=1)
    config = model.pretrained_cfg
    first, head = model.get_submodule(config["first_conv"]), model.get_submodule(config["classifier"])
    patches = getattr(model, "patch_embed", None)
    padding = "same" if isinstance(first, Conv2dSame) else first.padding[0]
    return {
        "first": config["first_conv"],
        "convolution": [
            first.out_channels,
            first.kernel_size[0],
            first.stride[0],
            padding,
            first.bias is not None,
        ],
        "size": patches.img_size if patches and patches.strict_img_size else None,
        "features": model.num_features,
        "data": timm.data.resolve_model_data_config(model),
        "head": config["classifier"],
        "linear": [head.in_features, config["num_classes"]],
    }


def main() -> None:
    names = filter(COMMON.fullmatch, timm.list_models())
    lines = (f"{json.dumps(name)}:{json.dumps(ends(name), separators=(',', ':'))}" for name in names)
    TARGET.write_text(f'{{"version":{VERSION},"models":{{\n' + ",\n".join(lines) + "\n}}\n")


if __name__ == "__main__":
    main()
