"""What an R-CNN detector asks of its images and targets."""

import os
import runpy

from torchvision.models.detection.faster_rcnn import FastRCNNPredictor

import numpy as np
import torch
from torchvision.models import detection

_model = detection.fasterrcnn_mobilenet_v3_large_320_fpn(weights=None, weights_backbone=None)
_model.roi_heads.box_predictor = FastRCNNPredictor(_model.roi_heads.box_predictor.cls_score.in_features, 3)


def _step(image=None, **changes):
    sound = {"boxes": torch.tensor([[1.0, 2, 30, 40]]), "labels": torch.tensor([2])}
    images = [torch.rand(3, 50, 70), torch.rand(3, 61, 77) if image is None else image]
    return {name: loss.shape for name, loss in _model(images, [sound, sound | changes]).items()}


_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {"np": np, "torch": torch, "T": torch.tensor, "z": torch.zeros, "step": _step, "model": _model}

_PROGRAMS = r"""
step()  |  step(z(1, 61, 77))  |  step(z(4, 61, 77))  |  step(z(61, 77))  |  step(z(3, 61, 77).byte())
model([z(3, 9, 9)])

step(boxes=T([]))  |  step(boxes=z(0, 4), labels=z(0).long())  |  step(boxes=np.ones((1, 4)))
step(boxes=T([[1, 2, 30, 40]]))

step(boxes=T([[5., 2, 5, 40]]))  |  step(boxes=T([[1, 2, 3, 4], [5, 9, 6, 7]]))
step(boxes=T([[5.1, 2, 5, 40]]).double())

step(labels=T([3]))  |  step(labels=T([1.]))
"""

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
