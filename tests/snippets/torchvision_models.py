"""torchvision's models: one of each family, and what scripts do to them."""

import os
import runpy

from torchvision.models.resnet import resnet34

import torch
from PIL import Image
from torch import nn
from torchvision import models
from torchvision.models import ResNet50_Weights

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "torch": torch,
    "nn": nn,
    "models": models,
    "resnet34": resnet34,
    "Weights": ResNet50_Weights,
    "Image": Image,
    "x": lambda side, channels=3, batch=2: torch.zeros(batch, channels, side, side),
    "size": lambda model: (sum(each.numel() for each in model.parameters()), len(model.state_dict())),
}
_FAMILIES = (
    "alexnet convnext_tiny densenet121 efficientnet_b0 efficientnet_v2_s googlenet maxvit_t mnasnet0_5 "
    "mobilenet_v2 mobilenet_v3_small regnet_y_400mf resnet18 resnext50_32x4d shufflenet_v2_x0_5 "
    "squeezenet1_1 swin_t swin_v2_t vgg11_bn vit_b_32"
)

_PROGRAMS = r"""
sorted(name for name, each in models.__dict__.items() if name.islower() and not name.startswith('__') and callable(each))
models.list_models(models.segmentation)  |  models.list_models(models, include='resnet*')

m = models.resnet18(); m.fc = nn.Linear(m.fc.in_features, 70); m(x(64))  |  models.resnet18()(x(64, 1))
models.resnet18()(x(64, 4))  |  models.resnet18()(x(32, batch=1))  |  models.resnet18().eval()(x(32, batch=1))
models.resnet18()(x(64)[0])  |  models.resnet18().classifier
resnet34(pretrained=False, num_classes=70)(x(64))

m = models.resnet18(); m.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False); m(x(64, 1))
nn.Sequential(*list(models.resnet18().children())[:-1])(x(64))
m = models.resnet18(); first = m(x(64)); m.fc = nn.Identity(); (first, m(x(64)))
m = models.resnet18(); m(x(32, batch=2)); m.eval(); m(x(32, batch=1)); m.train(); m(x(32, batch=1))
list(models.resnet18().layer2[0].state_dict())  |  m = models.resnet18(); m.layer2(m.layer1(x(16, 64)))

models.vgg11().features[:9](x(32))  |  models.alexnet()(x(32))
m = models.alexnet(); m.classifier[6] = nn.Linear(4096, 70); m(x(64))
m = models.efficientnet_b0(); m.classifier[1] = nn.Linear(m.classifier[1].in_features, 70); m(x(64))
m = models.densenet121(); m.classifier = nn.Linear(1000, 70); m(x(64))
m = models.mobilenet_v2(); (m.last_channel, m.features(x(64)))

m = models.vit_b_32(); m.heads.head = nn.Linear(m.hidden_dim, 70); m(x(224))  |  models.vit_b_32()(x(64))
m = models.swin_t(); m.head = nn.Linear(m.head.in_features, 70); m(x(70))

m = models.inception_v3(init_weights=False); (m(x(299)).logits, m.eval()(x(80)))
models.inception_v3(init_weights=False)(x(224))
models.inception_v3(aux_logits=False, init_weights=False)(x(80))
m = models.inception_v3(init_weights=False); m.aux_logits = False; m.AuxLogits = None; m(x(80))

models.segmentation.fcn_resnet50(weights_backbone=None, num_classes=5)(x(40))
m = models.segmentation.deeplabv3_mobilenet_v3_large(weights_backbone=None, aux_loss=True); m.classifier[4] = nn.Conv2d(256, 2, 1); m(x(40))
models.segmentation.deeplabv3_mobilenet_v3_large(weights_backbone=None)(x(40, batch=1))
models.segmentation.lraspp_mobilenet_v3_large(weights_backbone=None)(x(40))['out']

Weights.DEFAULT is Weights.IMAGENET1K_V2  |  str(Weights.DEFAULT)
models.get_weight('ResNet50_Weights.IMAGENET1K_V1')  |  models.get_model_weights('vgg16').DEFAULT
Weights.DEFAULT.transforms().mean  |  Weights.DEFAULT.transforms()(Image.new('RGB', (50, 40)))
Weights.DEFAULT.transforms()(Image.new('L', (50, 40)))
models.resnet50(weights=Weights.DEFAULT, num_classes=10)  |  models.resnet18(pretrained=True, num_classes=10)
models.resnet18(weights='IMAGENET1K_V2')  |  models.inception_v3(pretrained=True, aux_logits=False)
"""  # noqa: E501
_EACH_FAMILY = [
    f"m = models.get_model('{name}', num_classes=70); (m(x(224)), size(m))" for name in _FAMILIES.split()
]

SNIPPETS = _snippets("\n".join([_PROGRAMS, *_EACH_FAMILY]), _NAMES)
