"""Lines up the rows of a Dataset's lists, tables and dicts with its samples."""

import itertools
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .cells import ABSENT
from .holdings import MOST_FIELDS
from .order import length_of
from .table import DEEPEST, INDEX, MOST_ITEMS, Table, split

KEYS_TRIED = 32
MOST_LINKS = 3
SIDES_OF_A_BOX = 4
LONGEST_WINDOW = 8
MOST_SYMBOLS = 500

Rows = Table | Mapping[Any, Any]


def _stem(path: Any) -> str:
    return str(os.path.splitext(os.path.basename(path))[0])


def _folder_name(path: Any) -> str:
    return str(os.path.basename(os.path.dirname(path)))


SPELLINGS: list[Callable[[Any], Any]] = [lambda cell: cell, str]
PATH_SPELLINGS: list[Callable[[Any], Any]] = [*SPELLINGS, os.path.basename, _stem, _folder_name]
WORD_SPLITTERS: list[Callable[[str], list[str]]] = [
    str.split,
    lambda text: re.findall(r"\w+", text.lower()),
]


def line_up(table: Table, holdings: dict[str, Rows], optional: dict[str, Rows]) -> None:
    """Gives `table` the columns of all that has a row for each sample, or that such a column leads to.

    What is `optional` is no gap if it cannot be linked.
    """
    everything = holdings | optional
    others = {name: held for name, held in everything.items() if isinstance(held, Table)}
    lengths = [other.length for name, other in others.items() if other.length and name in holdings]
    # A Dataset may go round its list several times, or stop short of its end.
    length = table.length if table.length in lengths or not lengths or table.columns else max(lengths)
    table.columns[INDEX] = list(range(table.length))
    aligned = {name: other for name, other in others.items() if other.length == length}
    for name, other in aligned.items():
        table.adopt(other.take([row % length for row in range(table.length)]), _prefix(name, other))
    if length != table.length:
        _slide(table, aligned, length - table.length)
    for name, other in aligned.items():
        if len(aligned) > 1 and len(other.columns) > 1:
            _link_by_value(table, name, other, only_if_reordered=True)

    waiting = {name: held for name, held in everything.items() if name not in aligned}
    # What is linked may hold the keys of the rest.
    for _ in range(2):
        waiting = {name: held for name, held in waiting.items() if not _link(table, name, held)}
    for name, held in waiting.items():
        if _is_bulk(table, held):
            table.unlinked.append(name)
        else:
            _link_few(table, name, held)
    table.unlinked = [name for name in table.unlinked if name not in optional]


def _slide(table: Table, aligned: dict[str, Table], spare: int) -> None:
    """With rows to spare, a sample may be a window. Only its files can show which row it reads."""
    firsts = [cell for cells in table.columns.values() for cell in cells[:1]]
    names = [os.fsdecode(cell) for cell in firsts if isinstance(cell, str | os.PathLike)]
    has_paths = any(os.path.splitext(name)[1][1:2].isalpha() for name in names)
    for name, other in aligned.items():
        if 0 < spare <= LONGEST_WINDOW:
            for ahead in range(1, spare + 1):
                table.adopt(other.take(range(ahead, ahead + table.length)), _prefix(f"{name}+{ahead}", other))
        elif not has_paths and _is_bulk(table, other):
            table.unlinked.append(name)


def _is_bulk(table: Table, held: Rows) -> bool:
    length = held.length if isinstance(held, Table) else len(held)
    if _are_many(table, length):
        return True
    cells = itertools.chain(*held.columns.values()) if isinstance(held, Table) else held.values()
    # What is bulk by itself has been taken out of a small container, and is a holding of its own.
    longest = table.length / 2 if length <= MOST_FIELDS else math.inf
    return _are_many(table, sum(_items_in(cell, longest) for cell in cells))


def _are_many(table: Table, count: int) -> bool:
    return count >= max(table.length / 2, MOST_FIELDS)


def _items_in(cell: Any, longest: float = math.inf, depth: int = 0) -> int:
    """How many samples it could have something for. A size, a box or a record counts as none."""
    if isinstance(cell, str | bytes) or not 0 < (length := length_of(cell)) < longest:
        return 0
    if length > (MOST_ITEMS if isinstance(cell, dict) else SIDES_OF_A_BOX):
        return length
    if depth == DEEPEST or not isinstance(cell, list | tuple | dict):
        return 0
    items = cell.values() if isinstance(cell, dict) else cell
    return sum(_items_in(item, longest, depth + 1) for item in items)


def _note_sharing(table: Table, name: str, keys: list[Any], cells_of: Callable[[Any], list[Any]]) -> None:
    """The frames of a video all lead to its list of labels, and which is whose stays unknown."""
    distinct = set(keys)
    if len(distinct) * 2 <= table.length:
        items = sum(_items_in(cell) for key in distinct for cell in cells_of(key))
        table.unlinked += [name] if _are_many(table, items) else []


def _prefix(name: str, table: Table) -> str:
    return name if "" in table.columns else f"{name}."


def _link(table: Table, name: str, held: Rows) -> bool:
    if isinstance(held, Table):
        by_position = _link_by_position(table, name, held)
        return _link_by_value(table, name, held, only_if_reordered=False) or by_position
    links = list(itertools.islice(_keys_into(table, held), MOST_LINKS))
    is_vocabulary = _link_as_vocabulary(table, name, held)
    for column, keys in links:
        table.columns |= split(f"{name}[{column}]", [held[key] if key in held else ABSENT for key in keys])  # noqa: SIM401
    if links:
        finest = max((keys for _, keys in links), key=lambda keys: len(set(keys)))
        _note_sharing(table, name, finest, lambda key: [held[key]] if key in held else [])
    return bool(links) or is_vocabulary


