"""Transformers' image processors, collator and vision models, and scikit-learn's and torchmetrics' scores."""

import os
import runpy

import torchmetrics

import numpy as np
import sklearn.metrics
import torch
import transformers
from PIL import Image

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_SMALL = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
_NAMES = {
    "np": np,
    "T": torch.tensor,
    "z": torch.zeros,
    "hf": transformers,
    "scores": sklearn.metrics,
    "tm": torchmetrics,
    "picture": lambda mode: Image.new(mode, (50, 40)),
    "vit": lambda: transformers.ViTForImageClassification(
        transformers.ViTConfig(image_size=32, patch_size=8, num_labels=70, **_SMALL)
    ),
}

_PROGRAMS = r"""
hf.ViTImageProcessor()([picture('RGB')], return_tensors='pt')['pixel_values']
hf.ViTImageProcessor()([picture('RGBA')], return_tensors='pt')['pixel_values']
hf.ViTImageProcessor()([picture('L')], return_tensors='pt')['pixel_values']
hf.ConvNextImageProcessor(size={'shortest_edge': 32})(picture('RGB'), return_tensors='pt')['pixel_values']
hf.CLIPImageProcessor()(picture('P'), return_tensors='pt')['pixel_values']
hf.SegformerImageProcessor(size=64)(picture('RGB'), picture('L'), return_tensors='pt')['labels']
hf.default_data_collator([{'x': z(70), 'label': 1}] * 2)  |  hf.default_data_collator([{'x': z(70)}, {'x': z(71)}])
vit()(z(2, 3, 32, 32)).logits  |  vit()(z(2, 1, 32, 32))  |  vit()(z(2, 3, 48, 48))  |  vit()(z(1, 3, 32, 32), T([70]))
hf.ResNetForImageClassification(hf.ResNetConfig(depths=[1] * 4, num_labels=70))(z(2, 3, 64, 64)).logits
hf.SegformerForSemanticSegmentation(hf.SegformerConfig(depths=[1] * 4))(z(2, 3, 64, 64), z(2, 64, 64).long()).logits
hf.SwinForImageClassification(hf.SwinConfig(depths=[1] * 4, num_labels=70))(z(1, 3, 224, 224)).logits
hf.TrainingArguments('/tmp', evaluation_strategy='epoch')  |  hf.TrainingArguments('/tmp', eval_strategy='often')
scores.accuracy_score([0, 1], [0])  |  scores.f1_score([0, 1, 2], [0, 1, 2])  |  scores.roc_auc_score([0, 1, 2], np.eye(3))
scores.accuracy_score([0, 1], np.full((2, 2), .5))  |  scores.roc_auc_score([0, 1], np.eye(2))  |  scores.accuracy_score([0], [0])
tm.Accuracy('multiclass', num_classes=3)(z(2, 4), T([0, 1]))  |  tm.Accuracy()  |  tm.Accuracy('binary')(z(2), T([0, 2]))
"""  # noqa: E501

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
