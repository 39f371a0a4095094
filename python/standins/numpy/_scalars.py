"""NumPy's scalar types. One whose number is known goes to the core only when something needs it there."""

import math
import numbers
import operator
import struct
from typing import Any, Self

from batchlens import bridge

from ._array import NumpyValue, apply, prepared
from ._creation import array

_COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
_EXACT_ARITHMETIC = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
_EXACT_INTS = range(-(2**62), 2**62)
_NATIVE_TYPES = {"bool": bool, "int64": int, "float64": float}
TYPES: dict[str, Any] = {}


def scalar(dtype: str, number: Any) -> Any:
    """The scalar for a number that the dtype can hold as it is."""
    made = float.__new__(float64, number) if dtype == "float64" else object.__new__(TYPES[dtype])
    made._number = number
    return made


@bridge.stands_for("numpy-scalar")
class generic(NumpyValue):
    __module__ = "numpy"
    _number: Any

    def __new__(cls, value: Any = 0) -> Any:
        if type(value) is _NATIVE_TYPES.get(cls.__name__):
            return scalar(cls.__name__, value)
        value = prepared(value)
        if isinstance(value, str | list | tuple) or getattr(value, "_items", None) is not None:
            return array(value, cls)[()]
        return apply("scalar", value, dtype=cls)

    @staticmethod
    def _of(dtype: str, element: Any) -> Any:
        return str_(element) if dtype == "str" else scalar(dtype, element)

    def __getattr__(self, name: str) -> Any:
        if name in ("_info", "_node") and "_number" in vars(self):
            made = bridge.call("numpy.scalar", self._number, bridge.DType(type(self).__name__))
            return getattr(bridge.update(self, made), name)
        return super().__getattr__(name)

    def _settled(self) -> Any:
        is_plain = self._info.has_data and self._node[1] is None and self._info.dtype in TYPES
        return scalar(self._info.dtype, bridge.call("numpy.item", self)) if is_plain else self

    def _extract(self, name: str) -> Any:
        if "_number" not in vars(self):
            return super()._extract(name)
        if name == "__index__" and not isinstance(self, integer):
            raise TypeError(f"'numpy.{type(self).__name__}' object cannot be interpreted as an integer")
        return self._number

    def _shown(self) -> Any:
        return self._number if "_number" in vars(self) else super()._shown()

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        other = right if left is self else left
        if getattr(type(other), "_library", None) == "torch":
            return other._operate("eq" if name == "equal" else name, left, right)
        if isinstance(other, list | tuple | str) and name == "multiply" and isinstance(self, integer):
            return other * int(self)
        if type(self) in (int64, float64) and "_number" in vars(self):
            quick = _with_python_numbers(name, _plain(left), _plain(right))
            if quick is not None:
                return quick
        return apply(name, left, right)

    def _operate_in_place(self, name: str, other: Any) -> Any:
        return self._operate(name, self, other)

    def __bool__(self) -> bool:
        return bool(self._number) if "_number" in vars(self) else super().__bool__()

    def __hash__(self) -> int:
        return hash(self.item())

    def __len__(self) -> int:
        raise TypeError(f"object of type 'numpy.{type(self).__name__}' has no len()")

    # As None, the method also makes `isinstance(scalar, Iterable)` false.
    __iter__ = None  # type: ignore[assignment]

    def __copy__(self) -> Self:
        return self

    def __format__(self, specification: str) -> str:
        return format(self._shown(), specification)

    def __str__(self) -> str:
        shown = self._shown()
        if type(self) is float32 and isinstance(shown, float) and math.isfinite(shown):
            shorter = (float(f"{shown:.{digits}g}") for digits in range(1, 10))
            shown = next(near for near in shorter if struct.pack("f", near) == struct.pack("f", shown))
        return str(shown)

    def __repr__(self) -> str:
        return f"np.{self}_" if isinstance(self, bool_) else f"np.{type(self).__name__}({self})"

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item()) if digits is None else apply("round", self, digits)

    def __trunc__(self) -> int:
        return int(self)

    def is_integer(self) -> bool:
        return float(self).is_integer()


def _plain(value: Any) -> Any:
    return vars(value).get("_number") if type(value) in (int64, float64) else value


def _with_python_numbers(name: str, left: Any, right: Any) -> Any:
    """The commonest operations on 64-bit scalars, where Python's arithmetic is NumPy's."""
    if type(left) not in (int, float) or type(right) not in (int, float):
        return None
    if name in _COMPARISONS:
        return True_ if _COMPARISONS[name](left, right) else False_
    if name not in _EXACT_ARITHMETIC:
        return None
    result = _EXACT_ARITHMETIC[name](left, right)
    if type(result) is float:
        return scalar("float64", result)
    return scalar("int64", result) if result in _EXACT_INTS else None


def _kind(name: str, *bases: type) -> Any:
    return type(name, bases, {"__module__": "numpy"})


def _concrete(name: str, base: type) -> Any:
    TYPES[name] = bridge.stands_for(f"numpy.{name}")(_kind(name, base))
    return TYPES[name]


number = _kind("number", generic)
integer = _kind("integer", number)
signedinteger = _kind("signedinteger", integer)
unsignedinteger = _kind("unsignedinteger", integer)
inexact = _kind("inexact", number)
floating = _kind("floating", inexact)
complexfloating = _kind("complexfloating", inexact)
numbers.Number.register(number)
numbers.Integral.register(integer)
numbers.Real.register(floating)
bool_ = _concrete("bool", generic)
for _bits in (8, 16, 32, 64):
    _concrete(f"int{_bits}", signedinteger)
    _concrete(f"uint{_bits}", unsignedinteger)
for _bits in (16, 32, 64):
    _concrete(f"float{_bits}", floating)
for _bits in (64, 128):
    _concrete(f"complex{_bits}", complexfloating)
TYPES[">u2"] = TYPES["uint16"]
int64, float32 = TYPES["int64"], TYPES["float32"]
# The real float64 is a Python float too, which takes a known number. The core makes the base class.
float64 = TYPES["float64"] = _kind("float64", TYPES["float64"], float)
True_, False_ = scalar("bool", True), scalar("bool", False)
object_ = _kind("object_", generic)


class str_(str):
    __module__ = "numpy"
    __slots__ = ()

    def item(self) -> str:
        return str(self)

    tolist = item

    def astype(self, dtype: Any) -> Any:
        return array(str(self), dtype)[()]

    def __repr__(self) -> str:
        return f"np.str_({str(self)!r})"
