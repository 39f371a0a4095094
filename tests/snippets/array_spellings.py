"""The many ways in which scripts spell common calls, and mix arrays with the rest of Python."""

import collections
import math
import numbers
import os
import random
import runpy

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    **{module.__name__: module for module in (collections, math, numbers, random, torch)},
    "np": np,
    "nn": nn,
    "F": F,
    "A": np.array,
    "T": torch.tensor,
    "z": torch.zeros,
    "r": lambda *shape: np.arange(int(np.prod(shape))).reshape(shape),
    "f": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape).float(),
}

_PROGRAMS = r"""
isinstance(np.int64(1), numbers.Integral)  |  isinstance(np.float32(1), numbers.Number)
isinstance(r(2), collections.abc.Sequence)  |  isinstance(r(2), collections.abc.Iterable)
collections.Counter(A([1, 1, 2]))[1]  |  sorted(set(A([2, 1, 1])))  |  dict(zip(r(2), 'ab'))[1]
math.ceil(np.float32(1.5))  |  math.floor(A(1.5))  |  math.sqrt(T(4.))  |  math.isfinite(T(1.))

a = r(3); random.shuffle(a); a.shape  |  random.choice(r(1))  |  random.sample(list(r(1)), 1)
random.randint(np.int64(1), np.int64(1))  |  a = r(3); a.sort(); a[::-1].tolist()  |  list(reversed(r(2)))
max(r(2, 3).shape)  |  a, b = r(2); a + b  |  a, b = f(2, 2).T; a  |  tuple(r(2)[::-1])  |  abs(np.int64(-1))
-np.float32(1)  |  np.int64(7) // 2  |  7 % np.int64(2)  |  2 ** np.int64(2)  |  np.float64(1) / 0
'a' * np.int64(2)  |  'a%d' % np.int64(2)  |  str(np.int64(2)).zfill(3)  |  divmod(7, np.int64(2))
divmod(r(3), 2)

np.zeros((0, 5))[:, 1:].shape  |  np.array([]).reshape(-1, 5)  |  np.zeros((0, 4)).max(0)
np.array([])[:, 0]  |  torch.zeros(0, 4)[:, 2:].clamp(min=0)  |  torch.tensor([]).reshape(-1, 4)
torch.tensor([]).reshape(-1, 2, 2)  |  np.concatenate([np.zeros((0, 2)), r(1, 2)])  |  np.zeros((0, 4)).any(1)
np.zeros(0).sum()  |  torch.from_numpy(np.zeros((0, 4)))  |  np.unique([])  |  r(3)[np.zeros(0, int)]
r(3)[np.array([])]

A([['1', '0.5']], dtype=np.float32)  |  A('1 2'.split(), 'f4')  |  A(['1.0']).astype(int)  |  np.float32('x')
A([1, '2'])[0]  |  np.asarray([(1, 2)], dtype='float').reshape(-1, 2)  |  np.int32(['1'])
np.array([True]).astype(np.float32)  |  np.array(3).astype('long')  |  np.array([1.5]).astype('int')
np.zeros(1, 'bool')  |  np.zeros(1, np.bool_)  |  np.array([b'a']).shape  |  np.dtype(np.uint8).itemsize
np.dtype('uint8').name  |  r(1).dtype.type is np.int64  |  r(1).dtype in (np.int64, np.uint8)
r(1).dtype is np.dtype('int64')  |  {np.dtype('uint8'): 255}[np.zeros(1, 'u1').dtype]

np.pad(r(2, 2), [(0, 1), (0, 0)], mode='constant', constant_values=((0, 0), (0, 0)))
np.pad(r(2), (1, 1), 'constant', constant_values=(4, 6))  |  np.pad(r(2), 1, 'mean').shape
np.tile(r(2)[:, None], (1, 3))  |  np.repeat(r(2)[None], 2, axis=0)
np.expand_dims(r(2), axis=-1).repeat(3, -1)  |  np.concatenate((r(2, 1),) * 3, axis=-1)  |  np.vstack(r(2, 2))
np.hstack([1, r(2)])  |  np.delete(r(2, 2), -1, axis=1)  |  np.append([], 1)
np.linspace(0, 1, 3).astype(int)  |  np.linspace(0, 4, num=2, dtype=np.int16)
np.arange(3, dtype='f4')[None]  |  np.arange(np.float64(2))  |  np.arange(0, 1, step=.5)
np.triu_indices(2)  |  np.empty((0,), int)  |  np.zeros_like([1, 2])
np.full_like(r(2), fill_value=3, dtype='u1')  |  np.amax(r(2, 2), axis=(0, 1))  |  r(2, 2).mean(dtype='f4')
np.clip(r(3), a_min=1, a_max=None)  |  r(3).clip(0, A([1, 1, 1]))  |  np.count_nonzero(r(2))  |  np.shape(3)
np.any([0, 1])  |  np.where(r(2))[0].size  |  np.broadcast_arrays(r(2), r(2, 1))
np.array_equal(r(2), None)  |  np.isin(1, r(2))  |  np.fromfunction(lambda i, j: i + j, (2, 2))  |  np.pi > 3
np.linalg.norm(r(2, 2), ord=2, axis=1, keepdims=True)  |  np.dot(r(2, 2, 2), r(2, 2))
np.matmul(r(2, 2), [1, 2])  |  r(2, 2).diagonal()  |  np.sum(r(2) > 0) / len(r(2))
np.rint(r(2)).astype('u1')  |  np.log10(100)  |  np.exp(-1.)  |  np.minimum(1, 2)  |  np.abs([1, -1])
np.mod(5, 2)  |  np.square(2)  |  np.ceil(T(1.5))

torch.tensor(r(2), dtype=torch.float32).unsqueeze(0)  |  torch.Tensor([1]).long().squeeze()
torch.LongTensor([np.int64(1)])  |  torch.FloatTensor([1]).item()
torch.tensor([np.float32(1), np.float32(2)])  |  torch.tensor(np.int64(1))  |  torch.tensor(np.bool_(True))
torch.tensor([(1, 2)])  |  torch.as_tensor(A(1))  |  torch.from_numpy(A(1))  |  torch.tensor({1}.pop())
torch.tensor(list({1: 2}.values()))  |  torch.Tensor(range(2))  |  torch.LongTensor(1).random_(0, 1)
torch.ByteTensor(2).zero_()  |  torch.empty(0)  |  torch.empty((2,), dtype=torch.int64).fill_(3)
torch.full([2], True)  |  torch.ones([], dtype=torch.long)  |  torch.ones((2,), dtype=torch.int64) * 3
torch.eye(3)[1]  |  torch.eye(3)[T([0, 2])]  |  torch.arange(0, 2, dtype=torch.float).view(1, -1)
torch.arange(end=2)  |  torch.arange(T(2))  |  torch.linspace(-1, 1, 3).expand(2, -1)
torch.zeros(2).scatter_(0, T(1), value=1)  |  torch.zeros(3).scatter_(dim=0, index=T([1]), src=T([2.]))
torch.frombuffer(bytearray(2), dtype=torch.uint8).shape

f(2, 2)[..., None].expand(-1, -1, 3).permute((2, 0, 1))
f(2, 2).transpose(0, 1).transpose(0, -1).contiguous()  |  f(1, 2, 2).repeat((3, 1, 1)).shape
f(2, 2).mean(0, keepdims=True)  |  f(2, 2).max(dim=1)[0]  |  f(2, 2).max(1).indices
torch.max(f(2), other=f(2))  |  f(2).max(f(2))  |  f(2).min().item()  |  f(2).argmax(dim=None)
f(2).sum(dtype=torch.float64)  |  f(2).pow(2).sum().sqrt()  |  f(2).ge(1).float()
f(2).ne(1).nonzero().squeeze(1)  |  (f(2) > 0) & (f(2) < 2)  |  (f(2) > 0) * 255  |  (f(2) > 0) + (f(2) > 0)
a = f(2) > 0; a |= f(2) == 0; a  |  f(2).type(torch.float)  |  f(2).to(torch.device('cpu'), dtype=torch.half)
f(2).int().tolist()  |  f(2).clone().detach().requires_grad_(True).shape  |  f(2).tile(2)
f(2).flip(dims=(0,))  |  f(2, 2).fliplr()  |  f(2, 2).rot90()  |  f(4).chunk(chunks=2)
f(4).split(split_size=2)  |  torch.split(f(4), [1, 3], dim=-1)  |  f(2).unsqueeze(dim=-1)
torch.unsqueeze(f(2), axis=0)  |  torch.squeeze(f(1, 2), 0)  |  torch.reshape(f(2), (-1, 1))
torch.flatten(f(2, 2), start_dim=1)  |  torch.repeat_interleave(f(2), repeats=2, dim=0)
torch.nonzero(f(2), as_tuple=False)  |  torch.count_nonzero(f(2))  |  torch.round(f(2), decimals=1)
torch.norm(f(2), p='fro')  |  torch.norm(f(2, 2), p=2, dim=(0, 1))  |  torch.outer(f(2), f(2))
torch.dot(f(2), f(2))  |  torch.triu(f(2, 2), diagonal=1)  |  torch.meshgrid([f(1), f(2)])
torch.quantile(f(3), T([.5]))  |  torch.std(f(2, 2), dim=(0, 1), keepdim=True)
torch.unique(T([[1, 2], [1, 2]]), dim=0)  |  torch.index_select(f(2, 2), dim=1, index=T([0]))
torch.cat([f(1), T([1])])  |  torch.addmm(f(1), f(1, 1), f(1, 1))
torch.sort(f(2), dim=0, descending=True)[1]  |  f(2).topk(k=1, dim=0, largest=False, sorted=True)
torch.isclose(f(1), f(1))  |  torch.floor_divide(T(3), 2)  |  torch.pow(2, f(2))  |  torch.mul(2, f(2))
torch.logical_not(f(2))  |  torch.all(f(2) >= 0)  |  torch.atleast_3d(f(2))  |  f(2).sigmoid_()
f(2).div(2, rounding_mode='trunc')  |  f(2).add(2, f(2))  |  f(2).new_empty((0, 4))  |  f(2).any(dim=0)
f(2).sum(axis=0, keepdims=True)  |  f(2).shape == (2,)  |  f(2).size() == torch.Size([2])
list(f(2, 3).size())[::-1]  |  f(2, 3).shape[-2:] + (1,)  |  (1,) + f(2).shape  |  torch.Size([2]) * 2
np.prod(f(2, 3).size())  |  torch.prod(T(f(2, 3).shape))

F.pad(f(1, 1), (np.int64(1), T(0)))  |  F.interpolate(f(1, 1, 2, 2), size=[np.int64(1), T(1)])
F.avg_pool2d(f(1, 70, 2, 2), f(1, 70, 2, 2).size(3))
F.max_pool2d(input=f(70, 2, 2), kernel_size=2, stride=None)
F.adaptive_avg_pool2d(z(1, 70, 2, 2), output_size=[1, 1])  |  F.dropout(z(70), p=.5, training=False)
F.leaky_relu_(z(70), .1)  |  F.linear(z(2, 3), z(70, 3))
F.conv2d(z(1, 1, 9, 9), z(1, 1, 1, 1), padding='same')
F.conv_transpose2d(z(1, 1, 9, 9), z(1, 1, 2, 2), stride=2)  |  F.group_norm(z(2, 70), 2)
F.layer_norm(z(2, 70), (70,))  |  F.softmin(z(70), 0)
nn.Conv2d(np.int64(1), 70, np.int64(1))(z(1, 1, 1, 1))
nn.CrossEntropyLoss()(input=z(1, 2), target=T([1])).shape  |  nn.MaxPool2d([2, 2], [2, 2])(z(70, 2, 2))
"""

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
