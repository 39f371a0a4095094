"""torch.Tensor, and the way every torch function reaches the core."""

import functools
import math
from collections.abc import Callable
from typing import Any, Self

from _arraylike import ArrayLike, operations, reshaping, unlisted
from batchlens import bridge
from batchlens.bridge import notes, state
from batchlens.bridge.calls import role
from batchlens.bridge.values import Origin

from ._types import DTYPES, PYTHON_DTYPES, Size, ValuesAndIndices, device, dtype, usual_device

_GIVING_INDICES = ("max", "min", "sort", "topk", "median", "mode", "kthvalue", "cummax", "cummin")
# Keywords that change nothing here, and whose values may be Unknown.
_DROPPED = ("device", "pin_memory", "non_blocking", "layout", "memory_format", "generator")
_CASTS = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "bfloat16": "bfloat16",
    "long": "int64",
    "int": "int32",
    "short": "int16",
    "char": "int8",
    "byte": "uint8",
    "bool": "bool",
}
_RESHAPING = "view reshape flatten squeeze unsqueeze"
_UNCHANGED = "cpu cuda pin_memory share_memory_ retain_grad record_stream coalesce"
_detach = bridge.Op("torch.as_tensor")
# For a method that scripts take for an attribute, so that Python's complaint names it as it does torch's.
_BINDING = {"__get__": lambda self, tensor, _owner: self if tensor is None else type(self)(self.func, tensor)}
_Builtin: Any = type("builtin_function_or_method", (functools.partial,), _BINDING)


def prepared(value: Any) -> Any:
    """torch reads a pandas Series, and whatever else has `__array__`, as a sequence of its elements."""
    if isinstance(value, bridge.Tracked) or not hasattr(type(value), "__array__"):
        return value
    array = value.__array__()
    return array if array._items is None else array.tolist()


def apply(name: str, *args: Any, **kwargs: Any) -> Any:
    if kwargs:
        if kwargs.pop("requires_grad", False) is True:
            return declared(apply(name, *args, **kwargs))
        if type(kwargs.get("device")) is str:
            device(kwargs["device"])
        for keyword in _DROPPED:
            kwargs.pop(keyword, None)
        wanted = kwargs.get("dtype")
        if isinstance(wanted, type):
            if wanted not in PYTHON_DTYPES:
                raise TypeError(f"{name}(): argument 'dtype' must be torch.dtype, not type")
            kwargs["dtype"] = PYTHON_DTYPES[wanted]
        if isinstance(kwargs.get("out"), Tensor):
            return bridge.update(kwargs.pop("out"), apply(name, *args, **kwargs))
    if len(args) == 3 and name in ("add", "add_", "sub", "sub_"):
        # Old optimisers give the factor before the tensor.
        args = (args[0], args[1] * args[2])
    result = bridge.call(f"torch.{name}", *args, **kwargs)
    return ValuesAndIndices(*result) if type(result) is tuple and name in _GIVING_INDICES else result


def declared(leaf: Any) -> Any:
    if isinstance(leaf, Tensor):
        if not leaf.is_floating_point():
            raise RuntimeError("Only Tensors of floating point and complex dtype can require gradients")
        leaf._is_declared = True
    return leaf.requires_grad_()


