"""A valid call of each of NumPy's functions. See `_catalogue.py`."""

import os
import runpy

import numpy as np

_catalogue = runpy.run_path(os.path.join(os.path.dirname(__file__), "_catalogue.py"))["catalogue"]

_CALLS = """
np.<abs absolute fabs acos arccos arcsin arctan asin atan cbrt ceil cos cosh deg2rad degrees exp exp2 expm1
 fix floor isfinite isinf isnan log log10 log1p log2 logical_not negative positive rad2deg radians real
 reciprocal rint sign sin sinh sqrt square tan tanh trunc nan_to_num round around>(n(2, 3))
np.<add subtract multiply divide true_divide floor_divide remainder mod fmod divmod pow power maximum minimum
 fmax fmin arctan2 atan2 hypot equal not_equal less less_equal greater greater_equal logical_and logical_or
 logical_xor isclose allclose array_equal inner outer append broadcast_arrays>(n(2, 3), n(2, 3))
np.<bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift left_shift right_shift isin
 setdiff1d intersect1d union1d>(I(2, 3), I(3))
np.<invert bitwise_not nonzero flatnonzero argwhere unique>(I(2, 3))  |  np.bincount(I(5))
np.<sum nansum prod mean nanmean average std nanstd var max amax nanmax min amin nanmin argmax argmin any all
 ptp median count_nonzero cumsum cumprod diff sort argsort flip unstack size>(n(2, 3), axis=1)
np.percentile(n(2, 3), 50, axis=1)  |  np.quantile(n(2, 3), 0.5, axis=1)  |  np.average(n(2, 3), 1, n(3))
np.linalg.norm(n(2, 3), axis=1)  |  np.linalg.inv(n(2, 2))  |  np.<partition argpartition>(n(3), 1)
np.clip(n(2, 3), 0.2, 0.6)  |  np.where(M(2, 3), n(2, 3), n(2, 3))  |  np.select([M(3)], [n(3)], 0)
np.clip(n(2, 3), min=0.2, max=0.6)  |  np.diagonal(n(2, 3))  |  np.<matmul dot>(n(2, 3), n(3, 4))
np.einsum('ij,jk->ik', n(2, 3), n(3, 4))  |  np.tensordot(n(2, 3), n(3, 4), 1)
np.gradient(n(2, 3), axis=1)
np.nanpercentile(n(2, 3), 50, axis=1)  |  np.nanquantile(n(2, 3), 0.5, axis=1)  |  np.nanmedian(n(2, 3), 1)
np.<array asarray asanyarray ascontiguousarray asfortranarray copy require atleast_1d atleast_2d atleast_3d
 fliplr flipud rot90 ravel squeeze tril triu diag trace shape ndim isscalar iterable zeros_like
 ones_like>(n(2, 3))
np.empty_like(n(9, 8))  |  np.full_like(n(2, 3), 2)  |  np.astype(n(2, 3), np.float32)
np.<zeros ones>((2, 3))  |  np.empty((9, 8))  |  np.full((2, 3), 1.5)  |  np.<eye identity triu_indices>(3)
np.arange(1, 7, 2)  |  np.<linspace logspace>(0, 1, 5)  |  np.<meshgrid ix_>(I(2), I(3))
np.indices((2, 3))  |  list(np.ndindex(2, 3))  |  np.fromfunction(np.add, (2, 3))  |  np.mgrid[0:2, 0:3]
np.ogrid[0:2, 0:3]  |  np.<r_ c_>[n(2), n(2)]  |  np.fromiter(range(3), int)
np.frombuffer(bytes(80), 'u1')
np.fromstring('1 2', int, sep=' ')  |  np.<loadtxt genfromtxt>(['1,2', '3,4'], delimiter=',')
n(2, 3).reshape(-1, 2)  |  n(2, 3).transpose(1, 0)  |  np.permute_dims(n(2, 3), (1, 0))
np.<swapaxes moveaxis rollaxis>(n(2, 3), 1, 0)  |  np.expand_dims(n(2, 3), 1)
np.<broadcast_to resize>(n(3), (2, 3))  |  np.<concatenate concat stack>([n(2, 3), n(2, 3)], axis=0)
np.<vstack hstack dstack row_stack column_stack>([n(2, 3), n(2, 3)])
np.<split array_split vsplit hsplit dsplit>(n(2, 2, 2), 2)
np.<repeat roll take delete>(n(2, 3), 1, axis=1)
np.roll(n(2, 3), (1, 1), (0, 1))  |  np.tile(n(2, 3), 2)  |  np.insert(n(2, 3), 1, 5, axis=1)
np.pad(n(2, 3), 1)  |  np.pad(n(2, 3), ((0, 1), (1, 0)), 'edge')  |  np.take_along_axis(n(2, 3), I(2, 2), 1)
np.unravel_index(I(3), (2, 3))  |  np.ravel_multi_index((I(3), I(3)), (2, 3))
np.<searchsorted digitize>(n(3), n(3))  |  np.histogram(n(2, 3), 4, (0, 1))  |  np.interp(n(2), n(3), n(3))
np.apply_along_axis(np.sum, 1, n(2, 3))  |  np.vectorize(abs)(I(2, 3))  |  np.copyto(n(2, 3), n(3))
np.putmask(n(2, 3), M(2, 3), 1)  |  np.fill_diagonal(n(3, 3), 1)  |  str(np.result_type(n(2), I(2)))
np.issubdtype(np.uint8, np.integer)  |  np.iinfo('uint8').max  |  float(np.finfo('float32').eps)
np.maximum.<reduce accumulate>(n(2, 3))
np.<uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 float32 float64 bool>(1)
n(2, 3).<flatten copy tolist sort>()  |  n(2, 3).fill(1)  |  n(2, 3).item(1)  |  n(2, 3).astype('f4')
np.random.<rand randn>(9, 8)  |  np.random.<random random_sample ranf sample standard_normal>(size=70)
np.random.uniform(low=0.0, high=1.0, size=70)  |  np.random.<normal laplace>(loc=0.0, scale=1.0, size=70)
np.random.<randint random_integers>(low=0, high=5, size=70)  |  np.random.randint(low=5, high=None, size=70)
np.random.beta(a=1.0, b=1.0, size=70)  |  np.random.binomial(n=3, p=0.5, size=70)
np.random.poisson(lam=1.0, size=70)  |  np.random.exponential(scale=1.0, size=70)
np.random.gamma(shape=2.0, scale=1.0, size=70)  |  np.random.dirichlet(alpha=(1.0, 1.0), size=70)
np.random.choice(a=90, size=70, replace=True)  |  np.random.permutation(70)  |  np.random.shuffle(n(3))
np.random.seed(seed=1)  |  rng().integers(low=0, high=5, size=70)
rng().integers(low=5, high=None, size=70)
rng().<random standard_normal uniform normal>(size=70)  |  rng().choice(90, 70)
"""

SNIPPETS = _catalogue(_CALLS, {"rng": np.random.default_rng})
