"""`to_csv`, so that a script can read back the folds that it saved."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from ._column import is_missing


def to_csv(
    data: Any,
    path_or_buf: Any = None,
    *,
    sep: str = ",",
    na_rep: str = "",
    columns: Any = None,
    header: Any = True,
    index: bool = True,
    mode: str = "w",
    encoding: str = "utf-8",
    **_formatting: Any,
) -> str | None:
    table = data.to_frame() if data.ndim == 1 else data if columns is None else data[columns]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sep, lineterminator="\n")
    levels = table._index._levels() if index else []
    if header:
        names = header if isinstance(header, Iterable) else table._header
        writer.writerow([*table._index.names[: len(levels)], *names])
    for row in zip(*(column.cells for column in (*levels, *table._columns)), strict=True):
        writer.writerow([na_rep if is_missing(cell) else cell for cell in row])
    if path_or_buf is None:
        return text.getvalue()
    if hasattr(path_or_buf, "write"):
        path_or_buf.write(text.getvalue())
    elif isinstance(path_or_buf, str) or hasattr(type(path_or_buf), "__fspath__"):
        with open(path_or_buf, mode, encoding=encoding, newline="") as file:
            file.write(text.getvalue())
    return None
