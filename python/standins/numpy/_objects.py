"""Arrays of strings and other objects.

Their elements stay in Python. For an operation, each element is replaced by a number, the core works on
those numbers, and the result is looked up again.
"""

import operator
from typing import Any

from _arraylike import ArrayLike, nest
from batchlens import bridge

_REARRANGING = (
    "getitem T transpose reshape ravel flatten squeeze expand_dims swapaxes copy asarray concatenate stack "
    "hstack vstack column_stack repeat tile flip flipud roll take delete split array_split atleast_1d "
    "atleast_2d broadcast_to resize take_along_axis"
)
# Operations that only move elements, with the positions of the arguments that hold them.
_MOVING = dict.fromkeys(_REARRANGING.split(), (0,)) | {
    "append": (0, 1),
    "where": (1, 2),
    "setitem": (0, 2),
    "insert": (0, 2),
}
# Operations that depend on the order of the elements.
_SETS = ("setdiff1d", "intersect1d", "union1d")
_ORDERING = dict.fromkeys(
    ["unique", "sort", "argsort", "max", "min", "argmax", "argmin"], (0,)
) | dict.fromkeys([*_SETS, "searchsorted", "less", "less_equal", "greater", "greater_equal"], (0, 1))
_MATCHING = dict.fromkeys(["equal", "not_equal", "isin", "array_equal"], (0, 1))
_GIVING_ELEMENTS = {*_MOVING, *_SETS, "unique", "sort", "max", "min"}
_TAKING_SEQUENCES = ("concatenate", "stack", "hstack", "vstack", "column_stack")
_FILLS = {"empty": None, "zeros": 0, "ones": 1}


def _is_array(value: Any) -> bool:
    return isinstance(value, ArrayLike) and value._info.kind == "numpy"


def make(items: list[Any], shape: tuple[int, ...], dtype: str) -> Any:
    made = bridge.call("numpy.opaque", shape, bridge.DType(dtype))
    made._items = [str(item) for item in items] if dtype == "str" else items
    return made


def _flatten(data: Any) -> tuple[list[Any], tuple[int, ...]]:
    """The elements under as many levels of nesting as are regular."""
    if _is_array(data) and data._items is not None:
        return list(data._items), data.shape
    items: list[Any] = [data]
    shape: list[int] = []
    while items and all(_is_sequence(item) for item in items) and len({len(item) for item in items}) == 1:
        shape.append(len(items[0]))
        items = [part for item in items for part in (item.tolist() if _is_array(item) else item)]
    return [item.item() if _is_array(item) and not item.shape else item for item in items], tuple(shape)


def _is_sequence(item: Any) -> bool:
    return isinstance(item, list | tuple | range) or (_is_array(item) and item.ndim > 0)


