"""A valid call of each of torch's functions and methods. See `_catalogue.py`."""

import os
import runpy

_catalogue = runpy.run_path(os.path.join(os.path.dirname(__file__), "_catalogue.py"))["catalogue"]

_CALLS = """
torch.<abs absolute acos arccos arcsin arctan asin asinh atan atanh ceil cos cosh deg2rad digamma erf erfc
 erfinv exp exp2 expm1 fix floor isfinite isinf isnan lgamma log log10 log1p log2 logical_not neg negative
 positive rad2deg real reciprocal relu rsqrt sgn sigmoid sign sin sinc sinh sqrt square tan tanh trunc clone
 detach numel is_tensor is_complex is_floating_point ravel t fliplr flipud atleast_1d atleast_2d atleast_3d
 argwhere trace diag_embed ones_like zeros_like>(f(2, 3))
torch.acosh(f(2, 3) + 1)  |  torch.bitwise_not(L(2, 3))  |  torch.logit(f(2, 3), eps=None)
torch.round(f(2, 3), decimals=1)  |  torch.round(f(2, 3))  |  torch.nan_to_num(f(2, 3), nan=0.0)
torch.<mul multiply true_divide floor_divide remainder fmod pow maximum minimum fmax fmin atan2 arctan2 hypot
 eq ne not_equal lt less le less_equal gt greater ge greater_equal logical_and logical_or logical_xor
 logaddexp xlogy equal inner>(f(2, 3), f(2, 3))
torch.<add sub subtract>(f(2, 3), f(2, 3), alpha=2)  |  torch.<add sub subtract>(f(2, 3), f(2, 3))
torch.<div divide>(f(2, 3), f(2, 3), rounding_mode=None)  |  torch.div(f(2, 3), 2, rounding_mode='floor')
torch.<bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift>(L(2, 3), L(2, 3))
torch.<isclose allclose>(f(2, 3), f(2, 3), rtol=1e-05, atol=1e-08, equal_nan=False)
torch.<clamp clip>(f(2, 3), min=0.2, max=0.6)  |  torch.clamp_min(f(2, 3), min=0.2)
torch.clamp_max(f(2, 3), max=0.6)  |  torch.lerp(f(2, 3), f(2, 3), weight=0.5)
torch.where(B(2, 3), f(2, 3), f(2, 3))  |  torch.masked_fill(f(2, 3), B(2, 3), value=1.5)
torch.masked_select(f(2, 3), B(2, 3))  |  torch.masked_scatter(f(2, 3), B(2, 3), f(2, 3))
torch.<addcmul addcdiv>(f(2, 3), f(2, 3), f(2, 3), value=2)
torch.addmm(f(2, 4), f(2, 3), f(3, 4), beta=1, alpha=2)
torch.baddbmm(f(2, 2, 4), f(2, 2, 3), f(2, 3, 4), beta=1, alpha=2)
torch.<matmul mm>(f(2, 3), f(3, 4))  |  torch.bmm(f(2, 2, 3), f(2, 3, 4))  |  torch.mv(f(2, 3), f(3))
torch.<dot outer>(f(3), f(3))  |  torch.einsum('ij,jk->ik', f(2, 3), f(3, 4))
torch.einsum('i,j->ij', f(2), f(3))  |  torch.cov(f(2, 3), correction=1)
torch.cdist(f(2, 3), f(4, 3), p=2.0)  |  torch.<inverse linalg.inv>(f(3, 3) + 0)
torch.<sum nansum mean nanmean prod amax amin argmax argmin max min median mode any all logsumexp
 aminmax>(f(2, 3), dim=1, keepdim=False)
torch.<sum mean prod argmax argmin max min median any all std var>(f(2, 3))
torch.<max min>(f(2, 3), f(2, 3))  |  torch.count_nonzero(f(2, 3), dim=1)
torch.<std var std_mean var_mean>(f(2, 3), dim=1, unbiased=True, keepdim=False)
torch.<std var>(f(2, 3), dim=1, correction=0)  |  torch.norm(f(2, 3), p=2, dim=1, keepdim=False)
torch.linalg.<norm vector_norm>(f(2, 3), ord=2, dim=1, keepdim=False)
torch.quantile(f(2, 3), q=0.5, dim=1, keepdim=False)  |  torch.kthvalue(f(2, 3), k=1, dim=1, keepdim=False)
torch.<cumsum cumprod cummax cummin softmax log_softmax unbind squeeze unsqueeze>(f(2, 3), dim=1)
torch.diff(f(2, 3), n=1, dim=1)  |  torch.<trapezoid trapz>(f(2, 3), f(2, 3), dim=1)
torch.renorm(f(2, 3), p=2, dim=0, maxnorm=1.0)
torch.<sort argsort>(f(2, 3), dim=1, descending=False, stable=True)
torch.topk(f(2, 3), k=2, dim=1, largest=True, sorted=True)  |  torch.nonzero(L(2, 3), as_tuple=False)
torch.unique(L(2, 3), sorted=True, return_inverse=False, return_counts=True)
torch.unique_consecutive(L(5), return_counts=True)  |  torch.bincount(L(5), weights=None, minlength=3)
torch.isin(L(2, 3), L(1), invert=False)  |  torch.histc(f(2, 3), bins=4, min=0, max=1)
torch.bucketize(f(2, 3), f(3), right=False)  |  torch.searchsorted(f(3), f(2), right=False)
torch.<cat concat concatenate stack>([f(2, 3), f(2, 3)], dim=0)
torch.<vstack hstack dstack row_stack column_stack>([f(2, 3), f(2, 3)])
torch.split(f(4, 3), split_size_or_sections=2, dim=0)  |  torch.chunk(f(4, 3), chunks=2, dim=0)
torch.split_with_sizes(f(4, 3), [1, 3], dim=0)  |  torch.tensor_split(f(4, 3), 2, dim=0)
torch.<broadcast_tensors cartesian_prod>(f(3), f(3))  |  torch.meshgrid(f(2), f(3), indexing='ij')
f(2, 3).<permute flip>(1, 0)  |  f(2, 3).<view reshape>(-1, 2)  |  f(2, 3).<repeat tile>(2, 1)
f(1, 3).expand(2, -1)  |  torch.broadcast_to(f(1, 3), (2, 3))  |  f(2, 3).<view_as reshape_as>(f(3, 2))
f(1, 3).expand_as(f(2, 3))  |  torch.<transpose swapdims>(f(2, 3), dim0=0, dim1=1)
torch.swapaxes(f(2, 3), axis0=0, axis1=1)  |  torch.<moveaxis movedim>(f(2, 3), source=0, destination=1)
torch.flatten(f(2, 3), start_dim=0, end_dim=-1)  |  torch.unflatten(f(2, 6), dim=1, sizes=(2, -1))
torch.rot90(f(2, 3), k=1, dims=(0, 1))  |  torch.roll(f(2, 3), shifts=1, dims=1)
torch.roll(f(2, 3), shifts=(1, 1), dims=(0, 1))  |  torch.repeat_interleave(f(2, 3), repeats=2, dim=0)
torch.<tril triu>(f(3, 3), diagonal=0)  |  torch.diag(f(3), diagonal=0)
torch.diagonal(f(3, 4), offset=0, dim1=0, dim2=1)  |  f(3, 3).fill_diagonal_(fill_value=2.0)
torch.narrow(f(2, 3), dim=1, start=1, length=2)  |  torch.select(f(2, 3), dim=1, index=1)
f(2, 6).unfold(dimension=1, size=2, step=2)  |  torch.take(f(2, 3), L(4))
torch.take_along_dim(f(2, 3), L(2, 2), dim=1)  |  torch.index_select(f(2, 3), dim=1, index=L(2))
torch.gather(f(2, 3), dim=1, index=L(2, 2))
torch.<scatter scatter_add>(f(2, 3), dim=1, index=L(2, 2), src=f(2, 2))
torch.scatter_reduce(f(2, 3), dim=1, index=L(2, 2), src=f(2, 2), reduce='sum', include_self=True)
torch.index_fill(f(2, 3), dim=1, index=L(2), value=1.5)  |  torch.index_put(f(2, 3), (L(2),), f(2, 3))
torch.<index_add index_copy>(f(2, 3), dim=1, index=L(2), source=f(2, 2))
torch.pairwise_distance(f(2, 3), f(2, 3), p=2.0, eps=1e-06, keepdim=False)
torch.cosine_similarity(f(2, 3), f(2, 3), dim=1, eps=1e-08)
torch.triplet_margin_loss(f(2, 3), f(2, 3), f(2, 3), 1.0, 2, 1e-06, False, 1)
torch.ctc_loss(f(9, 2, 5), L(2, 3) + 1, (9, 9), (3, 2), 0, 1, False)
torch.margin_ranking_loss(f(3), f(3), f(3), 0.0, 1)
torch.cosine_embedding_loss(f(2, 3), f(2, 3), L(2), 0.0, 1)
torch.<zeros ones>(2, 3)  |  torch.<empty rand randn>(9, 8)  |  torch.full(size=(2, 3), fill_value=1.5)
torch.<empty_like rand_like randn_like poisson bernoulli>(f(9, 8))  |  torch.full_like(f(2, 3), fill_value=2)
torch.eye(n=2, m=3)  |  torch.arange(1, 7, 2)  |  torch.linspace(start=0, end=1, steps=5)
torch.logspace(start=0, end=1, steps=3, base=10.0)  |  torch.scalar_tensor(2)  |  torch.Size([2, 3]).numel()
torch.<tensor as_tensor asarray Tensor FloatTensor DoubleTensor HalfTensor LongTensor IntTensor ShortTensor
 ByteTensor CharTensor BoolTensor>([[1, 0], [0, 1]])
torch.from_numpy(n(2, 3))  |  torch.frombuffer(bytearray(80), dtype=torch.uint8)
torch.randint(0, 5, (9, 8))  |  torch.randint_like(f(9, 8), 5)  |  torch.randperm(n=70)
torch.normal(0.0, 1.0, (9, 8))  |  torch.multinomial(f(70, 3), num_samples=2, replacement=False)
f(9, 8).uniform_(0, 1)  |  f(9, 8).<normal_ log_normal_>(mean=0.0, std=1.0)  |  f(9, 8).bernoulli_(p=0.5)
f(9, 8).exponential_(lambd=1.0)  |  f(9, 8).random_(0, 5)  |  f(2, 3).fill_(value=2)  |  f(2, 3).zero_()
f(2, 3).<copy_ type_as resize_as_ add_ sub_ mul_ div_ pow_>(f(2, 3))  |  f(2, 3).resize_(3, 2)
f(2, 3).<float double half bfloat16 long int short char byte bool cpu contiguous is_contiguous numpy tolist
 dim ndimension nelement element_size stride detach_ requires_grad_  type share_memory_>()
isinstance(f(2).get_device(), int)  |  f(2, 3).mT  |  f(1).item()  |  f(2, 3).size(dim=1)
f(2, 3).to('cpu', torch.float64)  |  f(2, 3).type(torch.LongTensor)
f(2).<new_zeros new_ones new_tensor>((2, 3))  |  f(2).<new new_empty>(9, 8)  |  f(2).new_full((2, 3), 1.5)
f(2, 3).requires_grad_(True).sum().backward()  |  f(2, 3).as_subclass(torch.Tensor)
"""

SNIPPETS = _catalogue(_CALLS, {})
