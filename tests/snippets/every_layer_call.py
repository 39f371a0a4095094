"""A valid call of each layer and loss, as a function and as a module. See `_catalogue.py`."""

import os
import runpy

import torch.nn.functional as F
from torch import nn

_catalogue = runpy.run_path(os.path.join(os.path.dirname(__file__), "_catalogue.py"))["catalogue"]

_FUNCTIONS = """
F.<relu relu_ relu6 selu silu mish hardswish hardsigmoid softsign logsigmoid tanhshrink sigmoid tanh>(f(2, 3))
F.<leaky_relu leaky_relu_>(f(2, 3), negative_slope=0.1)  |  F.<elu elu_ celu>(f(2, 3), alpha=1.0)
F.gelu(f(2, 3), approximate='none')  |  F.hardtanh(f(2, 3), -1.0, 1.0)  |  F.rrelu(f(2, 3), 0.1, 0.3)
F.softplus(f(2, 3), beta=1.0, threshold=20.0)  |  F.<softshrink hardshrink>(f(2, 3), lambd=0.5)
F.threshold(f(2, 3), 0.5, 0.0)  |  F.prelu(f(2, 3), f(3))  |  F.local_response_norm(f(2, 3, 4), 2)
F.gumbel_softmax(f(9, 8), tau=1.0)  |  F.<softmax log_softmax softmin glu normalize>(f(2, 4), dim=1)
F.<dropout dropout2d alpha_dropout feature_alpha_dropout>(f(2, 3, 4, 4), 0.5, True)
F.dropout1d(f(2, 3, 12), 0.5)  |  F.dropout3d(f(2, 3, 2, 3, 3), 0.5)
F.conv1d(f(2, 3, 8), f(4, 3, 3), bias=f(4), stride=1, padding=0, dilation=1, groups=1)
F.conv2d(f(2, 3, 8, 8), f(4, 3, 3, 3), bias=f(4), stride=1, padding=0, dilation=1, groups=1)
F.conv3d(f(1, 3, 4, 4, 4), f(4, 3, 2, 2, 2), bias=f(4), stride=1, padding='same', dilation=1, groups=1)
F.conv1d(f(2, 3, 8), f(4, 3, 3), padding='same')  |  F.conv2d(f(2, 3, 8, 8), f(4, 3, 3, 3), padding='valid')
F.conv_transpose1d(f(2, 3, 8), f(3, 4, 3), bias=f(4), stride=2, padding=0, output_padding=0, groups=1,
 dilation=1)
F.conv_transpose2d(f(2, 3, 4, 4), f(3, 4, 3, 3), bias=f(4), stride=2, padding=0, output_padding=0, groups=1,
 dilation=1)
F.conv_transpose3d(f(1, 3, 2, 2, 2), f(3, 4, 2, 2, 2), bias=f(4), stride=1, padding=0, groups=1)
F.unfold(f(2, 3, 6, 6), 2)  |  F.fold(f(2, 12, 9), (4, 4), 2)  |  F.linear(f(2, 3), f(4, 3), f(4))
F.batch_norm(f(2, 3, 4), None, None, training=True)
F.linear(f(2, 3), f(4, 3))  |  F.embedding(L(2, 3), f(4, 5))  |  F.one_hot(L(4), num_classes=3)
F.max_pool1d(f(2, 3, 8), kernel_size=2, stride=2, padding=0, dilation=1, ceil_mode=False)
F.max_pool2d(f(2, 3, 8, 8), kernel_size=2, stride=2, padding=0, dilation=1, ceil_mode=False)
F.max_pool3d(f(1, 3, 4, 4, 4), kernel_size=2, stride=2, padding=0, dilation=1, ceil_mode=False)
F.avg_pool1d(f(2, 3, 8), kernel_size=2, stride=2, padding=0, ceil_mode=False, count_include_pad=True)
F.avg_pool2d(f(2, 3, 8, 8), kernel_size=2, stride=2, padding=0, ceil_mode=False, count_include_pad=True,
 divisor_override=None)
F.avg_pool3d(f(1, 3, 4, 4, 4), kernel_size=2, stride=2, padding=0, ceil_mode=False, count_include_pad=True,
 divisor_override=None)
F.adaptive_<avg max>_pool1d(f(2, 3, 8), 2)  |  F.adaptive_<avg max>_pool2d(f(2, 3, 8, 8), 2)
F.adaptive_<avg max>_pool3d(f(1, 3, 4, 4, 4), 2)  |  F.batch_norm(f(2, 3, 4), f(3), f(3), f(3), f(3), True)
F.batch_norm(f(2, 3, 4), f(3), f(3))  |  F.instance_norm(f(2, 3, 4))  |  F.group_norm(f(2, 4, 3), 2)
F.group_norm(f(2, 4, 3), 2, f(4), f(4))  |  F.<layer_norm rms_norm>(f(2, 3), (3,))
F.layer_norm(f(2, 3), (3,), f(3), f(3))  |  F.pad(f(2, 3, 4), (1, 1))  |  F.pad(f(2, 3, 4), (1, 1), 'reflect')
F.interpolate(f(1, 2, 4, 4), size=(6, 6), mode='bilinear', align_corners=False)
F.interpolate(f(1, 2, 4, 4), scale_factor=2)  |  F.interpolate(f(1, 2, 4), scale_factor=2, mode='linear')
F.<upsample upsample_nearest upsample_bilinear>(f(1, 2, 4, 4), scale_factor=2)
F.pixel_shuffle(f(1, 4, 2, 2), upscale_factor=2)  |  F.pixel_unshuffle(f(1, 1, 4, 4), downscale_factor=2)
F.grid_sample(f(1, 2, 4, 4), f(1, 3, 3, 2), align_corners=False)
F.affine_grid(f(1, 2, 3), (1, 2, 4, 4), align_corners=False)
F.scaled_dot_product_attention(f(1, 2, 3, 4), f(1, 2, 5, 4), f(1, 2, 5, 4), attn_mask=None, dropout_p=0.0,
 is_causal=False, scale=None)
F.cosine_similarity(f(2, 3), f(2, 3), dim=1)  |  F.pairwise_distance(f(2, 3), f(2, 3), p=2.0, eps=1e-06)
F.<cross_entropy nll_loss>(f(4, 3), L(4))  |  F.<cross_entropy nll_loss>(f(4, 3), L(4), f(3))
F.<mse_loss l1_loss smooth_l1_loss huber_loss kl_div binary_cross_entropy binary_cross_entropy_with_logits
 cross_entropy>(f(4, 3), f(4, 3))
F.<binary_cross_entropy binary_cross_entropy_with_logits>(f(4, 3), f(4, 3), f(3))
nn.utils.rnn.pad_sequence([f(2, 3), f(4, 3)], batch_first=True, padding_value=0.0)
nn.init.<uniform_ normal_ trunc_normal_ orthogonal_ xavier_uniform_ xavier_normal_ kaiming_uniform_
 kaiming_normal_ ones_ zeros_ eye_>(f(9, 8))
nn.init.<kaiming_uniform_ kaiming_normal_>(f(9, 8), mode='fan_out', nonlinearity='<linear conv2d tanh sigmoid
 selu>')
nn.init.<constant_ sparse_>(f(9, 8), 0.5)  |  nn.init.dirac_(f(3, 3, 3, 3))  |  nn.init.calculate_gain('relu')
"""
_MODULES = """
nn.<ReLU ReLU6 SELU SiLU Mish Hardswish Hardsigmoid Softsign LogSigmoid Tanhshrink Sigmoid Tanh GELU Hardtanh
 RReLU Softplus Identity Flatten Softmax2d PReLU>()(f(2, 3, 4, 4))
nn.<LeakyReLU ELU CELU Softshrink Hardshrink Dropout Dropout2d AlphaDropout
 FeatureAlphaDropout>(0.5)(f(2, 3, 4, 4))
nn.<Softmax LogSoftmax Softmin GLU>(dim=1)(f(2, 4))  |  nn.Threshold(0.5, 0.0)(f(2, 3))
nn.<Conv1d ConvTranspose1d>(3, 4, 3)(f(2, 3, 8))  |  nn.<Conv2d ConvTranspose2d>(3, 4, 3)(f(2, 3, 8, 8))
nn.<Conv3d ConvTranspose3d>(3, 4, 2)(f(1, 3, 4, 4, 4))  |  nn.LazyConv2d(4, 3)(f(2, 3, 8, 8))
nn.<MaxPool1d AvgPool1d AdaptiveAvgPool1d AdaptiveMaxPool1d ReflectionPad1d ReplicationPad1d ZeroPad1d
 CircularPad1d LocalResponseNorm>(2)(f(2, 3, 8))
nn.<MaxPool2d AvgPool2d AdaptiveAvgPool2d AdaptiveMaxPool2d ReflectionPad2d ReplicationPad2d ZeroPad2d
 CircularPad2d PixelShuffle PixelUnshuffle Unfold>(2)(f(2, 4, 8, 8))
nn.<MaxPool3d AvgPool3d AdaptiveAvgPool3d AdaptiveMaxPool3d ReflectionPad3d ReplicationPad3d ZeroPad3d
 CircularPad3d>(2)(f(1, 3, 4, 4, 4))
nn.<BatchNorm1d InstanceNorm1d LayerNorm RMSNorm LazyLinear>(3)(f(2, 3, 3))  |  nn.GroupNorm(2, 4)(f(2, 4, 3))
nn.<BatchNorm2d InstanceNorm2d>(3)(f(2, 3, 4, 4))  |  nn.<BatchNorm3d InstanceNorm3d>(3)(f(2, 3, 2, 2, 2))
nn.Linear(3, 4)(f(2, 3))  |  nn.Embedding(4, 5)(L(2, 3))  |  nn.ConstantPad2d(1, 0.5)(f(2, 3, 4))
nn.<Upsample UpsamplingNearest2d UpsamplingBilinear2d>(scale_factor=2)(f(1, 2, 4, 4))
nn.Unflatten(1, (2, 2))(f(2, 4))  |  nn.Fold((4, 4), 2)(f(2, 12, 9))  |  nn.LPPool2d(2, 2)(f(2, 3, 4, 4))
nn.<RNN GRU LSTM>(3, 4, 2)(f(5, 2, 3))  |  nn.<RNNCell GRUCell LSTMCell>(3, 4)(f(2, 3))
nn.MultiheadAttention(4, 2)(f(3, 2, 4), f(5, 2, 4), f(5, 2, 4))
nn.TransformerEncoderLayer(4, 2, 8)(f(3, 2, 4))
nn.TransformerDecoderLayer(4, 2, 8)(f(3, 2, 4), f(5, 2, 4))
nn.<MSELoss L1Loss SmoothL1Loss HuberLoss KLDivLoss BCELoss BCEWithLogitsLoss MultiLabelSoftMarginLoss
 CosineSimilarity PairwiseDistance>()(f(4, 3), f(4, 3))
nn.<CrossEntropyLoss NLLLoss>(ignore_index=255, reduction='sum')(f(4, 3), L(4))
nn.<TripletMarginLoss MarginRankingLoss GaussianNLLLoss>()(f(4, 3), f(4, 3), f(4, 3))
nn.CosineEmbeddingLoss(0.1)(f(2, 3), f(2, 3), L(2))
"""

SNIPPETS = _catalogue(_FUNCTIONS + _MODULES, {"F": F, "nn": nn})
