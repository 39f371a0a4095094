"""`read_csv` and `read_json`, as strict as the real ones."""

import csv
import functools
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from batchlens import bridge
from batchlens.bridge import core
from batchlens.modelled import NotModelled, known, modelled

from ._column import INTEGERS, NAN, Column, dtype_name, is_missing, listed, to_list
from ._frame import DataFrame
from ._index import Index, numbered
from .errors import EmptyDataError, ParserError

_COMPRESSED = (".gz", ".bz2", ".zip", ".xz", ".zst", ".tar")

Row = tuple[int, list[str]]
# The core's `CsvRule`s, by which it reads tables without a script too.
_rule = functools.partial(core.request, "csv")
_MISSING = frozenset(_rule("missing_words"))


def _read_text(path: Any, encoding: str | None, errors: str = "strict") -> tuple[str, Any]:
    """The text, and the source to blame for it."""
    if hasattr(known(path), "read"):
        content, source = path.read(), None
    else:
        if "://" in os.fspath(path) or os.fspath(path).endswith(_COMPRESSED):
            raise NotModelled("a URL or a compressed file")
        source = bridge.source(path)
        content = source.read()
    try:
        return content if isinstance(content, str) else content.decode(encoding or "utf-8", errors), source
    except UnicodeDecodeError as error:
        raise _blamed(error, source) from None


def _blamed(error: Exception, source: Any) -> BaseException:
    return error if source is None else bridge.blame(error, [source.path])


def _tokenize(text: str, sep: str, comment: str | None, **dialect: Any) -> Iterator[Row]:
    """Every record, blank ones too, with its number from 0."""
    lines = io.StringIO(text, newline="").readlines()
    if comment is not None:
        lines = [line.partition(comment)[0] for line in lines]
    if sep == r"\s+":
        lines, sep = [line.replace("\t", " ").strip() for line in lines], " "
        dialect["skipinitialspace"] = True
    if len(sep) > 1:
        yield from enumerate(re.split(sep, line.strip()) for line in lines)
        return
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    # A record that swallows this last line has a quote that never closes.
    reader = csv.reader([*lines, "\n"], delimiter=sep, **dialect)
    for number, record in enumerate(reader):
        if reader.line_num <= len(lines):
            yield number, record
        elif record:
            raise ParserError(_rule({"open_quote": number + 1})["message"])


def _infer(cells: list[Any], decimal: str) -> Column:
    """`cells` are text or NaN."""
    texts = [None if cell is NAN else cell.replace(decimal, ".") for cell in cells]
    kind = _rule({"column_type": texts}) if cells else None
    if kind in ("str", None):
        return Column(cells, kind or "object")
    parse: Any = {"int": int, "float": float, "bool": lambda text: text.lower() == "true"}[kind]
    column = Column.infer([NAN if text is None else parse(text) for text in texts])
    is_huge = kind == "int" and not -(2**63) <= min(column.cells) <= max(column.cells) < 2**63
    return column.astype("object") if is_huge else column


def _typed(cells: list[Any], dtype: Any, position: int, decimal: str) -> Column:
    if dtype is not None and dtype_name(dtype) in ("str", "object", "category"):
        return Column(cells, "str").astype(dtype)
    column = _infer(cells, decimal)
    if dtype is not None and dtype_name(dtype) in INTEGERS and any(map(is_missing, cells)):
        raise ValueError(f"Integer column has NA values in column {position}")
    return column if dtype is None else column.astype(dtype)


def _within_width(rows: list[Row], width: int, on_bad_lines: str) -> list[list[str]]:
    for number, record in rows:
        if len(record) > width and on_bad_lines == "error":
            fault = {"line": number + 1, "fields": len(record), "expected": width}
            raise ParserError(_rule({"long_row": fault})["message"])
    return [record for _, record in rows if len(record) <= width]


def _wanted(names: list[Any], usecols: Any) -> list[int]:
    if usecols is None or callable(usecols):
        return [position for position, name in enumerate(names) if usecols is None or usecols(name)]
    wanted = to_list(usecols)
    if all(isinstance(column, int) for column in wanted):
        return sorted(wanted)
    absent = [name for name in wanted if name not in names]
    if absent:
        raise ValueError(f"Usecols do not match columns, columns expected but not found: {absent}")
    return [position for position, name in enumerate(names) if name in wanted]


def _option(option: Any, name: Any, position: int) -> Any:
    """An option that is given for all columns, or for each by name or number."""
    return option.get(name, option.get(position)) if isinstance(option, Mapping) else option


