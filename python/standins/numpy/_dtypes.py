"""np.dtype, and the many ways of naming one."""

import re
import sys
from typing import Any, ClassVar

from _recorded import constants
from batchlens import bridge
from batchlens.modelled import PartlyModelled

# Each dtype with its kind and its size in bytes.
_DTYPES = constants("numpy")["dtypes"] | {">u2": ("u", 2), "str": ("U", 4), "object": ("O", 8)}
_NAMES = constants("numpy")["spellings"] | {">u2": ">u2"}
_NAMES |= dict.fromkeys(["U", "S", "a", "c", "str", "str_", "unicode"], "str")
_NAMES |= dict.fromkeys(["O", "object", "object_"], "object")


def name_of(what: Any) -> str:
    """The core's name for anything that NumPy takes as a dtype."""
    if isinstance(what, dtype):
        return what._name
    if what is None:
        return "float64"
    if isinstance(what, type):
        return _NAMES.get(what.__name__, "object")
    if not isinstance(what, str):
        raise TypeError(f"Cannot interpret '{what!r}' as a data type")
    name = _NAMES.get(what) or _NAMES.get(re.sub(r"^[<=|]|(?<=[US])\d+$", "", what))
    if name is None:
        raise TypeError(f"data type '{what}' not understood")
    return name


def for_core(what: Any) -> Any:
    if what is None or isinstance(what, bridge.Unknown):
        return what
    if isinstance(what, list | dict) or (isinstance(what, str) and what[:1] == ">" and what not in _NAMES):
        return bridge.unknown(f"the dtype {what}")
    return bridge.DType(name_of(what))


class dtype(PartlyModelled):
    _made: ClassVar[dict[tuple[str, int], dtype]] = {}

    def __new__(cls, what: Any = None, length: int = 0) -> dtype:
        """Equal dtypes are one object, and scripts compare them with `is`."""
        return cls._made.setdefault((name_of(what), length), super().__new__(cls))

    def __reduce__(self) -> tuple[Any, ...]:
        return dtype, (self._name, self._length)

    def __init__(self, what: Any, length: int = 0) -> None:
        self._name = name_of(what)
        self._length = length
        self.kind, self.itemsize = _DTYPES[self._name]
        self.name = "uint16" if self._name == ">u2" else self._name

    @property
    def type(self) -> Any:
        return getattr(sys.modules["numpy"], self.name + "_" * (self.kind in "UO"))

    def _as_value(self) -> bridge.DType:
        return bridge.DType(self._name)

    def __eq__(self, other: object) -> bool:
        try:
            return self._name == name_of(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self._name)

    def __str__(self) -> str:
        return f"<U{self._length}" if self.kind == "U" else self._name

    def __repr__(self) -> str:
        return f"dtype('{'O' if self.kind == 'O' else self}')"


class iinfo:
    def __init__(self, what: Any) -> None:
        self.dtype = dtype(what)
        if isinstance(self, finfo) and self.dtype.kind != "f":
            raise ValueError(f"data type {self.dtype!r} not compatible with finfo")
        if not isinstance(self, finfo) and self.dtype.kind not in "iu":
            raise ValueError(f"Invalid integer data type '{self.dtype.kind}'.")
        vars(self).update(constants("numpy")["ranges"][self.dtype.name])


class finfo(iinfo):
    pass
