"""einops: patterns on tensors and arrays, and the shapes that they refuse."""

import os
import runpy

from einops import einsum, rearrange, reduce, repeat
from einops.layers.torch import Rearrange, Reduce

import numpy as np
import torch
from PIL import Image

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    **{each.__name__: each for each in (einsum, rearrange, reduce, repeat, Rearrange, Reduce)},
    "torch": torch,
    "picture": Image.new("RGB", (8, 8)),
    "n": lambda *shape: np.arange(int(np.prod(shape))).reshape(shape),
    "f": lambda *shape: torch.arange(int(np.prod(shape))).reshape(shape).float(),
}

_PROGRAMS = r"""
rearrange(f(3, 2, 2), 'c h w -> h w c')  |  rearrange(n(2, 2, 3), 'h w c -> c h w')
rearrange(f(2, 2), 'h w c -> c h w')  |  rearrange(n(2, 2), 'h w c -> c h w')
rearrange(picture, 'h w c -> c h w')  |  rearrange(f(3, 2, 2), 'c h w -> h w c').is_contiguous()

rearrange(f(1, 2, 4, 4), 'b c (h p) (w q) -> b (h w) (p q c)', p=2, q=2)
rearrange(f(1, 2, 5, 4), 'b c (h p) (w q) -> b (h w) (p q c)', p=2, q=2)
rearrange(f(2, 3), 'h w -> 1 h w ()')  |  rearrange(f(1, 3), '1 w -> w')  |  rearrange(f(2, 3), '1 w -> w')
rearrange(f(2, 3), 'h w -> w h', w=4)

rearrange(f(2, 3, 4), 'b ... -> b (...)')  |  rearrange(f(2, 3, 4), '... c -> c ...')
rearrange(f(2), '... h w -> ... w h')  |  rearrange([f(2), f(2)], 'b c -> c b')
rearrange([n(2), n(2)], 'b c d -> c b d')  |  rearrange([f(2), f(3)], 'b c -> c b')

repeat(f(2, 2), 'h w -> h w c', c=3)  |  repeat(n(2, 2), 'h w -> (h 2) w')
repeat(f(1, 1, 3), '() n d -> b n d', b=2)  |  repeat(f(3, 2, 2), 'h w -> h w 3')

reduce(f(2, 4, 4), 'c (h 2) (w 2) -> c h w', 'max')  |  reduce(n(2, 3), 'h w -> w', 'sum')
reduce(f(2, 3, 2), 'b ... -> b', 'mean')  |  reduce(f(2, 3), 'h w -> h 1', 'min')
reduce(f(2, 3), 'h w c -> h', 'mean')

Rearrange('b c h -> b (h c)')(f(1, 2, 3))  |  Reduce('b n d -> b d', 'mean')(f(1, 2, 3))
einsum(f(2, 3), f(3, 2), 'row inner, inner column -> row column')
"""

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
