"""torch.nn's layers, functions and losses: the shapes that they give and the inputs that they refuse."""

import os
import runpy

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import nn
from torch.nn.utils.rnn import pad_sequence

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "np": np,
    "torch": torch,
    "nn": nn,
    "F": F,
    "pad_sequence": pad_sequence,
    "picture": Image.new("RGB", (8, 8)),
    "T": torch.tensor,
    "z": torch.zeros,
    "r": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape),
    "f": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape).float(),
    "L": lambda *shape: torch.zeros(*shape, dtype=torch.long),
    "U": lambda *shape: torch.zeros(*shape, dtype=torch.uint8),
    "D": lambda *shape: torch.zeros(*shape, dtype=torch.double),
    "conv": lambda *args, **options: nn.Conv2d(3, 70, *args, **options),
    "up": lambda *args, **options: nn.ConvTranspose2d(3, 70, *args, **options),
}

_PROGRAMS = r"""
conv(3)(z(2, 3, 9, 8))  |  conv(3, 2, 1)(z(3, 9, 8))  |  conv((3, 1), (2, 3), (0, 2), 2)(z(2, 3, 9, 8))
conv(4, padding='same')(z(1, 3, 5, 5))  |  conv(3, padding='valid')(z(1, 3, 5, 5))
conv(3, padding=1, padding_mode='reflect')(z(1, 3, 5, 5))  |  conv(3)(z(0, 3, 5, 5))

conv(3)(z(2, 1, 9, 8))  |  conv(3)(z(4, 9, 8))  |  conv(3)(z(2, 9, 8, 3))  |  conv(3)(z(9, 8))
conv(3)(z(2, 5, 3, 9, 8))  |  conv(5, padding=1)(z(2, 3, 2, 8))  |  conv(3, dilation=3)(z(2, 3, 6, 8))
conv(7, padding=3, padding_mode='reflect')(z(1, 3, 3, 5))  |  conv(3)(z(1, 3, 0, 5))
conv(3, padding=1, padding_mode='reflect')(z(1, 4, 5, 5))

conv(3)(U(2, 3, 9, 8))  |  conv(3)(D(2, 3, 9, 8))  |  conv(3)(L(2, 3, 9, 8))
conv(3, bias=False)(U(2, 3, 9, 8))  |  conv(3, bias=False)(D(2, 3, 9, 8))  |  conv(3)(U(2, 4, 9, 8))
conv(3).double()(D(2, 3, 9, 8))  |  conv(3, bias=False)(U(2, 3, 224, 224))
conv(3, bias=False)(D(2, 3, 224, 224))  |  conv(3, bias=False)(U(1, 3, 9, 8))

conv(3)([z(1, 3, 5, 5)])  |  conv(3)(np.zeros((1, 3, 5, 5)))  |  conv(3, bias=False)(picture)
conv(3)({'image': 1})  |  conv(3)((z(1), z(1)))  |  conv(3)(None)  |  conv(3)('a')

nn.Conv2d(4, 80, 3, groups=2)(z(1, 4, 5, 5))  |  nn.Conv2d(4, 80, 3, groups=2)(z(1, 6, 5, 5))
nn.Conv2d(3, 8, 3, groups=2)  |  nn.Conv2d(4, 7, 3, groups=2)  |  nn.Conv1d(3, 70, 3, 2)(z(2, 3, 9))
nn.Conv1d(3, 70, 3)(z(2, 4, 9))  |  nn.Conv1d(3, 70, 3)(z(2, 3, 2))  |  nn.Conv3d(3, 70, 3)(z(1, 3, 4, 5, 6))
nn.Conv3d(3, 70, 3)(z(4, 5, 6))  |  F.conv2d(z(1, 3, 12, 12), z(3, 1, 3, 3), padding=1, groups=3)
conv(3).weight.shape  |  up(3).weight.shape

up(4, 2, 1)(z(2, 3, 5, 6))  |  up(3, 2, 1, output_padding=1)(z(3, 5, 6))  |  up(3, dilation=2)(z(1, 3, 5, 6))
up(2)(z(2, 4, 5, 6))  |  up(2)(z(5, 6))  |  nn.ConvTranspose2d(4, 80, 2, 2, groups=2)(z(1, 4, 2, 2))
nn.ConvTranspose1d(3, 70, 2, 2)(z(1, 3, 2))

nn.Linear(4, 70)(z(2, 4))  |  nn.Linear(4, 70)(z(4))  |  nn.Linear(4, 70)(z(2, 3, 4))
nn.Linear(4, 70)(z(2, 5))  |  nn.Linear(4, 70)(z(5))  |  nn.Linear(4, 70)(z(2, 3, 5))
nn.Linear(4, 70, False)(z(2, 5))  |  nn.Linear(4, 70, False)(z(2, 3, 5))  |  nn.Linear(4, 70)(D(2, 4))
nn.Linear(4, 70)(U(2, 5))  |  nn.Linear(4, 70, False)(L(2, 4))  |  nn.Linear(4, 70)(L(2, 3, 4))
nn.Linear(4, 70)(np.zeros(4))  |  nn.Linear(4, 70)([1])  |  nn.Linear(4, 70)(z(()))
m = nn.LazyLinear(70); m(z(2, 5)); m(z(2, 6))

nn.MaxPool2d(2)(f(1, 3, 15, 14))  |  nn.MaxPool2d(3, 2, 1)(f(3, 15, 14))
nn.MaxPool2d(3, 2, ceil_mode=True)(f(1, 3, 16, 14))  |  nn.MaxPool2d(2, 2, 1, ceil_mode=True)(f(1, 3, 15, 15))
nn.MaxPool2d(2, return_indices=True)(f(1, 3, 15, 14))  |  nn.MaxPool2d(2)(z(2, 3, 1, 4))
nn.MaxPool2d(3, 2)(z(2, 3, 1, 4))  |  nn.MaxPool2d(3, 2, ceil_mode=True)(z(2, 3, 1, 1))
nn.MaxPool2d(2)(z(4, 4))  |  nn.MaxPool2d(2, padding=2)(z(1, 1, 4, 4))
F.max_pool2d(z(9, 9, 9), kernel_size=(2, 1))  |  F.max_pool2d(z(1, 99, 9, 8), z(9, 8).shape)

nn.AvgPool2d(7, stride=1)(z(2, 70, 7, 7))  |  nn.AvgPool2d(7)(z(2, 70, 4, 4))
F.avg_pool2d(z(2, 70, 9, 9), 4)  |  F.avg_pool2d(z(2, 70, 9, 9), 3, 2, 1, True)  |  nn.AvgPool2d(2)(z(4, 4))
nn.MaxPool1d(2)(z(2, 70, 5))  |  nn.AvgPool1d(2)(z(2, 70, 5))  |  nn.MaxPool3d((1, 2, 2))(z(2, 70, 2, 5, 5))
nn.AvgPool2d(2)(U(1, 4, 4))

nn.AdaptiveAvgPool2d(1)(z(2, 70, 5, 5))  |  nn.AdaptiveAvgPool2d((None, 7))(z(70, 5, 5))
nn.AdaptiveMaxPool2d((2, 3))(z(2, 70, 5, 5))  |  nn.AdaptiveAvgPool1d(1)(z(2, 70, 5))
nn.AdaptiveAvgPool2d(2)(z(5, 5))  |  nn.AdaptiveAvgPool3d(1)(z(2, 70, 5, 5, 5))

nn.BatchNorm2d(3)(z(2, 3, 5, 5))  |  nn.BatchNorm2d(70)(z(1, 70, 1, 1))
nn.BatchNorm2d(70).eval()(z(1, 70, 1, 1))
nn.BatchNorm2d(70, track_running_stats=False).eval()(z(1, 70, 1, 1))  |  nn.BatchNorm2d(3)(z(3, 5, 5))
nn.BatchNorm2d(3)(z(2, 4, 5, 5))  |  nn.BatchNorm2d(3, track_running_stats=False)(z(2, 4, 5, 5))
nn.BatchNorm1d(70)(z(1, 70))  |  nn.BatchNorm1d(70)(z(70))  |  nn.BatchNorm1d(70)(z(1, 70, 2))
nn.BatchNorm1d(3)(D(2, 3))  |  nn.BatchNorm1d(3)(U(2, 3))  |  nn.BatchNorm3d(3)(z(2, 3, 5, 5))
F.batch_norm(z(1, 70), None, None, training=True)

nn.InstanceNorm2d(3)(z(2, 3, 5, 5))  |  nn.InstanceNorm2d(3)(z(3, 5, 5))
nn.InstanceNorm2d(3)(z(2, 3, 1, 1))  |  nn.InstanceNorm2d(3).eval()(z(3, 1, 1))
nn.InstanceNorm2d(3)(z(5, 5))  |  nn.InstanceNorm2d(3)(z(2, 4, 5, 5))
nn.InstanceNorm2d(3, affine=True)(z(2, 4, 5, 5))
nn.InstanceNorm2d(70, track_running_stats=True).eval()(z(2, 70, 1, 1))

nn.LayerNorm(70)(z(2, 70))  |  nn.LayerNorm(70)(z(2, 7))  |  nn.LayerNorm([3, 4])(z(4))
nn.RMSNorm(70)(z(2, 70))  |  nn.GroupNorm(2, 70)(z(2, 70, 3))  |  nn.GroupNorm(2, 70)(z(2, 6, 3))
nn.GroupNorm(2, 70)(z(2, 7, 3))  |  nn.GroupNorm(70, 70)(z(1, 70, 1, 1))  |  nn.GroupNorm(2, 70)(z(70))

nn.ReLU(True)(f(2) - 1)  |  nn.LeakyReLU(.2, inplace=True)(z(70))  |  nn.GELU()(z(70))  |  nn.PReLU()(z(70))
nn.Sigmoid()(z(2))  |  nn.Softmax(dim=1)(z(2, 2))  |  nn.LogSoftmax(dim=1)(z(2))  |  nn.GLU()(z(2, 4))
nn.Dropout(.2)(z(70))  |  nn.Dropout2d().eval()(f(2))  |  nn.Identity(3, a=1)(f(2))
nn.Flatten()(z(2, 3, 4))  |  nn.Flatten()(z(2))  |  nn.Unflatten(1, (2, 2))(z(2, 4))  |  F.normalize(f(2, 2))
F.cosine_similarity(z(70, 1, 4), z(1, 3, 4), dim=-1)  |  nn.PairwiseDistance()(f(2, 2), z(2, 2))
F.relu([1])

F.pad(f(2, 2), (1, 0))  |  F.pad(r(2, 2), [0, 1, 1, 0], value=255)  |  F.pad(f(3, 3), (-1, 1, 0, -1))
F.pad(f(2), (1, 1, 1, 1))  |  F.pad(f(2), (1,))  |  F.pad(f(2), (-2, -1))
F.pad(f(1, 2, 3), (2, 1, 1, 0), 'reflect')  |  F.pad(f(1, 2, 3), (3, 1, 1, 0), 'reflect')
F.pad(f(1, 1, 2, 3), (1, 1, 1, 2), 'reflect')  |  F.pad(f(2, 3), (1, 1, 1, 1), 'reflect')
F.pad(f(1, 2, 2), (1, 0, 0, 3), mode='replicate')  |  F.pad(f(1, 1, 3), (1, 2), 'circular')
nn.ZeroPad2d((1, 0, 1, 0))(f(1, 1))  |  nn.ReflectionPad2d(1)(f(1, 2, 2))  |  nn.ConstantPad1d(1, 7)(f(1))
F.pad(np.zeros(2), (1, 1))  |  F.pad(f(1, 3, 3), (-1, 1, 1, -1), 'replicate')

F.interpolate(f(1, 1, 2, 3), (3, 4))  |  F.interpolate(f(1, 1, 5, 3), (2, 2), mode='nearest-exact')
F.interpolate(f(1, 1, 2, 2), scale_factor=2)  |  F.interpolate(f(1, 1, 5, 5), scale_factor=.7)
F.interpolate(U(1, 1, 2, 2), 3)
F.interpolate(z(1, 70, 5, 7), scale_factor=(.5, 1.5), mode='bilinear', align_corners=False)
F.interpolate(z(1, 70, 5), 9, mode='linear')
F.interpolate(z(1, 70, 5, 5), size=z(2, 3).shape, mode='bicubic', antialias=True)
F.interpolate(z(1, 70, 5, 5), 2, mode='area')  |  F.interpolate(f(1, 1, 2, 2), (3, 4), mode='bilinear')
F.interpolate(f(1, 1, 2, 3), (3, 2), mode='bilinear', align_corners=True)

F.interpolate(z(3, 5, 5), (2, 2))  |  F.interpolate(z(5, 5), (2, 2))  |  F.interpolate(z(5, 5), 2)
F.interpolate(z(3, 5, 5), 2, mode='bilinear')  |  F.interpolate(z(1, 3, 5, 5), 2, mode='linear')
F.interpolate(L(1, 1, 2, 2), 3)  |  F.interpolate(L(1, 1, 2, 2), 3, mode='bilinear')
F.interpolate(L(1, 1, 2, 2).bool(), 3)  |  F.interpolate(L(2, 1, 99, 99), 100)
F.interpolate(L(2, 3, 9, 9), 10)  |  F.interpolate(L(2, 1, 99, 99), 100, mode='bilinear')
F.interpolate(L(2, 4, 9, 9), 10, mode='bilinear')  |  F.interpolate(z(1, 1, 2, 2))
F.interpolate(z(1, 1, 2, 2), 2, 2)  |  F.interpolate(z(1, 1, 2, 2), 2, align_corners=True)
F.interpolate(z(1, 1, 1, 2), scale_factor=.5)
nn.Upsample(scale_factor=2, mode='bilinear', align_corners=True)(z(1, 70, 2, 2))
nn.UpsamplingNearest2d(scale_factor=2)(z(1, 70, 2, 2))

nn.PixelShuffle(2)(z(1, 12, 3, 4))  |  nn.PixelShuffle(2)(z(1, 6, 3, 4))
nn.PixelUnshuffle(2)(z(1, 12, 2, 4))  |  nn.PixelUnshuffle(2)(z(1, 12, 3, 4))
nn.PixelUnshuffle(2)(z(1, 12, 4, 3))  |  nn.Unfold(3, padding=1, stride=2)(z(2, 3, 8, 8))
F.grid_sample(z(2, 3, 5, 5), z(2, 7, 6, 2), align_corners=False)
F.affine_grid(z(2, 2, 3), (2, 3, 7, 6), align_corners=False).shape

F.one_hot(T([0, 2]))  |  F.one_hot(T(1), 3)  |  F.one_hot(T([0, 3]), num_classes=3)  |  F.one_hot(T([-1]), 3)
F.one_hot(z(2), 3)  |  F.one_hot(U(2), 3)  |  F.one_hot(L(2, 90, 90), 3)  |  F.one_hot(1, 3)
F.one_hot(T([3, 5]), 3)

nn.Embedding(5, 70)(T([[0, 4]]))  |  nn.Embedding(5, 70)(T([5]))  |  nn.Embedding(5, 70)(T([-1]))
nn.Embedding(5, 70)(z(2))  |  nn.Embedding(5, 70)([1])

pad_sequence([r(2), r(3)])  |  pad_sequence([f(1, 2), f(2, 2)], batch_first=True, padding_value=-1)
pad_sequence((r(1), r(2)), True, 9, 'left')  |  pad_sequence([f(1, 2), f(2, 3)])  |  pad_sequence([])
pad_sequence([[1], [2]])  |  pad_sequence([f(2, 4), T([])], True)  |  pad_sequence([f(2, 4), z(0, 4)], True)

nn.MultiheadAttention(32, 4)(z(9, 2, 32), z(7, 2, 32), z(7, 2, 32))
nn.MultiheadAttention(32, 4, batch_first=True)(z(2, 9, 32), z(2, 7, 32), z(2, 7, 32), average_attn_weights=False)
nn.MultiheadAttention(32, 4)(z(9, 32), z(9, 32), z(9, 32), need_weights=False)
nn.MultiheadAttention(32, 4)(z(9, 2, 8), z(9, 2, 8), z(9, 2, 8))
F.scaled_dot_product_attention(z(2, 4, 9, 8), z(2, 4, 7, 8), z(2, 4, 7, 6), dropout_p=0., is_causal=False)

nn.TransformerEncoder(nn.TransformerEncoderLayer(32, 4, batch_first=True), 2)(z(2, 9, 32))
nn.TransformerDecoder(nn.TransformerDecoderLayer(32, 4), 2)(z(9, 2, 32), z(5, 2, 32))
list(nn.TransformerDecoderLayer(32, 4).state_dict())

nn.LSTM(5, 40, 2, batch_first=True)(z(3, 7, 5))  |  nn.GRU(5, 40, bidirectional=True)(z(7, 3, 5))
nn.RNN(5, 70)(z(7, 5))  |  nn.LSTM(5, 40)(z(7, 3, 6))
[(name, each.shape) for name, each in nn.LSTM(5, 4, 2, bidirectional=True).named_parameters()]

F.cross_entropy(z(2, 3), T([0, 2])).shape  |  F.cross_entropy(z(2, 3), T([0, 3]))
F.cross_entropy(z(2, 3), T([-1, 0]))  |  F.cross_entropy(z(2, 3), T([-100, 0])).shape
nn.CrossEntropyLoss(ignore_index=255)(z(2, 3, 4, 4), L(2, 4, 4) + 255).shape
nn.CrossEntropyLoss()(z(2, 3, 4, 4), L(2, 4, 4) + 255)
nn.CrossEntropyLoss(reduction='none', label_smoothing=.1)(z(2, 3, 9, 9), L(2, 9, 9))
nn.CrossEntropyLoss(size_average=False)(z(3), T(1)).shape
F.cross_entropy(z(70, 3), z(70, 3), reduction='none')

F.cross_entropy(z(2, 3), L(3))  |  F.cross_entropy(z(1, 3), T(0))  |  F.cross_entropy(z(2, 3), L(2, 1))
F.cross_entropy(z(2, 3), L(2, 3))  |  F.cross_entropy(z(2, 3), z(2))  |  F.cross_entropy(z(2, 3), D(2))
F.cross_entropy(z(2, 3), L(2).int())  |  F.cross_entropy(z(2, 3), U(2)).shape
F.cross_entropy(z(2, 3), ('a', 'b'))  |  F.cross_entropy((z(2, 3), z(2, 3)), L(2))
F.cross_entropy(z(3), L(1)).shape  |  F.cross_entropy(z(3), L(2))  |  F.cross_entropy(L(2, 3), L(2))
F.cross_entropy(z(2, 3), z(2, 4))  |  F.cross_entropy(z(2, 3), [0, 1])

F.cross_entropy(z(2, 3, 4, 4), L(2, 1, 4, 4))  |  F.cross_entropy(z(2, 3, 4, 4), L(2, 4, 5))
F.cross_entropy(z(2, 3, 4, 4), U(2, 4, 4))  |  F.cross_entropy(z(2, 3, 4, 4), z(2, 4, 4))
F.cross_entropy(z(2, 3, 4, 4), L(2))  |  F.cross_entropy(z(2, 3, 4, 4), L(2, 4, 4, 3))
F.cross_entropy(z(2, 3, 4), L(2, 5))  |  F.cross_entropy(z(1, 3, 4, 4), L(4, 4))
nn.CrossEntropyLoss(z(4))(z(2, 3), L(2))  |  nn.CrossEntropyLoss(weight=D(3))(z(2, 3), L(2))
F.cross_entropy(z(2, 3, 4, 4), L(2, 4, 4), z(2))  |  nn.NLLLoss()(z(2, 3), T([0, 3]))
F.nll_loss(z(2, 3), L(2), reduction='sum').shape  |  F.nll_loss(z(2, 3), L(3))
F.nll_loss(z(2, 3), L(2), reduction='all')

nn.BCELoss()(z(2, 1), z(2, 1)).shape  |  nn.BCELoss()(z(2, 1), z(2))  |  nn.BCELoss()(z(()), z(1))
nn.BCELoss()(z(2), L(2))  |  nn.BCELoss()(z(2), D(2))  |  nn.BCELoss()(z(2), z(2) + 255)
nn.BCELoss()(z(2), z(2) - 1)  |  F.binary_cross_entropy(z(70), z(70), reduction='none')

nn.BCEWithLogitsLoss()(z(2), z(2) + 255).shape  |  nn.BCEWithLogitsLoss()(z(2, 1), z(2))
nn.BCEWithLogitsLoss()(z(2), L(2))  |  nn.BCEWithLogitsLoss()(z(2), U(2))
nn.BCEWithLogitsLoss()(z(2), L(2).bool())  |  nn.BCEWithLogitsLoss()(z(2), D(2)).dtype == torch.double
nn.BCEWithLogitsLoss(pos_weight=z(3), reduction='none')(z(70, 3), z(70, 3))
nn.BCEWithLogitsLoss(pos_weight=z(2))(z(4, 3), z(4, 3))

nn.MSELoss()(z(2, 1), z(2)).shape  |  nn.MSELoss(reduction='none')(z(9, 1), z(9))
nn.MSELoss()(z(2, 3), z(2, 4))  |  nn.MSELoss()(z(2), L(2)).dtype == torch.float
nn.MSELoss()(z(2), D(2)).dtype == torch.double  |  nn.L1Loss()(z(1, 3, 8, 8), z(1, 3, 9, 8))
nn.L1Loss()(z(1, 3, 8, 8), z(1, 4, 8, 8))  |  nn.SmoothL1Loss(beta=.5)(z(2), z(2)).shape
nn.HuberLoss()(z(2), z(3))  |  nn.KLDivLoss(reduction='batchmean')(z(2, 3), z(2, 3)).shape
F.kl_div(z(2, 3), z(2, 4))  |  F.mse_loss(z(2), 1)  |  F.l1_loss(z(2), [1, 2])  |  F.mse_loss(L(2), L(2))
nn.TripletMarginLoss()(z(4, 3), z(4, 3), z(4, 3)).shape  |  nn.TripletMarginLoss()(z(4, 3), z(4, 3), z(4, 5))
nn.CosineEmbeddingLoss(reduction='none')(z(70, 3), z(70, 3), z(70))  |  nn.MarginRankingLoss()(z(3), z(3), z(4))
torch.unique_consecutive(T([4, 4, 2, 4]), return_counts=True)  |  torch.trapz(z(70, 3), z(3))  |  z(70, 3).mode(1)[1]
torch.cartesian_prod(r(2), r(3))  |  z(3).index_put((T([0, 2]),), T(1.))  |  z(70).cummax(0)[1]  |  T([]).median()
nn.Fold((9, 8), 2)(z(1, 12, 56))  |  nn.LSTMCell(4, 70)(z(2, 4))  |  nn.LazyConv2d(70, 3)(z(1, 2, 5, 5))
nn.Linear(2, 70)(z(2)).numpy()  |  nn.Linear(2, 70)(z(2)).detach().numpy()  |  z(1).sum().backward()
torch.no_grad()(nn.Linear(2, 70))(z(2)).requires_grad  |  nn.Linear(2, 70)(z(2)).argmax().float().requires_grad
torch.optim.Adam([])  |  torch.optim.SGD(nn.Linear(1, 1).parameters(), lr=-1)  |  nn.Dropout(2)  |  nn.GroupNorm(3, 8)
list(torch.utils.data.WeightedRandomSampler([1, 2, 3], 9, generator=torch.Generator().manual_seed(3)))
list(torch.utils.data.WeightedRandomSampler([1, -2], 2))  |  torch.utils.data.DataLoader([1], num_workers='2')
"""  # noqa: E501

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
