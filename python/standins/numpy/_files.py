"""Arrays read from and written to files."""

import ast
import contextlib
import math
import os
import struct
from collections import UserDict
from typing import Any

from _inert import ignore
from batchlens import bridge

from . import _dtypes
from ._array import apply, ndarray
from ._creation import array, frombuffer, undecoded

_MAGIC = b"\x93NUMPY"
# What `save` writes in the place of the array, which it keeps in memory.
_TOKEN = b"batchlens array "
# A larger array keeps only its distinct values, unless it is a vector or a narrow table.
_MOST_NUMBERS = 1 << 16
_WIDEST_TABLE = 64
_MOST_LEVELS = 256
_NUMBER_CODES = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8"
_STRUCT_CODES = dict(zip(_NUMBER_CODES.split(), "?bBhHiIqQefd", strict=True))
_saved: list[Any] = []


def fromfile(file: Any, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0) -> Any:
    if sep or isinstance(file, bridge.Unknown):
        return bridge.unknown("numpy.fromfile")
    return undecoded(bridge.source(file), dtype, count, offset)


def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if sep:
        return array([word for word in string.split(sep.strip() or None) if word.strip()], dtype)
    error = ValueError("The binary mode of fromstring is removed, use frombuffer instead")
    bridge.removed("numpy.fromstring without sep", "NumPy 2.3", "frombuffer", raises=error)
    return frombuffer(string, dtype, count)


def _parse_npy(data: bytes, allow_pickle: bool) -> Any:
    start = 10 if data[6] == 1 else 12
    end = start + int.from_bytes(data[8:start], "little")
    header = ast.literal_eval(data[start:end].decode("latin-1"))
    code, shape = str(header["descr"])[1:], header["shape"]
    if code == "O" and not allow_pickle:
        raise ValueError("Object arrays cannot be loaded when allow_pickle=False")
    stored_shape, count = shape[::-1] if header["fortran_order"] else shape, math.prod(shape)
    if code[0] == "U":
        width, text = int(code[1:]), data[end:].decode("utf-32-le")
        flat = array([text[at * width : (at + 1) * width].rstrip("\0") for at in range(count)], str)
    elif code not in _STRUCT_CODES or len(data) - end < count * int(code[1]):
        return bridge.unknown("the contents of this .npy file")
    elif count <= _MOST_NUMBERS or len(shape) == 1 or (len(shape) == 2 and shape[1] <= _WIDEST_TABLE):
        order = ">" if header["descr"][0] == ">" else "<"
        flat = array(list(struct.unpack_from(f"{order}{count}{_STRUCT_CODES[code]}", data, end)), code)
    else:
        levels = [] if code[0] == "f" else list(set(memoryview(data[end:]).cast(_STRUCT_CODES[code])))  # type: ignore[call-overload]
        known = 0 < len(levels) <= _MOST_LEVELS
        flat = apply(
            "with_levels" if known else "opaque", count, _dtypes.for_core(code), levels if known else None
        )
    result = flat.reshape(stored_shape)
    return result.T if header["fortran_order"] else result


class NpzFile(UserDict[str, Any], contextlib.AbstractContextManager[Any]):
    close = __exit__ = ignore

    @property
    def files(self) -> list[str]:
        return list(self)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(f"{key} is not a file in the archive")
        return self.data[key].copy()


def _owned_by(result: Any, source: bridge.Source) -> Any:
    """Inside a sample, a wrong shape is this file's fault."""
    return (
        bridge.adopt(result, source) if isinstance(result, ndarray) and bridge.draws.in_sample() else result
    )


