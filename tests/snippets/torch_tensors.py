"""Tensors: creation, conversion, views, indexing, arithmetic and reductions."""

import copy
import os
import runpy

import numpy as np
import torch

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "np": np,
    "torch": torch,
    "copy": copy,
    "n": np.zeros,
    "T": torch.tensor,
    "z": torch.zeros,
    "r": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape),
    "f": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape).float(),
    "L": lambda *shape: torch.zeros(*shape, dtype=torch.long),
    "U": lambda *shape: torch.zeros(*shape, dtype=torch.uint8),
    "B": lambda *shape: torch.zeros(*shape, dtype=torch.bool),
    "W": lambda *shape: torch.zeros(*shape, dtype=torch.uint16),
    "nan": float("nan"),
}
_DTYPES = ["bool", "uint8", "int8", "int32", "int64", "float16", "bfloat16", "float32", "float64"]

_PROGRAMS = r"""
T(1)  |  T([1, 2.5])  |  T([[True]])  |  T([])  |  T([[], []])  |  T('a')  |  T(['a'])  |  T(None)
T([None])  |  T([[1], [1, 2]])  |  T([1, [1]])  |  T([[1], 1])  |  T({})  |  T([1, 'a'])  |  T(range(2))
T((1, 2), dtype=float)  |  T(1.7, dtype=torch.long)

T([z(2), z(2)])  |  T([z(1), z(1)])  |  T([n(2), n(2)])  |  T([n(2), n(3)])  |  T(n(3)[::-1])
T(np.array(['a']))  |  T(np.array([None]))  |  T(300, dtype=torch.uint8)  |  T(nan, dtype=torch.long)
T('1', dtype=torch.long)  |  T(None, dtype=torch.long)  |  T(None, dtype=torch.float)  |  T(np.float64(1))
T([np.int32(1), 2])  |  T([L(2), L(2)])

torch.as_tensor(n(3)[::-1])  |  torch.as_tensor([1], dtype=torch.float32)  |  torch.from_numpy(n(3, '>u2'))
torch.from_numpy(z(2))  |  torch.from_numpy(np.float32(1))  |  torch.from_numpy([1])
torch.zeros(2, dtype=np.float32)  |  n(2).astype(torch.float)

torch.from_numpy(n((2, 1))[:, ::-1])  |  torch.from_numpy(np.fliplr(n((2, 2))))
torch.from_numpy(np.fliplr(n((2, 2))).copy())  |  torch.from_numpy(n((2, 2, 3))[..., ::-1].transpose(2, 0, 1))
torch.from_numpy(n((2, 2, 3))[..., ::-1].astype('f4'))  |  torch.from_numpy(n((2, 3))[::-1] / 2)
torch.from_numpy(np.rot90(n((2, 3))))  |  torch.from_numpy(np.ascontiguousarray(n(3)[::-1]))
torch.from_numpy(n(3)[::-1][::-1])  |  torch.from_numpy(np.array(n(3)[::-1]))
torch.from_numpy(n((2, 3))[::-1][None])  |  torch.from_numpy(n((2, 3))[::-1][0])

torch.Tensor([1, 2])  |  torch.Tensor(2, 3).shape  |  torch.Tensor()  |  torch.Tensor(1.5)
torch.Tensor(n(2))  |  torch.LongTensor([1.5])  |  torch.LongTensor(z(2))  |  torch.Tensor(['a'])
torch.FloatTensor(z(2, 3).shape).shape  |  isinstance(L(1), torch.LongTensor)  |  L(1).type()
z(1).type(torch.LongTensor)  |  z(1).type('torch.ByteTensor')  |  z(1).type(torch.int32)
z(1).type_as(L(1))

z(-1)  |  z(1.5)  |  torch.ones(-1, 2)  |  torch.ones((2, 1))  |  torch.full((2,), 3)
torch.full((2,), 1., dtype=torch.half)  |  torch.zeros_like(r(2))  |  torch.full_like(f(2), 3)
torch.ones_like(n(2))  |  torch.arange(1, 2, .5)  |  torch.linspace(0, 1, steps=3)  |  torch.eye(2)
torch.meshgrid(r(2), r(3), indexing='ij')  |  r(2).new_zeros(3)  |  f(2).new_full((2,), 2)
r(2).new_tensor([1.5])  |  torch.tril(torch.ones(2, 2))

torch.rand(20, 5)  |  torch.randn((20, 5), device='cpu')  |  torch.randint(5, (100,))
torch.randint(3, 3, (1,))  |  torch.randint(low=1, high=2, size=(1,))  |  torch.randn_like(z(100))
z(100).normal_(0, 1)  |  torch.normal(0, 1, (100,))  |  torch.manual_seed(3); torch.randperm(6)

z(2).to('cpu', torch.int32)  |  z(2).to(dtype=torch.double, device='cpu')  |  z(2).to(L(1))  |  z(2).to(int)
T([-1.5, 300]).long().byte()  |  f(2).numpy()  |  np.array(r(2))  |  np.asarray([T(1), T(2)])
np.mean([T(1.), T(2.)])  |  z(1).bfloat16().numpy()  |  z(2).astype  |  z(2).dtype == torch.float
str(z(2, 3).shape)  |  z(2, 3).shape[1:].numel()  |  z(2).shape[1]  |  z(2).size(1)  |  z(()).size(0)
z(2, 3).size(dim=-1)

z(2, 3).permute(2, 0, 1)  |  z(2, 3).permute(0, 0)  |  z(2, 3).permute(0, 2)  |  r(2, 3, 2).permute(2, 0, 1)
torch.permute(n((2, 2)), (1, 0))  |  r(2, 3).transpose(0, 1)  |  r(2, 3).transpose(0, 2)  |  r(2, 3).t()
z(2, 3, 4).t()  |  r(2, 3).T  |  r(2, 3, 1).movedim(-1, 0)  |  z(2).squeeze(2)  |  z(2).unsqueeze(3)
z(()).squeeze(1)  |  z(1, 2, 1).squeeze(1)  |  z(1, 1).squeeze()  |  a = z(2); a.unsqueeze_(0); a

z(2, 3).view(4)  |  z(2, 3).view(4, -1)  |  z(2, 3).view(-1, -1)  |  z(0).view(0, -1)  |  z(0).view(-1, 4)
z(2, 3).t().view(6)  |  z(2, 3).t().contiguous().view(6)  |  r(2, 3).t().reshape(6)  |  z(2).view(-2)
(z(2, 3, 4).permute(2, 0, 1) / 2).view(-1)  |  z(2, 3, 4).permute(2, 0, 1).view(4, -1)
z(4, 4)[:, :2].view(-1)  |  z(4, 4)[:2].view(-1)  |  z(4, 4)[:, ::2].view(-1)
z(2, 3).t().clone().is_contiguous()  |  z(1, 3).expand(2, 3).view(-1)

z(2, 3).flatten(1, 0)  |  r(2, 2, 2).flatten(1)  |  z(()).flatten()  |  z(2).flatten(1)
r(6).unflatten(0, (2, -1))  |  r(6).unflatten(0, (4, 2))  |  z(2, 3).expand(3, 3)  |  z(2, 3).expand(3)
r(1, 2).expand(3, -1)  |  r(2).expand_as(z(2, 2))  |  z(2, 3).repeat(3)  |  r(1, 2).repeat(3, 1, 2)
r(2).repeat_interleave(2)  |  r(2, 2).flip(-1)  |  torch.flip(r(2, 2), dims=[0, 1])
torch.rot90(r(2, 3), 1, [0, 1])  |  torch.roll(r(2, 3), (1, 1), (0, 1))  |  r(6).view_as(z(2, 3))

z(2, 3)[:, :, :3]  |  z(2)[2]  |  z(2, 3)[:, -4]  |  z(2)[::-1]  |  z(())[0]  |  z(())[:]  |  z(2)[1.5]
z(2)['a']  |  z(2)[z(2)]  |  z(2, 3)[B(3)]  |  z(2, 3)[:, B(2)]  |  z(2)[T([5])]  |  z(2, 3)[:, [5]]
z(2, 3)[[0, 1], [0, 1, 2]]  |  z(2)[B(2, 3)]  |  z(2)[T(5)]  |  z(2)[U(2)]  |  z(2, 3)[0, B(2)]
z(2, 3)[None, 0, 5]  |  T([])[:, 0]

r(4)[1]  |  r(2, 3)[:, 1::2]  |  r(2, 3, 4)[0, :, [1, 2]]  |  r(3, 1, 2)[[2, 1, 0], :, :]
r(2, 3)[r(2, 3) > 3]  |  r(2, 3)[torch.arange(2), T([2, 0])]  |  r(3)[np.array([1])]  |  r(3)[np.int64(1)]
r(3)[:T(2)]  |  r(3)[[T(0), T(2)]]  |  np.arange(3)[T([1, 2])]  |  ['a', 'b'][T(1)]  |  [1][z(())]
r(2, 3).narrow(1, 1, 2)  |  r(2, 3).select(1, 1)  |  r(2, 3).index_select(1, T([2]))
r(3).masked_select(r(3) > 0)

a = z(2); a[:] = z(3); a  |  a = z(2); a[0] = z(3); a  |  a = z(2); a[[0, 1]] = z(3); a
a = U(2); a[0] = 300; a  |  a = U(2); a[0] = -1; a  |  a = z(2); a[:] = n(2); a
a = z(2); a[[0, 1]] = L(2); a  |  a = z(2); a[:] = [1, 2]; a  |  a = z(2); a[:] = z(2, 2); a
a = z(3); a[T(1)] = 1; a  |  a = z(3); a[[0, 2]] = 1; a  |  a = r(4); a[a == 3] = 0; a

a = f(2, 4); a[:, 2:] += a[:, :2]; a  |  a = f(2, 4); a[:, 0::2].clamp_(min=1, max=4); a
a = z(2, 2); a[0, :1].copy_(T([3])); a  |  a = z(2, 2); [row.add_(1) for row in a]; a
a = z(2); a.data.fill_(2); a  |  a = f(2); b = a.clone(); b.zero_(); a
a = f(2); b = copy.deepcopy(a); b += 1; a

z(2) + z(3)  |  z(1, 4, 4).sub_(z(3, 1, 1))  |  L(2).div_(2)  |  a = U(2); a /= 255; a  |  B(2) - B(2)
1 - B(2)  |  -B(2)  |  ~z(2)  |  ~B(2)  |  z(2) & z(2)  |  z(2) + n(2)  |  n(2) + z(2)  |  n(2) * z(2)
n(2) - z(2)  |  np.float32(2) * f(2)  |  f(2) * np.float64(2)  |  z(2) * None  |  z(2) == None  |  L(2) // 0
z(2) + [1, 2]  |  a = z(2); a -= n(2); a  |  sum([f(2), f(2)])

W(2) + 1  |  W(2) > 1  |  W(2) == 0  |  W(2) / 2  |  W(2) * 2  |  W(2).max()  |  W(2).float()  |  U(2) + 300
U(2) == 256  |  torch.div(r(4), 2, rounding_mode='floor')  |  torch.add(r(2), 1, alpha=2)  |  2 ** f(3)
torch.max(r(3), T(1))  |  torch.minimum(f(3), f(1))  |  r(3).eq(1).sum()  |  torch.equal(r(2), r(2))
torch.allclose(f(2), z(2))  |  torch.lerp(f(2), z(2), .5)

f(4).clamp(1, 2)  |  r(4).clamp(max=1.5)  |  r(3).sqrt()  |  torch.sigmoid(f(2))  |  torch.sqrt(2)
T([.5, 1.5]).round()  |  torch.isnan(T([nan]))  |  torch.where(r(3) > 0, 1., 0.)
torch.where(r(3) > 0, r(3), 9)  |  torch.where(z(2), z(2), z(2))  |  torch.where(r(2, 2) > 1)
r(2, 2).nonzero()  |  torch.nonzero(r(3), as_tuple=True)  |  f(3).masked_fill(r(3) > 1, -1)
z(2).masked_fill(z(2), 1)

bool(z(2))  |  bool(z(0))  |  z(2).item()  |  f(2)[1].item()  |  int(z(2))  |  float(T([2]))  |  len(z(()))
list(z(()))  |  f'{z(2):.2f}'  |  f'{T(.25):.1f} {T(3)}'  |  round(T(1.5))  |  r(2, 2).tolist()  |  2 in r(3)
z(2, requires_grad=True).backward()  |  max(T(1), T(2))  |  str(r(2))

r(2, 3).sum(1, keepdim=True)  |  z(2).sum(1)  |  z(2, 2).sum((0, 0))  |  L(2).mean()
f(2, 3).mean(dim=[0, 1])  |  f(2, 3).mean(axis=0)  |  L(2).std()  |  f(2, 3).std(1)  |  f(4).var(False)
f(2, 3).var(0, unbiased=False)  |  z(0).max()  |  z(0).argmax()  |  z(0, 2).max(0)  |  r(2, 3).max(1)
r(2, 3).min(dim=0, keepdim=True).values  |  r(2, 3).amax((0, 1))  |  r(2, 3).argmax(1)  |  B(2).argmax()
z(2).max(1)  |  U(2).any()  |  (r(2, 2) > 0).all(1)

f(4).median()  |  f(5).quantile(.3)  |  f(2, 2).norm()  |  f(2, 2).norm(1, dim=1, keepdim=True)
L(2).norm()  |  r(2, 2).cumsum(1)  |  f(2, 2).softmax(1)  |  torch.log_softmax(f(2), dim=0)
L(2).softmax(0)  |  f(2, 2).logsumexp(1)  |  f(3).topk(5)  |  f(2, 3).topk(2, 1, True, True)
T([2, 0, 1]).sort(descending=True)  |  T([2, 0, 1]).argsort()

T([2, 0, 2]).unique()  |  torch.unique(T([2, 0, 2]), return_counts=True)
torch.unique(T([2, 0, 2]), sorted=True, return_inverse=True)  |  torch.unique(z(300, 300))
torch.bincount(T([0, 2]))  |  torch.bincount(T([-1]))  |  torch.isin(r(3), T([1]))
torch.bucketize(f(3), T([.5, 1.]))

torch.stack([])  |  torch.stack([z(2), None])  |  torch.stack([n(2), n(2)])  |  torch.stack([1, 2])
torch.stack(z(2))  |  torch.stack([z(2), z(2)], 2)  |  torch.stack([z(2), z(3)])
torch.stack([f(2), r(2)], dim=1)  |  torch.stack([U(2), W(2)])  |  torch.stack([[z(1)]])
torch.vstack([r(2), r(2)])

torch.cat([])  |  torch.cat([z(2, 3), z(2, 4)])  |  torch.cat([z(2, 3), z(2)])  |  torch.cat([z(()), z(2)])
torch.cat([z(0), r(2, 3)])  |  torch.cat([z(2), z(2)], 1)  |  torch.cat([z(2), n(2)])
torch.cat((r(2, 1), r(2, 2)), dim=-1)  |  torch.cat(z(2))  |  r(2, 2).unbind(1)  |  r(5).split(2)
r(5).split([1, 4])  |  r(5).split([1, 1])  |  r(5).chunk(3)  |  torch.chunk(r(2, 4), 2, dim=1)
r(5).tensor_split(2)

r(2, 3).gather(1, T([[2], [0]]))  |  z(2, 3).gather(1, L(2, 1) + 3)  |  z(2, 3).gather(1, L(2))
z(2, 3).gather(1, z(2, 1))  |  z(2, 3).gather(1, L(3, 1))  |  z(2, 3).scatter_(1, T([[2], [0]]), 1)
z(2, 3).scatter(1, T([[2], [0]]), f(2, 2))  |  z(2, 3).scatter(1, L(2, 1) + 3, 1)
z(2, 3).scatter(1, z(2, 1), 1)  |  z(2, 3).scatter(1, L(2), 1)  |  z(2, 3).scatter(1, L(3, 1), 1)

f(2, 3) @ f(3, 2)  |  z(2, 3) @ z(2, 3)  |  z(2) @ z(3)  |  z(2, 3) @ z(2)  |  z(2, 2, 3) @ z(2, 2, 3)
z(2, 2) @ L(2, 2)  |  z(2, 2, 3) @ z(2, 3)  |  f(2, 1, 2, 3) @ f(2, 3, 1)  |  torch.bmm(z(2, 2), z(2, 2))
torch.mm(z(2), z(2))  |  torch.einsum('bij,bjk->bik', f(2, 1, 2), f(2, 2, 2))
torch.einsum('nc,nc->n', [f(2, 2), f(2, 2)])
"""
_EACH_DTYPE = [
    *(f"z(1, dtype=torch.{left}) * z(1, dtype=torch.{right})" for left in _DTYPES for right in _DTYPES),
    *(
        f"a = torch.ones(2, dtype=torch.{dtype}); {use}"
        for dtype in _DTYPES
        for use in ("a * 2", "a * 2.5", "a / 2", "a.sum()", "a * T(2.).double()", "a * T(2)", "a.mul_(.5)")
    ),
]

SNIPPETS = _snippets("\n".join([_PROGRAMS, *_EACH_DTYPE]), _NAMES)
