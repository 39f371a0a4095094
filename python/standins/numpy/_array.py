"""np.ndarray, and the way every NumPy function reaches the core."""

import math
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, Self

from _arraylike import ArrayLike, cells_of, nest, reshaping
from batchlens import bridge
from batchlens.bridge.values import class_for

from . import _dtypes

_METHODS = (
    "all any diagonal trace argmax argmin argsort cumprod cumsum dot flatten max mean min nonzero "
    "prod ravel repeat reshape round searchsorted squeeze std sum swapaxes take transpose var"
)
# Functions that give a tensor back when they are given one.
_KEEPING_TENSORS = (
    "transpose swapaxes reshape squeeze repeat take argmax argmin argsort cumsum clip round around abs "
    "absolute sqrt square exp log log2 log10 log1p sin cos tanh floor ceil sign power isnan isfinite add "
    "subtract multiply divide maximum minimum logical_and logical_or logical_not"
)
# Where a function takes its dtype by position.
_DTYPE_AT = dict.fromkeys(["zeros", "ones", "empty", "zeros_like", "ones_like", "empty_like"], 1)
_DTYPE_AT |= {"full": 2, "full_like": 2, "arange": 3, "eye": 3, "indices": 1, "astype": 1, "identity": 1}
_PLAIN = frozenset([int, float, bool, str, slice, type(None), type(Ellipsis)])
# Writes to single elements of a longer array are gathered, as each new array is kept for good.
_LONGEST_WRITTEN_AT_ONCE = 256
_as_array = bridge.Op("numpy.asarray")


def prepared(value: Any) -> Any:
    """Turns what NumPy would read through `__array__` into arrays: images, Series and the like."""
    cls = type(value)
    if cls in _PLAIN or isinstance(value, ArrayLike):
        return value
    if cls is list or cls is tuple:
        return value if _PLAIN.issuperset(map(type, value)) else cls(map(prepared, value))
    if hasattr(cls, "__array__"):
        return value.__array__()
    if isinstance(value, bridge.Tracked):
        image: Any = value
        image.load()
        return read_only(_as_array(image))
    return value


def _scalar(dtype: str, element: Any) -> Any:
    return class_for("numpy-scalar")._of(dtype, element)


def read_only(array: Any) -> Any:
    array._is_read_only = True
    return array


def holds_objects(value: Any) -> bool:
    """Whether this is an array of strings or objects, or a sequence with such arrays or strings."""
    if type(value) in (list, tuple):
        return any(isinstance(item, str) or holds_objects(item) for item in value if type(item) is not int)
    return type(value) is ndarray and value._items is not None


def apply(name: str, *args: Any, **kwargs: Any) -> Any:
    given = [prepared(argument) for argument in args]
    if len(given) > _DTYPE_AT.get(name, len(given)):
        kwargs["dtype"] = given.pop(_DTYPE_AT[name])
    if kwargs:
        kwargs = {key: prepared(value) for key, value in kwargs.items()}
        if "dtype" in kwargs:
            kwargs["dtype"] = _dtypes.for_core(kwargs["dtype"])
        if isinstance(kwargs.get("out"), ndarray):
            out, where = kwargs.pop("out"), kwargs.pop("where", None)
            result = apply(name, *given, **kwargs)
            out[...] = result if where is None else apply("where", where, result, out)
            return out
    places_text = name in ("setitem", "where") and isinstance(given[-1], str)
    if places_text or any(map(holds_objects, given)) or str(kwargs.get("dtype")) in ("str", "object"):
        from . import _objects

        return _objects.apply(name, given, kwargs)
    result = bridge.call(f"numpy.{name}", *given, **kwargs)
    return tuple(map(_settled, result)) if type(result) is tuple else _settled(result)


def _settled(result: Any) -> Any:
    return result._settled() if isinstance(result, NumpyValue) else result


def function(name: str) -> Callable[..., Any]:
    def forward(*args: Any, **kwargs: Any) -> Any:
        is_tensor = bool(args) and getattr(type(args[0]), "_library", None) == "torch"
        result = apply(name, *args, **kwargs)
        if name == "broadcast_to":
            read_only(result)
        return args[0].__array_wrap__(result) if is_tensor and name in _KEEPING_TENSORS.split() else result

    forward.__name__ = name
    return forward


class NumpyValue(ArrayLike):
    """An array or a scalar."""

    _library = "numpy"
    _apply = staticmethod(apply)

    def _settled(self) -> Any:
        return self

    def _element(self, number: Any) -> Any:
        return _scalar(self._info.dtype, number)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._info.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        bridge.update(self, apply("reshape", self, shape))

    @property
    def size(self) -> int:
        return math.prod(self._info.shape)

    @property
    def dtype(self) -> _dtypes.dtype:
        return _dtypes.dtype(self._info.dtype)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    def astype(self, dtype: Any, *_order: object, **options: Any) -> Any:
        return apply("astype", self, dtype=dtype or float, **options)

    def clip(self, min: Any = None, max: Any = None, *args: Any, **options: Any) -> Any:
        return apply("clip", self, min, max, *args, **options)

    def copy(self, order: str = "C") -> Any:
        return apply("copy", self, order)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return apply("asarray", self, dtype=dtype)


for _name in _METHODS.split():
    setattr(NumpyValue, _name, function(_name))


class _Flags(SimpleNamespace):
    def __getitem__(self, name: str) -> Any:
        return vars(self).get({"C": "c_contiguous"}.get(name, name.lower()), False)

    def __setitem__(self, name: str, value: bool) -> None:
        setattr(self, name.lower(), value)


