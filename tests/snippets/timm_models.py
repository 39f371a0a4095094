"""timm's classifiers: their input, their output and their heads."""

import os
import runpy

import timm
import torch
from torch import nn

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "nn": nn,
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
"""  # noqa: E501

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