def _has_object_dtype(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return any(map(_has_object_dtype, data))
    return _is_array(data) and data._info.dtype == "object"


def _parse(item: Any, dtype: str) -> Any:
    if not isinstance(item, str):
        return item
    try:
        return bool(item) if dtype == "bool" else int(item) if "int" in dtype else float(item)
    except ValueError as error:
        raise ValueError(str(error)) from None


def convert(data: Any, dtype: str | None) -> Any:
    """`np.array`, where the data or the dtype is not numeric."""
    items, shape = _flatten(data)
    if dtype != "object" and not _has_object_dtype(data) and any(map(_is_sequence, items)):
        return bridge.call("numpy.array", data)
    if dtype is None:
        is_text = all(isinstance(item, str | int | float | ArrayLike) for item in items)
        dtype = "str" if is_text and not _has_object_dtype(data) else "object"
    if dtype in ("str", "object"):
        return make(items, shape, dtype)
    if any(map(_is_sequence, items)):
        raise ValueError("setting an array element with a sequence.")
    if _is_array(data) and data._info.dtype == "str":
        items = [data._element(item) for item in items]
    numbers = bridge.call("numpy.array", [_parse(item, dtype) for item in items], bridge.DType(dtype))
    return bridge.call("numpy.reshape", numbers, shape)


def _pool(name: str, items: list[Any]) -> tuple[list[Any], list[int]]:
    """The elements that numbers stand for, and the number of each item."""
    if name in _MOVING:
        return items, list(range(len(items)))
    try:
        pool = sorted(dict.fromkeys(items)) if name in _ORDERING else list(dict.fromkeys(items))
    except TypeError as error:
        raise TypeError(str(error)) from None
    numbers = {item: number for number, item in enumerate(pool)}
    return pool, [numbers[item] for item in items]


def _decode(result: Any, pool: list[Any], dtype: str) -> Any:
    if isinstance(result, list):
        return [_decode(part, pool, dtype) for part in result]
    if isinstance(result, tuple):
        return (_decode(result[0], pool, dtype), *result[1:])
    numbers = bridge.contents(result) if isinstance(result, ArrayLike) else None
    if numbers is None:
        return (
            result
            if isinstance(result, bridge.Unknown)
            else bridge.unknown("elements picked by unknown numbers")
        )
    made = make([pool[number] for number in numbers], result._info.shape, dtype)
    return made if _is_array(result) else made._element(made._items[0])


def _encoded(name: str, args: list[Any], kwargs: dict[str, Any], positions: tuple[int, ...]) -> Any:
    is_sequence = name in _TAKING_SEQUENCES
    operands = list(args[0]) if is_sequence else [args[position] for position in positions]
    dtype = "object" if _has_object_dtype(operands) else "str"
    if name == "getitem":
        # A row of a long table must not cost a copy of the table.
        pool, encoded = args[0]._items, [bridge.call("numpy.arange", args[0].size).reshape(args[0].shape)]
    else:
        flat = [_flatten(operand) for operand in operands]
        pool, numbers = _pool(name, [item for items, _ in flat for item in items])
        encoded, start = [], 0
        for items, shape in flat:
            part = bridge.call("numpy.array", numbers[start : start + len(items)], bridge.DType("int64"))
            encoded.append(bridge.call("numpy.reshape", part, shape))
            start += len(items)
    replaced = {0: encoded} if is_sequence else dict(zip(positions, encoded, strict=True))
    result = bridge.call(
        f"numpy.{name}", *[replaced.get(at, given) for at, given in enumerate(args)], **kwargs
    )
    return _decode(result, pool, dtype) if name in _GIVING_ELEMENTS else result


def _added(left: Any, right: Any) -> Any:
    """`folder + names`, element by element."""
    (lefts, left_shape), (rights, right_shape) = _flatten(left), _flatten(right)
    if left_shape and right_shape and left_shape != right_shape:
        return bridge.unknown("broadcasting of strings")
    count = max(len(lefts), len(rights))
    sums = map(
        operator.add,
        lefts if left_shape else lefts * count,
        rights if right_shape else rights * count,
        strict=False,
    )
    return make(
        list(sums), left_shape or right_shape, "object" if _has_object_dtype([left, right]) else "str"
    )


def _as_numbers(value: Any) -> Any:
    items = value._items if _is_array(value) else None
    return value if items is None else bridge.call("numpy.array", nest(items, value.shape))


def apply(name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
    dtype = kwargs.pop("dtype", None)
    if isinstance(dtype, bridge.Unknown):
        return dtype
    if name in ("astype", "array", "scalar") or (name == "asarray" and dtype):
        return convert(args[0], dtype)
    if name in _FILLS or name == "full":
        blank = bridge.call("numpy.opaque", args[0])
        fill = args[1] if name == "full" else "" if dtype == "str" else _FILLS[name]
        return make([fill] * blank.size, blank.shape, dtype or "str")
    if name == "getitem" and not (_is_array(args[0]) and args[0]._items is not None):
        return bridge.call("numpy.getitem", *args)
    if name == "setitem" and args[0]._items is None:
        return bridge.call("numpy.setitem", args[0], args[1], convert(args[2], args[0]._info.dtype))
    positions = _MOVING.get(name) or _ORDERING.get(name) or _MATCHING.get(name)
    if positions and len(args) > positions[-1]:
        return _encoded(name, args, kwargs, positions)
    if name in ("__len__", "__iter__"):
        return bridge.call(f"numpy.{name}", *args)
    if any(isinstance(item, str) for argument in args for item in _flatten(argument)[0]):
        return _added(*args) if name == "add" else bridge.unknown(f"numpy.{name} of strings")
    return bridge.call(f"numpy.{name}", *map(_as_numbers, args), **kwargs, dtype=dtype)
