"""Less common functions of NumPy and torch that published training code still uses."""

import copy
import os
import pickle
import runpy

import numpy as np
import torch

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "np": np,
    "torch": torch,
    "copy": copy,
    "pickle": pickle,
    "A": np.array,
    "T": torch.tensor,
    "z": torch.zeros,
    "r": lambda *shape: np.arange(int(np.prod(shape))).reshape(shape),
    "f": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape).float(),
}

_PROGRAMS = r"""
a = r(2, 2); b = a.reshape(-1); b[0] = 9; a  |  a = r(2, 2); a.ravel()[1] = 9; a
a = r(2, 2); a.flat[1] = 9; a  |  a = r(2, 2); a.flatten()[1] = 9; a  |  a = f(2, 2); a.view(-1)[0] = 9; a
a = f(2); a.unsqueeze(0).mul_(2); a  |  a = f(4); a.narrow(0, 1, 2).fill_(7); a

a = r(2, 2); b = a[0]; a += 5; b  |  a = r(2, 2); x = a[:, 0]; a[:, 0] = a[:, 1]; a[:, 1] = x; a
a = r(2, 2); b = a[0]; a[0, 1] = 7; b[0] = 8; a  |  a = f(2, 2); b = a[:, 0]; a.mul_(2); b

pickle.loads(pickle.dumps(r(2)))  |  pickle.loads(pickle.dumps(f(2)))
pickle.loads(pickle.dumps(np.int64(2)))  |  copy.deepcopy({'a': r(2), 'b': np.float64(1)})
copy.deepcopy(torch.device('cpu')).type  |  pickle.loads(pickle.dumps(torch.float32)) is torch.float32

np.interp(1.5, [1, 2], [10, 20])  |  np.interp(r(4), [1, 2], [10, 20])  |  np.histogram(r(6), bins=3)
np.histogram(r(6), bins=2, range=(0, 4))[0]  |  np.histogram(r(6), [0, 1, 9])[0]
np.take_along_axis(r(2, 3), A([[2], [0]]), 1)  |  np.apply_along_axis(sum, 1, r(2, 3))  |  np.trace(r(2, 2))
a = r(2, 2); np.fill_diagonal(a, 9); a  |  np.count_nonzero(r(2, 2), axis=0)
np.argpartition(A([3, 1, 2]), 1).shape  |  np.ravel_multi_index((1, 2), (2, 3))

np.maximum.accumulate(A([1, 3, 2]))  |  np.logical_or.reduce([r(2) > 0, r(2) > 1])
np.maximum.reduce([r(2), 1 - r(2)])  |  a = r(3); np.add.at(a, [0, 0], 1); a  |  np.logspace(0, 2, 3)
np.reciprocal(A([2.]))  |  np.cbrt(8)  |  np.sinh(0)  |  np.divmod(r(3), 2)  |  np.logical_not(r(2))
np.inner(r(2), r(2))  |  np.divide(r(2), r(2), out=np.zeros(2), where=r(2) != 0)

np.asfortranarray(r(2, 2)).shape  |  np.require(r(2)[::-1], np.float32, 'C')  |  np.asarray(r(2), order='F')
r(2, 3).reshape(3, 2, order='F')  |  r(2, 3).flatten('F')  |  r(2, 3).flatten(order='C')
r(6).reshape((2, 3), order='C')  |  r(2).astype(np.uint8, copy=False)  |  np.array(r(2), copy=True)
r(2, 2).strides  |  r(2).real  |  np.result_type(np.uint8, np.float32) == np.float32

np.atleast_1d(3)  |  np.squeeze(A([[1]]))  |  np.dsplit(r(1, 2, 3), 3)  |  np.flip(r(2, 2), axis=-1)
np.sum([[1, 2], [3, 4]], axis=0)  |  np.max([1.5, 2])  |  np.mean([T(1.).item(), 2])
np.round(2.5).astype(int)  |  np.round([1.26], decimals=1)  |  np.around(np.float32(1.5))
int(np.floor(.2 * 11))  |  np.ceil(r(2) / 2).astype(int)  |  np.array_split(list('abc'), 2)[1].tolist()
np.array({1, 2}).shape  |  np.array({'a': 1}.values()).shape  |  np.array(list({'a': 1}.values()))
np.stack(r(2, 2), 1)  |  np.zeros(np.array([2, 1]))  |  np.ones(r(2, 1).shape + (2,))
np.full((2,), np.nan)  |  np.array([1, None]).tolist()

np.random.rand(3, 70).shape  |  np.random.poisson(np.ones((9, 9)) * 3)  |  np.random.exponential(1, (9, 9))
np.random.dirichlet([1, 1]).shape  |  np.random.gamma(2, 1, 70)  |  np.random.laplace(0, 1, (9, 9))
np.random.default_rng(0).normal(size=(9, 9))  |  np.random.default_rng().permutation(70)
np.random.set_state(np.random.get_state())  |  np.random.random_integers(1, 1)

f(2, 4).unfold(1, 2, 2)  |  f(3, 9, 9).unfold(1, 4, 4).unfold(2, 4, 4)  |  z(3).unfold(0, 4, 4)
f(2, 2).diagonal()  |  f(2, 2).trace()  |  torch.diag_embed(f(1, 2))  |  z(2, 2).fill_diagonal_(1)
torch.take_along_dim(f(2, 2), T([[1], [0]]), 1)  |  f(3).index_fill(0, T([1]), 9)
z(3).index_add_(0, T([0, 2]), f(2)).shape  |  z(3).scatter_add_(0, T([0, 0]), f(2)).shape
z(3).index_copy_(0, T([2]), f(1) + 1)  |  z(2).masked_scatter(T([True, False]), f(2)).shape
torch.broadcast_tensors(f(2), f(2, 1))

torch.var_mean(f(2, 3), dim=1, unbiased=False)  |  torch.std_mean(f(2, 3))  |  f(2, 3).median(1)
f(2, 3).kthvalue(2)  |  torch.aminmax(f(3))  |  torch.linalg.norm(f(2, 2), dim=1)
torch.linalg.vector_norm(f(2, 2), ord=1)  |  torch.histc(f(4), 2, 0, 3)  |  torch.mv(f(2, 2), f(2))
torch.baddbmm(z(1), f(1, 2, 2), f(1, 2, 2))  |  torch.inverse(torch.eye(2)).shape  |  torch.erf(z(70))
torch.logit(z(70))  |  f(2).addcdiv(f(2), f(2) + 1, value=2)  |  a = f(2); a.addcmul_(a, a); a
torch.cumsum(f(3), 0).flip(0)  |  torch.logspace(0, 1, 2)  |  f(2).rsqrt().isinf()
torch.true_divide(T(1), 2)

torch.numel(z(2, 3))  |  torch.is_tensor(r(2))  |  torch.typename(z(1))  |  z(2).layout == torch.strided
z(2).nbytes  |  z(2).to(memory_format=torch.contiguous_format)
z(1, 3, 9, 9).contiguous(memory_format=torch.channels_last).shape  |  z(2).to(z(1).device, non_blocking=True)
z(2).float().cpu().detach().numpy().tolist()  |  z(2).new_ones((1, 2), dtype=torch.bool)  |  z(2).new(T([1.]))
z(2).resize_as_(z(3)).shape  |  torch.Size([2]) + (1,)  |  torch.zeros(size=(1, 2))
torch.zeros(torch.Size([2]), out=None)  |  torch.zeros(T(2), np.int64(1))  |  torch.as_tensor(z(2, 3).shape)
torch.scalar_tensor(1)  |  torch.IntTensor([[1, 2]])  |  torch.ByteTensor(r(2).astype('u1'))
torch.LongTensor(r(2))  |  torch.FloatTensor(r(2))  |  torch.FloatTensor([r(2), r(2)])
torch.BoolTensor([1])

torch.tensor([T(1), T(2)])  |  torch.tensor(f(2)).long()  |  torch.stack(list(f(2, 2)))
torch.stack([T(1), T(2.)]).mean()  |  torch.cat([f(1, 2)] * 3, axis=0)  |  torch.cat(tensors=[f(1)], dim=0)
torch.mean(input=f(2))  |  torch.sum(f(2, 2), (0, 1), True)  |  f(2).clamp(T(1.), None)
torch.clip(f(3), max=1)  |  torch.where(f(2) > 0, f(2), 0)
f(2).mul(255).add_(.5).clamp_(0, 255).to('cpu', torch.uint8)  |  f(2, 2).view(size=(4,))
f(2, 2).reshape(shape=[-1])  |  f(2, 2).view(torch.Size([4]))  |  f(2, 1).expand(*[-1, 2])
f(2, 2).squeeze(dim=(0, 1))  |  f(2) // 2  |  f(2) % 2  |  divmod(7, int(T(2)))  |  [0] * T(2)
list(range(T(2)))  |  T(2) in [1, 2]  |  {T(1).item(): 2}  |  sorted([T(2), T(1)])
'%d %.1f' % (T(2), T(.5))  |  np.float32(T(1.))  |  np.sqrt(f(2))  |  np.transpose(f(1, 2, 3), (1, 2, 0))
np.argmax(f(2, 2), axis=1)  |  np.clip(f(3), 0, 1)  |  np.unique(f(2))  |  np.isnan(f(2))
np.maximum(f(2), .5)  |  np.squeeze(f(1, 2))  |  np.expand_dims(f(2), 0)  |  np.reshape(f(2), (2, 1))
np.mean(f(2))  |  np.sum(f(2))  |  np.max(f(2))  |  np.round(f(2))  |  np.concatenate([f(1), f(1)])
np.repeat(f(2), 2)  |  np.argsort(f(2))  |  r(2) + f(2).numpy()  |  r(2) == f(2)  |  f(2) == r(2)
r(2) / f(2)

torch.distributions.Beta(1., 1.).sample((70,))  |  torch.distributions.Normal(z(70), 1).rsample()
torch.distributions.uniform.Uniform(0, 1).sample().shape  |  torch.poisson(z(70))
torch.randint_like(z(70), 5)  |  torch.empty(70).bernoulli_(.5)  |  torch.multinomial(torch.ones(70, 3), 1)
"""

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