def load(file: Any, mmap_mode: object = None, allow_pickle: bool = False, **_options: object) -> Any:
    if isinstance(file, bridge.Unknown):
        return file
    source = bridge.source(file)
    data = source.read()
    if data.startswith(_TOKEN):
        saved = _saved[int(data.removeprefix(_TOKEN))]
        return NpzFile(saved) if isinstance(saved, dict) else saved.copy()
    if data.startswith(_MAGIC):
        return _owned_by(_parse_npy(data, allow_pickle), source)
    if data.startswith(b"PK"):
        import io
        import zipfile

        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
        return NpzFile(
            {name: _owned_by(_parse_npy(member, True), source) for name, member in members.items()}
        )
    if not data:
        raise bridge.blame(EOFError("No data left in file"), [source], cause="Unreadable")
    if allow_pickle:
        return bridge.unknown("a pickle read by numpy.load")
    refusal = ValueError(
        "This file contains pickled (object) data. If you trust the file you can load it unsafely using the "
        "`allow_pickle=` keyword argument or `pickle.load()`."
    )
    raise bridge.blame(refusal, [source], cause="Unreadable")


def _write(file: Any, suffix: str, saved: Any) -> None:
    target = file if hasattr(file, "write") else os.fspath(file).removesuffix(suffix) + suffix
    bridge.write_placeholder(target, _TOKEN + b"%d" % len(_saved))
    _saved.append(saved)


def save(file: Any, arr: Any, **_options: object) -> None:
    _write(file, ".npy", array(arr))


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    named = {f"arr_{position}": value for position, value in enumerate(args)} | kwds
    _write(file, ".npz", {name: array(value) for name, value in named.items()})


def _rows(fname: Any, comments: str | None, delimiter: str | None, skipped: int) -> list[list[str]]:
    if isinstance(fname, str | os.PathLike):
        if not os.path.exists(fname):
            raise bridge.blame(
                FileNotFoundError(f"{os.fspath(fname)} not found."), [fname], cause="MissingFile"
            )
        with open(fname) as stream:
            return _rows(list(stream), comments, delimiter, skipped)
    lines = (
        (line.partition(comments)[0] if comments else line).strip("\r\n") for line in list(fname)[skipped:]
    )
    return [line.split(delimiter) for line in lines if line.strip()]


def _bad_table(fname: Any, message: str) -> ValueError:
    return bridge.blame(ValueError(message), [fname] if isinstance(fname, str | os.PathLike) else [])


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: str | None = "#",
    delimiter: str | None = None,
    *,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    max_rows: int | None = None,
    encoding: object = None,
    **options: object,
) -> Any:
    is_odd = options or len(delimiter or ",") != 1 or ndmin not in (0, 1, 2)
    if is_odd or isinstance(fname, bridge.Unknown) or not isinstance(_dtypes.for_core(dtype), str):
        return bridge.unchecked("numpy.loadtxt with these arguments")
    rows, dtype = _rows(fname, comments, delimiter, skiprows)[:max_rows], _dtypes.dtype(dtype)
    parse = {"f": float, "i": int, "u": int}.get(dtype.kind, str)
    columns = [usecols] if isinstance(usecols, int) else usecols
    table: list[list[Any]] = []
    for number, row in enumerate(rows):
        if columns is None and len(row) != len(rows[0]):
            change = f"from {len(rows[0])} to {len(row)} at row {number + 1}"
            advice = "use `usecols` to select a subset and avoid this error"
            raise _bad_table(fname, f"the number of columns changed {change}; {advice}")
        table.append([])
        for column in range(len(row)) if columns is None else columns:
            try:
                table[-1].append(parse(row[column]))
            except ValueError:
                place = f"at row {number}, column {column + 1}."
                raise _bad_table(
                    fname, f"could not convert string {row[column]!r} to {dtype} {place}"
                ) from None
    result = array(table, dtype)
    result = result.reshape(len(table), len(table[0]) if table else 1) if ndmin == 2 else result.squeeze()
    result = apply("atleast_1d", result) if ndmin == 1 else result
    if bridge.draws.in_sample() and isinstance(fname, str | os.PathLike):
        result = _owned_by(result, bridge.source(fname))
    return result.T if unpack else result


def genfromtxt(fname: Any, dtype: Any = float, *, skip_header: int = 0, **options: Any) -> Any:
    if dtype is not None:
        try:
            return loadtxt(fname, dtype, skiprows=skip_header, **options)
        except ValueError:
            pass
    return bridge.unknown("numpy.genfromtxt of a table with gaps or mixed types")


def savetxt(fname: Any, *_args: object, **_kwargs: object) -> None:
    bridge.write_placeholder(fname)