@bridge.stands_for("numpy")
class ndarray(NumpyValue):
    __module__ = "numpy"
    __hash__ = None  # type: ignore[assignment]

    # The elements of an array of strings or objects, which stay in Python.
    _items: list[Any] | None = None
    # While single elements are being written: the array's last description, and its elements now.
    _draft: tuple[bridge.Info, list[Any]] | None = None

    def __new__(cls, shape: Any, dtype: Any = None, **_layout: object) -> Any:
        return apply("empty", shape, dtype)

    def __getattr__(self, name: str) -> Any:
        if name in ("_info", "_node") and self._draft is not None:
            (info, cells), self._draft = self._draft, None
            flat = bridge.call("numpy.array", cells, dtype=bridge.DType(info.dtype))
            return getattr(bridge.update(self, bridge.call("numpy.reshape", flat, info.shape)), name)
        return super().__getattr__(name)

    def __copy__(self) -> Self:
        return self.copy("K")

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        if getattr(type(right), "_library", None) == "torch":
            if name == "divide":
                return right.reciprocal() * left
            # NumPy leaves the operation to the tensor, which takes only some with an array on its left.
            if name in ("add", "subtract", "multiply"):
                return bridge.call("torch._after_ndarray", left, right, name)
            left = bridge.call("torch.tensor", left.copy())
            return bridge.call(f"torch.{'eq' if name == 'equal' else name}", left, right)
        return apply(name, left, right)

    def _become(self, result: Any) -> Self:
        if self._items is not None and isinstance(result, ndarray):
            self._items = result._items
        return super()._become(result)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, NumpyValue) and type(known := vars(key).get("_number")) is int:
            key = known
        items = self._items
        if items is not None and type(key) is int and self.ndim == 1 and -len(items) <= key < len(items):
            return self._element(items[key])
        if self._draft is not None and (position := self._position(self._draft[0].shape, key)) is not None:
            return _scalar(self._draft[0].dtype, self._draft[1][position])
        return super().__getitem__(key)

    def _element(self, number: Any) -> Any:
        return number if self._info.dtype == "object" else super()._element(number)

    def _is_plain_vector(self) -> bool:
        return self._items is None and super()._is_plain_vector()

    @staticmethod
    def _position(shape: tuple[int, ...], key: Any) -> int | None:
        """Where in row-major order one element is, if the key names exactly one."""
        parts = [
            getattr(part, "__dict__", {}).get("_number", part)
            for part in (key if type(key) is tuple else [key])
        ]
        if len(parts) != len(shape):
            return None
        position = 0
        for part, length in zip(parts, shape, strict=True):
            if type(part) is not int or not -length <= part < length:
                return None
            position = position * length + part % length
        return position

    def _can_draft(self) -> bool:
        is_own = self._viewed is None and not any(view() is not None for view in self._views)
        is_own = is_own and self._node[1] is None and self._lost is None
        return is_own and self._info.has_data and self.size > _LONGEST_WRITTEN_AT_ONCE

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._is_read_only:
            raise ValueError("assignment destination is read-only")
        info = self._draft[0] if self._draft else self._info
        position = self._position(info.shape, key)
        if position is not None and self._items is not None:
            self._items[position] = value
            return
        number = value.item() if isinstance(value, NumpyValue) and "_number" in vars(value) else value
        if (
            position is None
            or type(number) not in (int, float, bool)
            or not (self._draft or self._can_draft())
        ):
            super().__setitem__(key, value)
            return
        stored = _dtypes.dtype(info.dtype).type(number).item()
        if self._draft is None:
            self._draft = (info, list(cells_of(info)))
            del self._info, self._node
        self._draft[1][position] = stored

    @property
    def dtype(self) -> _dtypes.dtype:
        if self._info.dtype != "str":
            return super().dtype
        return _dtypes.dtype("str", max(1, *map(len, self._items or [""])))

    @property
    def flat(self) -> Any:
        return self.ravel()

    @property
    def flags(self) -> _Flags:
        contiguous = self._info.strides is None
        return _Flags(
            c_contiguous=contiguous, contiguous=contiguous, writeable=not self._is_read_only, owndata=True
        )

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(step * self.itemsize for step in apply("stride", self))

    @property
    def real(self) -> Any:
        return apply("real", self)

    ravel, reshape, squeeze = map(reshaping, ("ravel", "reshape", "squeeze"))

    def setflags(self, write: object = None, **_kwargs: object) -> None:
        if write and self._is_read_only:
            bridge.unchecked("making a read-only array writable")

    def tolist(self) -> Any:
        return super().tolist() if self._items is None else nest(self._items, self.shape)

    def item(self, *key: Any) -> Any:
        if key:
            return (self.flat[key[0]] if len(key) == 1 else self[key]).item()
        return self._items[0] if self._items is not None and self.size == 1 else super().item()

    def fill(self, value: Any) -> None:
        self[...] = value

    def sort(self, axis: int = -1, **options: Any) -> None:
        self._become(apply("sort", self, axis, **options))

    def __len__(self) -> int:
        return self._draft[0].shape[0] if self._draft else super().__len__()

    def __iter__(self) -> Iterator[Any]:
        if self._items is not None and self.shape:
            return map(self.__getitem__, range(len(self)))
        return super().__iter__()

    def _shown(self) -> Any:
        return super()._shown() if self._items is None else self.tolist()

    def __repr__(self) -> str:
        return f"array({self._shown()})"

    def __str__(self) -> str:
        return str(self._shown()).replace(",", "")
