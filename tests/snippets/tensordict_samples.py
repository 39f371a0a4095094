"""TensorDicts as samples: what they store, how they stack, and how a batch is read."""

import os
import runpy

import numpy as np
import torch
from tensordict import TensorDict

_snippets = runpy.run_path(os.path.join(os.path.dirname(__file__), "_expressions.py"))["snippets"]
_NAMES = {
    "np": np,
    "torch": torch,
    "TD": TensorDict,
    "z": torch.zeros,
    "one": lambda caption="a", side=2: TensorDict(
        {"image": torch.zeros(side), "caption": caption}, batch_size=[]
    ),
    "two": lambda: TensorDict({"image": torch.arange(6).reshape(2, 3), "label": [4, 5]}, batch_size=[2]),
    "nan": float("nan"),
}

_PROGRAMS = r"""
one()  |  one(1)  |  one(nan)  |  one(None)  |  one(np.zeros(2))  |  one([1, 2])  |  one({'size': 3})
two()  |  TD(image=z(2))  |  TD({'a': z(2)}, 2)  |  TD({'a': z(3)}, [2])  |  TD({'a': 1}, [2])
TD.from_dict({'a': z(2)})

one()['mask']  |  one().get('mask')  |  'image' in one()  |  list(one().keys())  |  len(two())  |  two().shape
two().to_dict()  |  two().select('label')  |  two().exclude('label')  |  two().to(torch.float32)
two().apply(lambda x: x + 1)  |  dict(**two())  |  d = two(); d.pop('label'); d

d = two(); d['mask'] = z(2, 1); d  |  d = two(); d['mask'] = z(3); d
d = one(); d['meta', 'id'] = 3; (d, d['meta', 'id'])  |  one().update({'label': 2}).set('weight', .5)
two()[1]  |  two()[:1]  |  two()[torch.tensor([1, 1, 0])]  |  list(two())

torch.stack([one(), one()])['image']  |  list(torch.stack([one('a'), one('b')])['caption'])
torch.stack([one('a'), one('b')])[1]  |  torch.stack([one(), one(side=3)])  |  torch.stack([one(), one(nan)])
torch.stack([one(nan), one()])  |  torch.stack([one(), z(2)])  |  torch.stack([z(2), one()])
torch.stack([one(), None])  |  torch.stack([one(), two()])  |  torch.stack([one(), TD({'image': z(2)})])
torch.stack([two(), two()], dim=1)  |  torch.cat([two(), two()])
"""

SNIPPETS = _snippets(_PROGRAMS, _NAMES)
