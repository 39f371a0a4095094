"""What an ndarray and a tensor have in common: operators, indexing and conversion to Python numbers."""

import copy
import functools
import math
import weakref
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

from batchlens import bridge

# Python's operators, by the name of their special method, with the operation behind each.
ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
    "matmul": "matmul",
}
COMPARISONS = {"ne": "not_equal", "lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal"}
UNARY = {"neg": "negative", "pos": "positive", "abs": "abs", "invert": "bitwise_not"}

_BASIC_KEYS = (int, slice, type(None), type(Ellipsis))
_PLAIN_OPERANDS = (int, float, str, list, tuple, type(None), bridge.Tracked)
_LONGEST_UNKNOWN_LIST = 100_000
# A change in place shows in this many of an array's latest views.
_MOST_VIEWS = 8
# The key of a view that holds all the elements in another shape.
_RESHAPED = object()
_pickled: list[ArrayLike] = []
# Calls that serve the stand-ins and are no functions of the real libraries.
_INTERNAL = "getitem setitem scalar opaque with_levels forget_numbers T mT Tensor TensorDict"


@functools.cache
def operations(library: str) -> list[str]:
    """The functions of a library that the core models."""
    names = (name.partition(".") for name in bridge.call("array.operations"))
    internal = _INTERNAL.split()
    return [name for owner, _, name in names if owner == library and name not in internal and name[0] != "_"]


@functools.lru_cache(maxsize=256)
def cells_of(info: bridge.Info) -> list[Any]:
    """The elements of an array that has its numbers, so that a Dataset can read one without a call."""
    holder = object.__new__(bridge.Tracked)
    holder._info, holder._node = info, (info, None, None, ())
    return bridge.contents(holder) or []


def unlisted() -> Any:
    """An Unknown for something that only training gives, such as a gradient."""
    return bridge.number().value


def nest(items: list[Any], shape: tuple[int, ...]) -> Any:
    if len(shape) <= 1:
        return list(items) if shape else items[0]
    step = math.prod(shape[1:])
    return [nest(items[row * step : (row + 1) * step], shape[1:]) for row in range(shape[0])]