def _link_as_vocabulary(table: Table, name: str, held: Mapping[Any, Any]) -> bool:
    """Says of each caption whether it has a word that the dict lacks."""
    links, symbol_splitters = {}, _symbol_splitters(held)
    for column, cells in table.columns.items():
        tried = _spread(cells)
        if not all(isinstance(cell, str) for cell in tried):
            continue
        splitters = WORD_SPLITTERS if any(" " in cell for cell in tried) else symbol_splitters
        for number, words_of in enumerate(splitters):
            words = [word for cell in tried for word in words_of(cell)]
            if sum(word in held for word in words) * 2 > len(words) > len(tried):
                links[f"word outside {name} in {column}" + "'" * number] = [
                    int(not all(map(held.__contains__, words_of(str(cell))))) for cell in cells
                ]
    table.columns |= links
    return bool(links)


def _symbol_splitters(held: Mapping[Any, Any]) -> list[Callable[[str], list[str]]]:
    """For text without spaces, such as a formula: the dict's longest symbol, or else one letter."""
    if len(held) > MOST_SYMBOLS or not all(isinstance(key, str) and key for key in held):
        return []
    return [re.compile("|".join([*map(re.escape, sorted(held, key=len, reverse=True)), "."])).findall]


def _link_few(table: Table, name: str, held: Rows) -> None:
    """Files to skip, or labels to put right, are too few to be found by trying some samples."""
    if isinstance(held, Table):
        cells = held.columns.get("", [])
        are_keys = set(map(type, cells)) <= {str, int} and len(set(cells)) == len(cells)
        held = dict.fromkeys(cells, 1) if are_keys else {}
    # A column of plain numbers is far cheaper than one with blanks.
    otherwise = -1 if set(map(type, held.values())) == {int} else ABSENT
    for column, keys in itertools.islice(_few_keys_into(table, held), MOST_LINKS):
        table.columns[f"{name}[{column}]"] = [held.get(key, otherwise) for key in keys]


def _few_keys_into(table: Table, keyed: Mapping[Any, Any]) -> list[tuple[str, list[Any]]]:
    if keyed and all(type(key) is int and 0 <= key < table.length for key in keyed):
        return [(INDEX, table.columns[INDEX])]
    tried = [os.fspath(key) for key in _spread(list(keyed))[:8] if isinstance(key, str | os.PathLike)]
    found: list[tuple[str, list[Any]]] = []
    for column, text in table.texts().items() if tried else ():
        # Spelling every path in each way would take far longer than this search.
        near = [key for key in tried if key in text]
        if any(start + key + end in text for key in near for start in {"\0", "/", os.sep} for end in "\0."):
            spelt = (list(map(spell, table.columns[column])) for spell in PATH_SPELLINGS)
            found += itertools.islice(((column, keys) for keys in spelt if keyed.keys() & keys), 1)
    return found


def _link_by_position(table: Table, name: str, other: Table) -> bool:
    def leads_there(cells: list[Any]) -> bool:
        are_rows = set(map(type, cells)) == {int} and min(cells) >= 0 and max(cells) < other.length
        return are_rows and len(set(cells)) * 2 > min(table.length, other.length) > MOST_FIELDS

    if other.length <= MOST_FIELDS:
        return False
    found = [(c, cells) for c, cells in table.columns.items() if not c.endswith(INDEX) and leads_there(cells)]
    for column, rows in found[:MOST_LINKS]:
        table.adopt(other.take(rows), _prefix(f"{name}[{column}]", other))
    if found:
        finest = max((rows for _, rows in found), key=lambda rows: len(set(rows)))
        _note_sharing(table, name, finest, lambda row: [cells[row] for cells in other.columns.values()])
    return bool(found)


def _link_by_value(table: Table, name: str, other: Table, only_if_reordered: bool) -> bool:
    """Gives each sample the rows that name it, as a table of boxes does."""
    if len(other.columns) < 2:
        return False
    links = 0
    for own, cells in other.columns.items():
        if not set(map(type, cells)) <= ({str} if only_if_reordered else {str, int}) or own.endswith(INDEX):
            continue
        for column, keys in _keys_into(table, set(cells)):
            if links == MOST_LINKS or len(set(_spread(keys))) * 2 <= len(_spread(keys)) or keys == cells:
                continue
            groups: dict[Any, list[dict[str, Any]]] = {}
            for key, row in zip(cells, zip(*other.columns.values(), strict=True), strict=True):
                groups.setdefault(key, []).append(dict(zip(other.columns, row, strict=True)))
            table.columns[f"{name}[{own}={column}]"] = [groups.get(key, []) for key in keys]
            links += 1
    return links > 0


def _spread(cells: list[Any]) -> list[Any]:
    return cells[:: len(cells) // KEYS_TRIED + 1]


def _keys_into(table: Table, keyed: Any) -> Iterator[tuple[str, list[Any]]]:
    """The columns that hold keys of `keyed`, as they are or as a part of a path. The index comes last."""
    for column, cells in sorted(table.columns.items(), key=lambda item: item[0].endswith(INDEX)):
        tried = _spread(cells)
        are_paths = all(isinstance(cell, str | os.PathLike) for cell in tried)
        if not are_paths and set(map(type, tried)) != {int}:
            continue
        kinds = (str, os.PathLike) if are_paths else int
        for spell in PATH_SPELLINGS if are_paths else SPELLINGS:
            if sum(spell(cell) in keyed for cell in tried) * 4 >= len(tried) > 0:
                yield column, [spell(cell) if isinstance(cell, kinds) else None for cell in cells]
                break
