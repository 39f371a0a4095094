"""NumPy: creation, indexing, arithmetic, reductions, strings, files and seeded draws."""

import io
import json
import os
import runpy

import numpy as np

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "np": np,
    "io": io,
    "json": json,
    "n": np.zeros,
    "A": np.array,
    "r": lambda *shape: np.arange(int(np.prod(shape))).reshape(shape),
    "img": lambda: np.zeros((300, 400, 3), np.uint8),
    "names": lambda: np.array(["b.png", "a.png", "c.jpg", "a.png"]),
    "table": lambda: np.array([["x", 1, 0.5], ["y", 2, 1.5]], dtype=object),
    "seeded": lambda seed=0: np.random.RandomState(seed),
    "nan": float("nan"),
}
_DTYPES = ["bool", "uint8", "int8", "uint16", "int32", "int64", "uint64", "float16", "float32", "float64"]

_PROGRAMS = r"""
A([1, 2])  |  A([1, 2.5])  |  A([True])  |  A([])  |  A([[1], [1, 2]])  |  A([n((2, 2)), n((2, 3))])
A([n((2, 2)), n((3, 3))])

A([300], 'u1')  |  A(None)  |  A([nan], int)  |  A(None, 'f4')  |  A(None, 'u1')  |  A(range(3))
A([r(2), r(2)])  |  A(3, ndmin=2)

A([np.float32(1), 2])  |  A([np.uint8(1), np.int8(1)])  |  A([1.9, -1.9], dtype=np.int32)
A(['1', '2'], dtype=float)  |  A(['a'], int)

np.asarray(img()).shape  |  np.ascontiguousarray(r(2, 3).T)  |  np.zeros((2, 3), np.uint8)
np.ones(2, dtype='float32')  |  n(-1)  |  n(1.5)  |  n((2.0, 2))

np.full((2,), 3)  |  np.full(2, 1.5, np.float32)  |  np.full((2, 3), (1, 2, 3), np.uint8)
np.zeros_like(r(2), float)  |  np.ones_like(img())  |  np.full_like(r(2), 2.5)

np.arange(3)  |  np.arange(1, 2, .25)  |  np.arange(5, 0, -2)  |  np.arange(0)  |  np.linspace(0, 1, 5)
np.linspace(0, 9, 4, dtype=int)  |  np.linspace(0, 1, 4, endpoint=False)

np.eye(3)  |  np.eye(3, dtype=np.uint8)[[0, 2]]  |  np.eye(3)[A([3])]  |  np.identity(2)
np.meshgrid(r(2), r(3))  |  np.meshgrid(r(2), r(3), indexing='ij')  |  np.tril(r(3, 3))
np.triu(r(3, 3), 1)  |  np.diag(r(2, 3))  |  np.diag(r(3))

np.dtype('x')  |  str(np.dtype('<f4'))  |  r(2).dtype == int  |  img().dtype == 'uint8'
img().dtype != np.float32  |  img().dtype.kind  |  np.iinfo(np.uint8).max  |  float(np.finfo(np.float32).eps)
np.issubdtype(img().dtype, np.integer)  |  np.issubdtype(np.float32, np.integer)

r(2, 3).transpose(2, 0, 1)  |  r(2, 3).transpose(0, 0)  |  r(2, 3).transpose(0, 2)
r(2, 3, 2).transpose((2, 0, 1))  |  np.transpose(r(2, 3))  |  r(2, 3).T  |  np.moveaxis(r(2, 3, 4), -1, 0)
np.moveaxis(r(2, 3), 2, 0)  |  np.rollaxis(r(2, 3, 4), 2)  |  np.rollaxis(r(2, 3, 4), 0, 3)
r(2, 3).swapaxes(0, 2)  |  r(2, 3).swapaxes(0, 1)

r(2, 3).squeeze(0)  |  r(1, 3, 1).squeeze()  |  r(2).squeeze(2)  |  np.expand_dims(r(2), 3)
np.expand_dims(r(2), (0, -1))  |  np.atleast_3d(r(2, 3))  |  np.atleast_2d(1)  |  np.broadcast_to(n(2), 3)
np.broadcast_to(r(2), (2, 2))

r(6).reshape(4)  |  r(6).reshape(4, -1)  |  r(6).reshape(-1, 4)  |  r(6).reshape(2, 2, -1)
r(6).reshape(-1, -1)  |  r(6).reshape((2, 2))  |  r(6).reshape(-1, 2)  |  n(0).reshape(-1, 4)
r(2, 3).T.ravel()  |  r(2, 3).flatten()

np.flip(r(2, 3), 1)  |  np.flip(r(2, 3))  |  np.fliplr(r(2))  |  np.flipud(r(2, 3))  |  np.rot90(r(2, 3))
np.rot90(r(2, 3), 3)  |  np.rot90(r(2, 3, 2), 2, (1, 2))  |  np.roll(r(5), 2)  |  np.roll(r(2, 3), 1, axis=1)

r(2, 3)[:, :, :3]  |  r(2)[2]  |  n(())[0]  |  np.float32(1)[0]  |  r(2)[1.5]  |  r(2)['a']  |  r(2)[n(2)]
r(2, 3)[n(3, bool)]  |  r(2)[[5]]  |  r(2, 3)[[0, 1], [0, 1, 2]]  |  r(2)[..., ...]  |  r(2)[[]]
r(4)[1.0:]  |  r(4)[::0]

r(5)[-1]  |  r(5)[::-1]  |  r(5)[3:0:-2]  |  r(5)[-9:9]  |  r(5)[4:2]  |  r(2, 3)[1]  |  r(2, 3)[1, 2]
r(2, 3)[..., None]  |  r(2, 3)[np.newaxis]  |  r(2, 2, 3)[..., ::-1]  |  r(2, 2, 3)[:, :, [2, 1, 0]]
r(2, 3, 4)[0, :, [1, 2]]  |  r(2, 3, 4)[[0, 1], :, [1, 2]]

r(2, 3)[r(2, 3) > 2]  |  r(2, 3)[[True, False]]  |  r(2, 3)[::-1, A([True, False, True])]
r(2, 3)[:, ::-1][r(2, 3) > 2]  |  r(3, 2)[r(2, 2) % 3]  |  r(4)[np.int64(1):np.int64(3)]
r(3, 3)[np.ix_([0, 2], [1, 2])]  |  img()[10:-10, :500, 0]  |  r(3)[True]  |  [5, 6][np.int64(1)]
[1][n(2)]

a = r(4); a[a > 1] = 9; a  |  a = r(2, 3); a[:, 2] += a[:, 0]; a  |  a = r(2, 3); a[0][1] = 7; a
a = r(2, 3); b = a[1]; b *= 2; a  |  a = r(2, 3); a[:, [0, 2]] = a[:, [2, 0]]; a
a = r(2, 3); a[...] = [1, 2, 3]; a  |  a = r(3); a[1] = 2.7; a  |  a = r(3); a.fill(4); a

a = n(2); a[:] = n(3); a  |  a = n(2); a[0] = n(3); a  |  a = n(2); a[[0, 1]] = n(3); a
a = n(2); a[a == 0] = n(3); a  |  a = n(2, 'u1'); a[0] = 300; a  |  a = n(2); a[0] = 'a'; a
a = img(); a[:10, :10] = n((10, 10, 4)); a  |  a = img(); a[a[..., 0] == 0] = (255, 0, 0); a

a = n(1000, int); a[3] = 2.5; a[-1] = 4; a[3] += 1; (a[3], a.sum(), len(a))
a = n((500, 3)); a[2, 1] = 1; b = a.copy(); a[3, 1] = 1; (a.sum(), b.sum())  |  a = img(); a[5:9] = 7; a.shape

n(2) + n((3, 3))  |  a = n(2, 'u1'); a /= 2; a  |  a = n(2, 'u1'); a -= n(2); a
a = n(2, 'u1'); a += r(2); a  |  a = n(2); a += n((2, 2)); a  |  a = n(2); a += n(3); a  |  n(2, 'u1') + 300
n(2, 'u1') - 1  |  n(2, 'u1') > 300  |  n(2, 'u1') / 300  |  n(2, 'u1') == -1

n(2, bool) - n(2, bool)  |  -n(2, bool)  |  ~n(2)  |  ~r(2)  |  ~n(2, 'u1')  |  n(2) & n(2)  |  n(2) * None
n(2) == n(3)  |  n(2) == 'a'  |  n(2) == None  |  r(2) ** -1  |  r(3) // 0  |  (r(5) - 2) % 3
(r(5) - 2) // 2  |  2 ** r(3)  |  1 - r(2)  |  r(3) << 2  |  [1, 2] * r(2)

(img() - [1, 2, 3]) / A([1, 2, 3])  |  n((4, 4)) - A([.4, .5, .6])  |  n((4, 4, 4)) - (1, 2, 3)
img() / 255.  |  img().astype(np.float32) / 255  |  A([.1], 'f4') == .1  |  np.maximum(r(3), 1)
np.minimum(r(3), nan)  |  np.power(r(3), 2)  |  np.logical_and(r(3), [1, 1, 0])  |  np.isclose(r(2), [0, 1.1])

np.clip(r(4), 1, 2)  |  r(4).clip(min=1.5)  |  np.clip(img(), 0, 255)  |  np.round(A([.5, 1.5, 2.26]), 1)
np.rint(A([.5, 1.5]))  |  np.floor(A([-.5]))  |  np.abs(-r(2))  |  np.sqrt(r(3))  |  np.sqrt(n(1, 'u1'))
np.isnan(A([nan, 1]))  |  np.nan_to_num(A([nan, 1]))  |  np.sign(r(3) - 1)  |  np.ceil(2.5)  |  np.log(2)
a = n(2); np.add(a, 1, out=a); a

np.where(r(3) > 0, 1, 0)  |  np.where(r(3) > 0, r(3), .5)  |  np.where(r(2, 2) > 1)  |  np.nonzero(r(3))
np.argwhere(r(2, 2) > 1)  |  np.flatnonzero(r(2, 2))  |  np.where(img() > 0)
np.select([r(3) == 0, r(3) == 1], [5, 6], 7)

bool(n(2))  |  bool(n(0))  |  bool(n(1))  |  n(2).item()  |  int(n(2))  |  int(n(1))  |  len(n(()))
list(n(()))  |  list(r(2, 2))  |  r(2, 2).tolist()  |  1 in r(3)  |  f'{n(2):.2f}'  |  n(2).size()
n(2).permute  |  img().convert  |  img().size  |  img().ndim  |  str(r(3))

r(2, 3).sum()  |  r(2, 3).sum(0)  |  r(2, 3).sum(axis=(0, 1), keepdims=True)  |  n(2).sum(1)
n(2).sum((0, 0))  |  r(2, 3).mean(1)  |  r(2, 3).std()  |  r(2, 3).var(0, ddof=1)  |  np.prod((2, 3))
np.mean([1.5, 2])  |  np.mean([])  |  np.nanmean([1, nan])  |  np.average([1, 2], weights=[1, 3])
img().mean(axis=(0, 1))

r(2, 3).max()  |  r(2, 3).min(1)  |  n(0).max()  |  n(0).argmax()  |  r(2, 3).argmax(1)  |  r(2, 3).argmin()
img().max()  |  (img() > 1).any()  |  (img() == 0).all()  |  np.all(r(2, 2, 2) > 1, axis=-1)
np.count_nonzero(r(3))  |  np.ptp(r(3))  |  np.median(r(4))  |  np.percentile(r(5), 30)
np.percentile(r(5), [10, 90])  |  np.quantile(r(2, 3), .5, axis=0)

np.cumsum(r(2, 2))  |  r(2, 2).cumsum(0)  |  np.cumprod([1, 2, 3])  |  np.diff([1, 4, 9])
np.linalg.norm([3, 4])  |  np.linalg.norm(r(2, 2), axis=1)  |  np.array_equal(r(2), [0, 1])
np.allclose(r(2), [0, 2])  |  np.unravel_index(5, (2, 3))

np.unique([3, 1, 3])  |  np.unique([3, 1, 3], return_counts=True)
np.unique([[3, 1], [3, 2]], return_index=True, return_inverse=True)
np.unique([[3, 1], [0, 2], [3, 1]], axis=0)  |  np.unique(img())  |  np.unique(img().reshape(-1, 3), axis=0)
np.sort([3, 1, 2])  |  np.argsort([3, 1, 2])  |  a = A([2, 1]); a.sort(); a  |  np.sort(-r(2, 2), axis=0)

np.bincount([0, 2, 2])  |  np.bincount([1], minlength=3)  |  np.bincount([-1])  |  np.bincount(n(2))
np.bincount(r(2, 2))  |  np.isin(r(4), [1, 3])  |  np.setdiff1d(r(4), [1])  |  np.intersect1d(r(4), [1, 9])
np.union1d([1], [0])  |  np.searchsorted([1, 3], [0, 3])  |  np.digitize([1, 2.5], [1, 2, 3])
np.vectorize({0: 5, 1: 7}.get)(r(2, 2) % 2)

np.stack([n(2), n(3)])  |  np.stack([])  |  np.stack([r(2), n(2)], -1)  |  np.stack((r(2, 2),) * 3, axis=-1)
np.concatenate([])  |  np.concatenate([n((2, 2)), n(2)])  |  np.concatenate([n((2, 2)), n((2, 3))])
np.concatenate([n(()), n(())])  |  np.concatenate([r(2, 1), r(2, 2)], 1)  |  np.concatenate([r(2), r(2)], 2)
np.concatenate(r(2, 2, 2))

np.vstack([r(2), r(2)])  |  np.hstack([r(2, 1), r(2, 1)])  |  np.dstack([r(2, 2)] * 3)
np.column_stack([r(2), r(2)])  |  np.append(r(2), 1.5)  |  np.append(n((0, 2)), [[1, 2]], axis=0)
np.r_[0:3, 7]  |  np.c_[r(2), r(2)]  |  np.mgrid[0:2, 0:3]  |  np.ogrid[:2, :3]  |  np.indices((2, 2))
np.insert(r(3), 1, 9)  |  np.insert(r(2, 2), 0, 9, axis=1)

np.split(r(3), 2)  |  np.split(r(4), 2)  |  np.split(r(5), [1, 3])  |  np.array_split(r(5), 3)
np.delete(r(4), [0, 2])  |  np.delete(r(2), 3)  |  np.delete(r(2, 3), 1, 1)  |  np.take(r(2), 3)
np.take(r(2, 3), [0], axis=1)  |  np.repeat(r(2), 2)  |  np.repeat(r(2, 2)[..., None], 3, 2)
np.repeat(r(2), [1, 2])  |  np.repeat(r(2), [1, 2, 3])  |  np.tile(r(2), (2, 2))  |  np.resize(r(3), (2, 2))

np.pad(r(2), 1)  |  np.pad(r(2), -1)  |  np.pad(r(2, 2, 2), ((1, 1), (1, 1)))
np.pad(r(2, 2), ((0, 1), (2, 0)), constant_values=9)  |  np.pad(r(3), 4, 'reflect')
np.pad(r(3), 4, 'symmetric')  |  np.pad(r(3), (1, 2), mode='edge')  |  np.pad(r(3), 2, 'wrap')
np.pad(img(), ((1, 1), (2, 2), (0, 0)))  |  np.pad(r(2), 1.5)

r(2, 3) @ r(3, 2)  |  r(2, 3) @ r(2, 3)  |  r(3) @ r(3)  |  r(2, 2, 3) @ r(3)  |  np.dot(r(2, 3), r(2))
np.dot(img()[..., :3], [.3, .6, .1])  |  np.outer(r(2), r(3))  |  np.einsum('ij,jk->ik', r(2, 3), r(3, 2))
np.einsum('...c,c', r(2, 2, 3), r(3))  |  np.einsum('ii', r(2, 2))

np.int64(3) + 1  |  np.int64(3) / 2  |  np.float32(1) + 1.5  |  np.uint8(200) + np.uint8(100)
np.float32([1, 2])  |  np.uint8(img() / 2)  |  np.int64(3) == 3  |  {np.int64(3): 1}[3]
f'{np.float32(.1)} {np.int64(7):03d} {np.float64(.5):.2f}'  |  str(np.float32(.1))  |  repr(np.int64(1))
round(np.float64(2.56), 1)  |  round(np.float32(2.5))  |  [0] * np.int64(2)  |  np.int64(2) * [0]

isinstance(np.mean([1]), float)  |  isinstance(np.int64(1), int)  |  isinstance(r(2)[0], np.integer)
json.dumps(np.mean([1, 2]))  |  json.dumps(np.int64(1))  |  range(np.float64(2))  |  len(np.int64(1))
np.isscalar(np.float32(1))  |  np.bool_(2)  |  np.float64('1.5')  |  int(np.float64(nan))
type(r(2)[0]).__name__

names()  |  names()[1]  |  names()[[0, 2]].tolist()  |  names()[names() == 'a.png'].tolist()  |  names()[9]
list(names()[::-1])  |  np.unique(names()).tolist()  |  np.unique(names(), return_inverse=True)[1]
np.argsort(names())  |  np.sort(names()).tolist()  |  np.isin(names(), ['a.png'])
np.where(names() != 'a.png')  |  'a.png' in names()  |  len(names())

np.concatenate([names(), ['z']]).tolist()  |  np.array_split(names(), 3)[0].tolist()
np.delete(names(), 0).tolist()  |  np.repeat(names()[:1], 2).tolist()  |  a = names(); a[0] = 'q'; a.tolist()
A([('a', 1), ('b', 2)])[1].tolist()  |  A([('a', 1), ('b', 2)])[:, 1].astype(int)  |  A([['a'], ['b', 'c']])
r(2).astype(str).tolist()  |  np.setdiff1d(names(), ['a.png']).tolist()
np.where(r(2) > 0, 'y', 'n').tolist()

table()  |  table()[1, 1]  |  table()[:, 1:].astype('float32')  |  table()[0].tolist()  |  table().T.shape
table().astype(float)  |  int(table()[:, 1].sum())  |  ('d/' + table()[:, 0]).tolist()
np.unique(A(['a', nan], object))  |  A([[1], [1, 2]], dtype=object)[1]  |  np.empty(2, object).tolist()
A([{'a': 1}])[0]  |  a = table(); a[:, 1] = 0; a.tolist()

seeded().permutation(10)  |  seeded(42).permutation(names()).tolist()
a = list('abcdef'); seeded(1).shuffle(a); a  |  a = r(4, 2); seeded(1).shuffle(a); a
a = names(); seeded(2).shuffle(a); a.tolist()  |  np.random.seed(7); np.random.permutation(8)
seeded([1, 2]).rand()  |  seeded(-1)

seeded().randint(10)  |  seeded().randint(3, 100, 5)  |  seeded().randint(2 ** 40, size=2)
seeded().randint(0, 256, (300, 400), np.uint8)  |  seeded().randint(3, 3)  |  seeded().randint(0)
seeded().rand(3)  |  seeded().randn(3)  |  seeded().uniform(1, 2)  |  seeded().normal(1, 2, (2, 2))
seeded().normal(0, 1, (64, 100))  |  seeded().random_sample()

seeded().choice(10, 4)  |  seeded().choice(10, 4, replace=False)  |  seeded().choice(['a', 'b', 'c'])
seeded().choice([5, 6, 7], 5, p=[.2, .3, .5])  |  seeded().choice(5, 3, False, [.1, .1, .1, .1, .6])
seeded().choice([])  |  seeded().choice(2, 3, False)  |  seeded().choice([[1]])  |  seeded().choice(0)
seeded().choice(2, p=[.5, .2])  |  seeded().choice(2, p=[1])

np.loadtxt(io.StringIO('0 .5 .5\n1 .2 .1\n'))  |  np.loadtxt(io.StringIO('0 .5\n'))
np.loadtxt(io.StringIO('0 .5\n'), ndmin=2)  |  np.loadtxt(io.StringIO(''))
np.loadtxt(io.StringIO('a,1\nb,2'), str, delimiter=',').tolist()  |  np.loadtxt(io.StringIO('1 2\n3'))
np.loadtxt(io.StringIO('1 2\nx 3'))  |  np.loadtxt(io.StringIO('h\n1 2\n3 4'), int, skiprows=1, usecols=1)

np.load('snippets/files/labels.npy')  |  np.load('snippets/files/arrays.npz')['columns']
np.load('snippets/files/arrays.npz')['names'].tolist()
np.unique(np.load('snippets/files/arrays.npz')['mask'])  |  np.load('snippets/files/arrays.npz')['x']
np.load('snippets/_harness.py')  |  np.frombuffer(b'123', 'u2')
"""
_EACH_DTYPE = [
    *(f"np.ones(1, '{left}') + np.ones(1, '{right}')" for left in _DTYPES for right in _DTYPES),
    *(
        f"a = np.ones(2, '{dtype}'); {use}"
        for dtype in _DTYPES
        for use in ("a * 2", "a * 2.5", "a / 2", "a.sum()", "a.mean()", "np.exp(a)", "a * np.float32(2)")
    ),
    *(f"A([-1.5, 0, 2.7, 300]).astype('int32').astype('{dtype}')" for dtype in _DTYPES if dtype != "uint64"),
]

SNIPPETS = _snippets("\n".join([_PROGRAMS, *_EACH_DTYPE]), _NAMES)
