import pretrainedmodels
import torch
import transformers as hf
from efficientnet_pytorch import EfficientNet
from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

faces = datasets.ImageFolder("data/train", transforms.Compose([transforms.Resize((64, 64)), transforms.ToTensor()]))
senet = pretrainedmodels.se_resnet50(pretrained=None)
senet.avg_pool, senet.last_linear = nn.AdaptiveAvgPool2d(1), nn.Linear(senet.last_linear.in_features, 8)
backbones = [senet, EfficientNet.from_name("efficientnet-b0", num_classes=8)]
small = dict(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8)
encoders = [
    hf.BertModel(hf.BertConfig(**small)),
    hf.RobertaModel(hf.RobertaConfig(**small)),
    hf.CLIPTextModel(hf.CLIPTextConfig(**small)),
    hf.DistilBertModel(hf.DistilBertConfig(dim=8, n_layers=1, n_heads=2)),
]

for images, labels in DataLoader(faces, batch_size=4):
    words = labels[:, None].repeat(1, 5) + 3
    pictures = sum(backbone(images) for backbone in backbones)
    texts = sum(one(input_ids=words, attention_mask=torch.ones_like(words)).last_hidden_state[:, 0] for one in encoders)
    nn.functional.cross_entropy(pictures @ texts.T, torch.arange(len(labels))).backward()
