"""timm's classifiers: their input, their output and their heads."""

import os
import runpy

import timm
from timm import data

import torch
from PIL import Image
from torch import nn

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "nn": nn,
    "data": data,
    "T": torch.tensor,
    "picture": lambda mode: Image.new(mode, (50, 40)),
    "model": timm.create_model,
    "x": lambda side, channels=3: torch.zeros(2, channels, side, side),
}

_PROGRAMS = r"""
model('resnet18', pretrained=False, num_classes=70, drop_rate=.1)(x(64))  |  model('resnet18')(x(64, 1))
model('resnet18', in_chans=1, num_classes=0)(x(64, 1))
m = model('resnet18'); m.fc = nn.Linear(m.fc.in_features, 70); m(x(64))

m = model('tf_efficientnet_b0_ns'); n = m.classifier.in_features; m.classifier = nn.Sequential(nn.Dropout(), nn.Linear(n, 70)); m(x(64))
model('tf_efficientnet_b0.ns_jft_in1k')(x(64, 4))  |  model('tf_efficientnet_b0')(x(65, 4))

m = model('convnext_atto'); m.reset_classifier(70); (m(x(64)), m.num_features, m.get_classifier().in_features)
m = model('convnext_atto'); m.head.fc = nn.Identity(); m(x(64))

model('vit_tiny_patch16_224')(x(64))  |  model('vit_tiny_patch16_224', img_size=64)(x(64))

data.create_transform(32, is_training=True, auto_augment='rand-m9-mstd0.5', re_prob=.25)(picture('RGB'))
data.create_transform((3, 32, 24))(picture('RGB'))  |  data.create_transform(32)(picture('RGBA'))
data.create_transform(**data.resolve_model_data_config(model('convnext_atto')))(picture('RGB'))
data.resolve_data_config({}, model=model('resnet18'))  |  model('resnet18').default_cfg['mean']
data.constants.IMAGENET_DEFAULT_STD  |  data.Mixup(num_classes=70)(x(9), T([0, 69]))[1]
data.Mixup(num_classes=70)(x(9), T([0, 70]))  |  data.Mixup()(x(9)[:1], T([0]))
"""  # noqa: E501

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