@modelled
def read_csv(
    filepath_or_buffer: Any,
    sep: str | None = ",",
    *,
    delimiter: str | None = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    converters: Mapping[Any, Callable[[str], Any]] | None = None,
    skiprows: Any = None,
    nrows: int | None = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    skip_blank_lines: bool = True,
    skipinitialspace: bool = False,
    quotechar: str = '"',
    quoting: int = csv.QUOTE_MINIMAL,
    escapechar: str | None = None,
    comment: str | None = None,
    decimal: str = ".",
    encoding: str | None = None,
    encoding_errors: str = "strict",
    on_bad_lines: str = "error",
    delim_whitespace: bool = False,
    engine: str | None = None,
    low_memory: bool = True,
) -> DataFrame:
    text, source = _read_text(filepath_or_buffer, encoding, encoding_errors)
    text = text.removeprefix("\ufeff")
    if delim_whitespace:
        bridge.removed_keyword("read_csv", "delim_whitespace", "pandas 3.0", 'sep=r"\\s+"')
    if isinstance(header, list):
        raise NotModelled("several header rows")
    sep = (
        r"\s+"
        if delim_whitespace
        else delimiter or sep or csv.Sniffer().sniff(text.partition("\n")[0]).delimiter
    )
    skipped = range(skiprows or 0) if skiprows is None or isinstance(skiprows, int) else skiprows
    is_skipped = skipped if callable(skipped) else skipped.__contains__
    header = (0 if names is None else None) if header == "infer" else header
    dialect = {
        "quotechar": quotechar,
        "quoting": quoting,
        "escapechar": escapechar,
        "skipinitialspace": skipinitialspace,
    }
    try:
        rows = [row for row in _tokenize(text, sep, comment, **dialect) if not is_skipped(row[0])]
        if skip_blank_lines:
            rows = [row for row in rows if len(row[1]) > 1 or "".join(row[1]).strip()]
        if not rows and names is None:
            raise EmptyDataError("No columns to parse from file")
        if names is None:
            names = range(len(rows[0][1])) if header is None else _rule({"column_names": rows[header][1]})
        names = to_list(names)
        rows = rows[0 if header is None else header + 1 :][:nrows]
        width = max(len(names), len(rows[0][1]) if rows else 0)
        is_lenient = usecols is not None or index_col is False
        records = [record for _, record in rows] if is_lenient else _within_width(rows, width, on_bad_lines)
        # Fields that the header has no names for are the index, and come first.
        unnamed = 0 if is_lenient else width - len(names)
        if usecols is not None and not callable(usecols) and len(names) == len(usecols) < width:
            names = [
                dict(zip(sorted(usecols), names, strict=True)).get(position) for position in range(width)
            ]

        def column(position: int, name: Any) -> Column:
            cells: list[Any] = [record[position] if position < len(record) else "" for record in records]
            if convert := _option(converters, name, position):
                return Column.infer([convert(cell) for cell in cells])
            extra = _option(na_values, name, position)
            missing = (_MISSING if keep_default_na else frozenset()).union(
                map(str, [] if extra is None else listed(extra))
            )
            cells = [NAN if na_filter and cell in missing else cell for cell in cells]
            return _typed(cells, _option(dtype, name, position), position, decimal)

        wanted = _wanted(names, usecols)
        columns = [column(position + unnamed, names[position]) for position in wanted]
        levels = [column(position, None) for position in range(unnamed)]
    except ValueError as error:
        raise _blamed(error, source) from None
    index = Index._of_levels(levels, [None] * unnamed) if levels else numbered(len(records))
    table = DataFrame._of(columns, Index([names[position] for position in wanted]), index, source)
    table._header._header_of = source
    return table if index_col is None or index_col is False or unnamed else _indexed(table, listed(index_col))


def _indexed(table: DataFrame, keys: list[Any]) -> DataFrame:
    for key in keys:
        if not isinstance(key, int) and key not in table:
            raise ValueError(f"Index {key} invalid")
    table = table.set_index([table._header[key] if isinstance(key, int) else key for key in keys])
    table._index.names = [None if str(name).startswith("Unnamed: ") else name for name in table._index.names]
    return table


@modelled
def read_table(filepath_or_buffer: Any, sep: str = "\t", **options: Any) -> DataFrame:
    return read_csv(filepath_or_buffer, sep, **options)


@modelled
def read_json(
    path_or_buf: Any,
    *,
    orient: str | None = None,
    dtype: Any = True,
    lines: bool = False,
    encoding: str | None = None,
) -> Any:
    if orient not in (None, "records", "columns", "index"):
        raise NotModelled(f"orient={orient!r}")
    text, source = _read_text(path_or_buf, encoding)
    data: Any
    try:
        data = [json.loads(line) for line in text.split("\n") if line.strip()] if lines else json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or lines:
            raise NotModelled("text that is not JSON") from None
        raise _blamed(
            ValueError(f"Trailing data at position {len(text[: error.pos].rstrip())}"), source
        ) from None
    table = known(DataFrame.from_dict(data, orient="index") if orient == "index" else DataFrame(data))
    table._source = source
    if dtype is False:
        return table
    given = dtype if isinstance(dtype, Mapping) else {}
    table._index = Index(_narrowed(table._index._column))
    return table._by_column({name: given.get(name) for name in table}, _converted)


def _converted(column: Column, dtype: Any) -> Column:
    return _narrowed(column) if dtype is None else column.astype(dtype)


def _narrowed(column: Column) -> Column:
    """`read_json` makes numbers of whatever looks like them, "001" included."""
    if column.dtype == "str":
        numbers = _infer(column.cells, ".")
        column = numbers if numbers.dtype in ("int64", "float64") else column
    is_whole = column.dtype == "float64" and all(cell.is_integer() for cell in column.cells)
    return column.astype("int64") if is_whole else column
