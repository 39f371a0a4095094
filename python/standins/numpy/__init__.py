"""NumPy. Most functions are forwarded to the core under their own name."""

import builtins as _builtins
from math import e, inf, nan, pi
from typing import Any as _Any

import _inert
from _arraylike import operations as _operations
from _recorded import constants as _constants
from batchlens import bridge as _bridge

from . import _array, _composites, _creation, _files, _scalars, _ufuncs
from . import exceptions as exceptions
from ._array import ndarray as ndarray
from ._creation import array as array
from ._creation import asarray as asarray
from ._dtypes import dtype as dtype
from ._dtypes import finfo as finfo
from ._dtypes import iinfo as iinfo
from ._scalars import generic as generic

__all__ = ["e", "inf", "nan", "pi"]

_SCALAR_KINDS = "number integer signedinteger unsignedinteger inexact floating complexfloating"
_COMPOSITES = (
    "shape ndim size isscalar iterable issubdtype isin copyto putmask select ndindex vectorize r_ c_ mgrid "
    "ogrid s_ apply_along_axis fill_diagonal require result_type fromfunction"
)
_FILE_FUNCTIONS = "load save savez fromfile frombuffer fromstring loadtxt genfromtxt savetxt"


_names: dict[str, _Any] = {
    **{
        name: _array.function(name)
        for name in _operations("numpy")
        if not _bridge.names.module_lacks(__name__, name)
    },
    **{name: _ufuncs.ufunc(name) for name in _ufuncs.NAMES.split()},
    **{alias: _scalars.TYPES[name] for alias, name in _constants("numpy")["scalars"].items()},
    **{name: getattr(_scalars, name) for name in f"{_SCALAR_KINDS} str_ object_ True_ False_".split()},
    **{name: getattr(_composites, name) for name in _COMPOSITES.split()},
    **{name: getattr(_files, name) for name in _FILE_FUNCTIONS.split()},
    "savez_compressed": _files.savez,
    "array": array,
    "asarray": asarray,
    "asanyarray": asarray,
    "asfortranarray": lambda a, dtype=None: _creation.ascontiguousarray(asarray(a).T, dtype).T,
    "ascontiguousarray": _creation.ascontiguousarray,
    "fromiter": _creation.fromiter,
    "newaxis": None,
    "set_printoptions": _inert.ignore,
    "seterr": _inert.ignore,
    "errstate": _inert.Inert,
    "printoptions": _inert.Inert,
}
globals().update(_names)
__all__ += [*_names, "ndarray", "dtype"]

__getattr__ = _bridge.fallback(
    __name__,
    removed={
        **{name: (getattr(_builtins, name), "NumPy 1.24") for name in ("int", "float", "object", "str")},
        **dict.fromkeys(["Inf", "Infinity", "infty", "PINF"], (inf, "NumPy 2.0")),
        **dict.fromkeys(["NaN", "NAN"], (nan, "NumPy 2.0")),
        "NINF": (-inf, "NumPy 2.0"),
        "float_": (_names["float64"], "NumPy 2.0"),
        "bool8": (_names["bool"], "NumPy 2.0"),
        "product": (_names["prod"], "NumPy 2.0"),
        "round_": (_names["round"], "NumPy 2.0"),
        "alltrue": (_names["all"], "NumPy 2.0"),
        "in1d": (_names["isin"], "NumPy 2.4"),
    },
)