def function(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: apply(name, *args, **kwargs)


def construct(args: tuple[Any, ...], dtype: dtype | None) -> Any:
    """`torch.Tensor(...)` and `torch.LongTensor(...)`."""
    if len(args) == 1 and isinstance(args[0], Size):
        args = args[0]
    return apply("Tensor", *map(prepared, args), dtype=dtype)


@bridge.stands_for("tensor")
class Tensor(ArrayLike):
    __module__ = "torch"
    _library = "torch"
    _apply = staticmethod(apply)

    layout = "torch.strided"
    is_sparse = is_meta = is_quantized = is_nested = is_mps = is_xpu = retains_grad = False
    # Counts changes to weights' shapes or need of grad, after which a remembered output may be stale.
    _weights_revision = 0
    # Whether the script asked for its grad, and whether a backward pass has freed its graph.
    _is_declared = _is_spent = False

    def __new__(cls, *args: Any, **options: Any) -> Any:
        if "dtype" in options and cls is Tensor:
            raise TypeError("new() received an invalid combination of arguments …")
        return construct(args, None)

    def _element(self, number: Any) -> Any:
        return bridge.call("torch.tensor", number, dtype=bridge.DType(self._info.dtype))

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        other = right if left is self else left
        repeats_sequence = name == "multiply" and isinstance(other, list | tuple | str)
        return other * self.__index__() if repeats_sequence else apply(name, left, right)

    def _operate_in_place(self, name: str, other: Any) -> Any:
        is_ndarray = isinstance(other, ArrayLike) and other._info.kind == "numpy"
        return (
            apply(name, self, other)
            if is_ndarray
            else self._writable()._become(apply(f"{name}_", self, other))
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        super(Tensor, self._writable("a view of ")).__setitem__(key, value)

    def _writable(self, part: str = "") -> Self:
        """Autograd refuses to change a leaf. A plain tensor stops being one when it moves to a GPU."""
        if self.requires_grad and state.grad_enabled and not notes.called_by_library():
            if self.is_leaf is True:
                raise RuntimeError(
                    f"{part}a leaf Variable that requires grad is being used in an in-place operation."
                )
            if self._is_declared or self._node[2] and role(self._node[2].request[0]).saves_result:
                bridge.unchecked("a change in place to a tensor that the backward pass needs")
        return self

    def _is_computed(self) -> bool:
        return self.requires_grad and self._node[2] is not None and self.is_leaf is not True

    def __deepcopy__(self, memo: object) -> Self:
        if not memo and self._is_computed():
            raise RuntimeError(
                "Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol …"
            )
        return self.__copy__()

    @property
    def shape(self) -> Size:
        return Size(self._info.shape)

    @_Builtin  # type: ignore[untyped-decorator]
    def size(self, dim: Any = None) -> Any:
        shape = self._info.shape
        if dim is None:
            return Size(shape)
        return (
            shape[dim] if type(dim) is int and -len(shape) <= dim < len(shape) else apply("size", self, dim)
        )

    def dim(self) -> int:
        return len(self._info.shape)

    def numel(self) -> int:
        return math.prod(self._info.shape)

    ndimension, nelement = dim, numel

    @property
    def dtype(self) -> dtype:
        return DTYPES[self._info.dtype]

    def element_size(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.numel() * self.element_size()

    def is_floating_point(self) -> bool:
        return self.dtype.is_floating_point

    def is_complex(self) -> bool:
        return self.dtype.is_complex

    @property
    def device(self) -> device:
        return usual_device()

    @property
    def is_cuda(self) -> bool:
        return self.device.type == "cuda"

    def get_device(self) -> int:
        return 0 if self.is_cuda else -1

    @property
    def mT(self) -> Any:
        return apply("mT", self)

    @property
    def data(self) -> Any:
        return self._lend(Tensor.detach(self), ...)

    @data.setter
    def data(self, value: Any) -> None:
        if isinstance(value, Tensor | bridge.Unknown):
            self._views, required = (), self.requires_grad
            Tensor._weights_revision += getattr(value, "_info", None) is not self._info
            bridge.update(self, value).requires_grad_(required)

    @property
    def grad(self) -> Any:
        return unlisted()

    @grad.setter
    def grad(self, value: object) -> None:
        pass

    def detach(self) -> Any:
        plain = _detach(self)
        return plain.requires_grad_(False) if isinstance(plain, Tensor) else plain

    def detach_(self) -> Self:
        return self.requires_grad_(False)

    @property
    def requires_grad(self) -> bool:
        return self._node[1] is Origin.REQUIRES_GRAD and "float" in self._info.dtype

    @requires_grad.setter
    def requires_grad(self, required: Any) -> None:
        if self._is_computed():
            raise RuntimeError("you can only change requires_grad flags of leaf variables…")
        self.requires_grad_(required)

    @property
    def is_leaf(self) -> Any:
        return not self.requires_grad or bridge.number("bool")

    def data_ptr(self) -> int:
        return id(self)

    @property
    def grad_fn(self) -> Any:
        return unlisted() if self.requires_grad and self.is_leaf is not True else None

    def narrow(self, dim: int, start: Any, length: Any) -> Any:
        part = apply("narrow", self, dim, start, length)
        if not isinstance(part, Tensor):
            return part
        return self._lend(part, (*[slice(None)] * (dim % self.ndim), slice(start, start + length)))

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        required = isinstance(requires_grad, bridge.Unknown) or bool(requires_grad)
        if required and not (self.is_floating_point() or self.is_complex()):
            raise RuntimeError("only Tensors of floating point dtype can require gradients")
        if required != (self._node[1] is Origin.REQUIRES_GRAD):
            Tensor._weights_revision += type(self) is not Tensor
            self._node = (self._info, Origin.REQUIRES_GRAD if required else Origin.COMPUTED, None, ())
        return self

    def backward(self, gradient: Any = None, *keeping: object, **options: object) -> None:
        if not (self.requires_grad or state.grad_is_uncertain or self._lost is not None):
            raise RuntimeError("element 0 of tensors does not require grad and does not have a grad_fn")
        if self._is_spent:
            bridge.unchecked("a second backward pass from one tensor")
        self._is_spent = not (any(keeping) or options.get("retain_graph") or options.get("create_graph"))
        if gradient is None:
            apply("backward", self)

    def register_hook(self, hook: object) -> Any:
        return unlisted()

    def to(self, *args: Any, **kwargs: Any) -> Any:
        if type(place := args[0] if args else kwargs.get("device")) is str:
            device(place)
        for wanted in (kwargs.get("dtype"), *args):
            if isinstance(wanted, Tensor | dtype) or (isinstance(wanted, type) and wanted in PYTHON_DTYPES):
                target = wanted.dtype if isinstance(wanted, Tensor) else wanted
                return self if target is self.dtype else apply("to", self, dtype=target)
            if isinstance(wanted, type):
                return bridge.unchecked(f"a tensor cast to {wanted.__name__}")
        if isinstance(kwargs.get("dtype"), bridge.Unknown):
            return kwargs["dtype"]
        return self

    def type(self, dtype: Any = None, *_args: object, **_kwargs: object) -> Any:
        if dtype is None:
            return f"torch.{self.dtype._legacy_name}"
        if isinstance(dtype, str):
            dtype = LEGACY_TYPES[dtype.rpartition(".")[2]]
        return self.to(dtype=dtype.dtype if isinstance(dtype, _LegacyType) else dtype)

    def type_as(self, other: Any) -> Any:
        return self.to(other)

    def numpy(self, *, force: bool = False) -> Any:
        return apply("numpy", self.detach() if force else self)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return self.numpy() if dtype is None else self.numpy().astype(dtype)

    def __array_wrap__(self, array: Any) -> Any:
        wrapped = apply("as_tensor", array)
        return wrapped.byte() if wrapped.dtype is DTYPES["bool"] else wrapped

    def as_subclass(self, cls: Any) -> Any:
        return cls._holding(self)

    @classmethod
    def _holding(cls, tensor: Tensor) -> Any:
        plain = (
            tensor if tensor._info.kind == "tensor" else bridge.call("torchvision.tv_tensors.plain", tensor)
        )
        return bridge.update(object.__new__(cls), plain)

    def where(self, condition: Any, other: Any) -> Any:
        return apply("where", condition, self, other)

    def new(self, *args: Any, **_options: object) -> Any:
        return construct(args, self.dtype)

    def resize_(self, *size: Any) -> Any:
        blank = apply("opaque", *size, dtype=self.dtype)
        keeps_numbers = isinstance(blank, Tensor) and blank.numel() == self.numel()
        self._viewed, self._views = None, ()
        return bridge.update(self, apply("reshape", self, *size) if keeps_numbers else blank)

    def resize_as_(self, other: Any) -> Any:
        return self.resize_(other.shape)

    def _is_all_true(self) -> Any:
        return self.all()

    def __reversed__(self) -> Any:
        return apply("flip", self, (0,))

    def __round__(self, digits: int | None = None) -> Any:
        raise TypeError("type Tensor doesn't define __round__ method")

    def __getattr__(self, name: str) -> Any:

        found = super().__getattr__(name)
        # An unknown method that works in place changes the numbers at least.
        return (lambda *_args, **_kwargs: self._become(found)) if name.endswith("_") else found

    def __repr__(self) -> str:
        return f"tensor({self._shown()})"


class _LegacyType(type):
    """torch.FloatTensor and its kin."""

    dtype: dtype

    def __call__(cls, *args: Any, **_options: object) -> Any:
        return construct(args, cls.dtype)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.dtype is cls.dtype


LEGACY_TYPES = {
    each._legacy_name: _LegacyType(each._legacy_name, (), {"dtype": each, "__module__": "torch"})
    for each in DTYPES.values()
}


def _in_place(name: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self._writable()._become(apply(name, self, *args, **kwargs))


def _shaping_as(name: str) -> Callable[..., Any]:
    """The result owes no gradient to the tensor that gives the shape."""
    return lambda self, other: getattr(self, name)(other.size())


def _cast(name: str) -> Callable[..., Any]:
    convert = bridge.Op("torch.to", bridge.DType(name))
    return lambda self, **_options: self if self._info.dtype == name else convert(self)


def _new_like(name: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: apply(name, *args, **({"dtype": self.dtype} | kwargs))


def _install_methods() -> None:
    methods: dict[str, Callable[..., Any]] = {}
    for name in operations("torch"):
        in_place = f"{name.rstrip('_')}_"
        methods |= {name: function(name), in_place: _in_place(in_place)}

    methods |= {name: reshaping(name) for name in _RESHAPING.split()}
    methods |= {f"{name}_as": _shaping_as(name) for name in ("view", "reshape", "expand")}
    methods |= {name: _cast(target) for name, target in _CASTS.items()}
    methods |= {f"new_{name}": _new_like(name) for name in ("zeros", "ones", "empty", "full", "tensor")}
    methods |= dict.fromkeys(_UNCHANGED.split(), lambda self, *_args, **_kwargs: self)
    for name, method in methods.items():
        if not hasattr(Tensor, name) and bridge.names.class_has("torch", "Tensor", name):
            setattr(Tensor, name, method)


_install_methods()