class ArrayLike(bridge.Tracked):
    _library: ClassVar[str]
    # The library's own way to the core.
    _apply: ClassVar[staticmethod[..., Any]]
    # The array and the key that this is a view of, to which changes in place are written through.
    _viewed: tuple[ArrayLike, Any] | None = None
    _views: tuple[weakref.ref[ArrayLike], ...] = ()
    _is_read_only = False

    def _element(self, number: Any) -> Any:
        raise NotImplementedError

    def _become(self, result: Any) -> Self:
        """Takes on the result of an operation in place. An unknown one changes numbers, not the shape."""
        if isinstance(result, bridge.Unknown):
            bridge.state.grad_is_uncertain = True
            result = self._apply("forget_numbers", self)
        shape = self._info.shape
        bridge.update(self, result)
        viewed, self._viewed = self._viewed, None
        if self._info.shape != shape:
            self._views = ()
            return self
        self._refresh_views()
        if viewed is not None:
            whole, key = viewed
            key, part = (
                (..., self._apply("reshape", self, whole._info.shape)) if key is _RESHAPED else (key, self)
            )
            whole._become(whole._apply("setitem", whole, key, part))
            self._viewed = viewed
        return self

    def _refresh_views(self) -> None:
        for reference in self._views:
            if (view := reference()) is not None and view._viewed is not None:
                key = view._viewed[1]
                name, argument = ("reshape", view._info.shape) if key is _RESHAPED else ("getitem", key)
                bridge.update(view, self._apply(name, self, argument))._refresh_views()

    def _lend(self, view: Any, key: Any = _RESHAPED) -> Any:
        """Makes a result share this array's elements. Reshaping may copy an array that is not contiguous."""
        if (
            isinstance(view, ArrayLike)
            and "_number" not in vars(view)
            and (key is not _RESHAPED or self._info.strides is None)
        ):
            view._viewed, view._is_read_only = (self, key), self._is_read_only
            self._views = (*self._views[1 - _MOST_VIEWS :], weakref.ref(view))
        return view

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._viewed, twin._views = None, ()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds only a number, by which the array is found again in this run."""
        _pickled.append(copy.copy(self))
        return _unpickled, (len(_pickled) - 1,)

    @property
    def ndim(self) -> int:
        return len(self._info.shape)

    def __class_getitem__(cls, parameters: object) -> type:
        return cls

    @property
    def T(self) -> Any:
        return self._apply("T", self)

    def _is_plain_vector(self) -> bool:
        info = self._info
        return len(info.shape) == 1 and info.has_data and self._node[1] is None and self._lost is None

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int and self._is_plain_vector() and -len(self) <= key < len(self):
            result = self._element(cells_of(self._info)[key])
        else:
            result = self._apply("getitem", self, key)
        parts = key if type(key) is tuple else (key,)
        return self._lend(result, key) if all(map(_is_basic, parts)) else result

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            result = self._apply("setitem", self, key, value)
        except (ValueError, RuntimeError) as error:
            # The pictures that the array already holds did fit.
            if isinstance(value, bridge.Tracked) and (files := bridge.values.sources_of(value._node)):
                bridge.blame(error, files, "Ragged")
            raise
        self._become(result)

    def __len__(self) -> int:
        shape = self._info.shape
        return shape[0] if shape else int(self._apply("__len__", self))

    def __iter__(self) -> Iterator[Any]:
        count = self._apply("__iter__", self)
        return iter(count) if isinstance(count, bridge.Unknown) else map(self.__getitem__, range(count))

    def _unknown_element(self) -> Any:
        dtype = self._info.dtype
        return bridge.number("float" if "float" in dtype else "int")

    def _extract(self, name: str) -> Any:
        number = self._apply(name, self)
        return self._unknown_element() if isinstance(number, bridge.Unknown) else number

    def item(self) -> Any:
        return self._extract("item")

    def tolist(self) -> Any:
        numbers = self._apply("tolist", self)
        count = math.prod(self._info.shape)
        if isinstance(numbers, bridge.Unknown) and self._lost is None and count <= _LONGEST_UNKNOWN_LIST:
            return nest([self._unknown_element()] * count, self._info.shape)
        return numbers

    def __bool__(self) -> bool:
        return bool(self._apply("__bool__", self))

    def __float__(self) -> float:
        return float(self._extract("__float__"))

    def __int__(self) -> int:
        number = self._extract("__float__")
        if isinstance(number, float) and math.isnan(number):
            raise ValueError("cannot convert float NaN to integer")
        return int(number)

    def __index__(self) -> int:
        return int(self._extract("__index__"))

    def __contains__(self, item: object) -> bool:
        return bool(self._apply("any", self == item))

    def _shown(self) -> Any:
        """The numbers, where showing them takes no decoding of pixels."""
        return self.tolist() if self._info.has_data and self._lost is None else bridge.number()

    def __format__(self, specification: str) -> str:
        if not self._info.shape:
            return format(self._shown(), specification)
        if specification:
            owner = "Tensor" if self._library == "torch" else "numpy.ndarray"
            raise TypeError(f"unsupported format string passed to {owner}.__format__")
        return str(self)

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        return self._apply(name, left, right)

    def _operate_in_place(self, name: str, other: Any) -> Any:
        if self._is_read_only:
            raise ValueError("output array is read-only")
        return self._become(self._apply(f"{name}_", self, other))

    def __eq__(self, other: object) -> Any:
        return self._operate("eq" if self._library == "torch" else "equal", self, other)

    __hash__ = object.__hash__


def _unpickled(number: int) -> ArrayLike:
    return copy.copy(_pickled[number])


def _is_basic(part: Any) -> bool:
    """Whether this part of a key gives a view. NumPy's integers do, as Python's do."""
    return type(part) in _BASIC_KEYS or type(getattr(part, "__dict__", {}).get("_number")) is int


def reshaping(name: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self._lend(self._apply(name, self, *args, **kwargs))


def _takes_over(other: object, reflected: str) -> bool:
    """Whether the other operand has its own idea of the operator, as a pandas Series does."""
    return not isinstance(other, _PLAIN_OPERANDS) and hasattr(type(other), reflected)


def _operators(special: str, name: str) -> dict[str, Callable[..., Any]]:
    reflected = f"__r{special}__"

    def forward(self: ArrayLike, other: Any) -> Any:
        return NotImplemented if _takes_over(other, reflected) else self._operate(name, self, other)

    def backward(self: ArrayLike, other: Any) -> Any:
        return self._operate(name, other, self)

    def in_place(self: ArrayLike, other: Any) -> Any:
        return self._operate_in_place(name, other)

    if special in COMPARISONS:
        return {f"__{special}__": forward}
    return {f"__{special}__": forward, reflected: backward, f"__i{special}__": in_place}


def _unary(name: str) -> Callable[[ArrayLike], Any]:
    return lambda self: self._apply(name, self)


for _special, _name in (ARITHMETIC | COMPARISONS).items():
    for _attribute, _method in _operators(_special, _name).items():
        setattr(ArrayLike, _attribute, _method)
for _special, _name in UNARY.items():
    setattr(ArrayLike, f"__{_special}__", _unary(_name))
