"""Find the table on a sheet: its header, and the rows that are examples."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import Any
from unicodedata import normalize

import numpy as np

from linmod.arrays import Ints
from linmod.language import tr
from linmod.own_data.columns import Column, as_text, listed, tidy
from linmod.own_data.complaints import each_column, joined, short
from linmod.own_data.files import (
    MAX_COLUMNS,
    TOP,
    Sheet,
    layout_advice,
    read_sheet,
)
from linmod.own_data.gaps import GAP

_NUMBER = re.compile(r"[-+−]?[$€£¥￥]?[.,]?\d[\d.,eE+\- ]*[%€]?")

# <0.5 is a measurement, and a dash is a gap.
_UNIT = re.compile(r"[^-–—\d<>≤≥＜＞]")

# What a line of units may have over a column of text.
_NO_UNIT = re.compile(r"[-–—/]+|[(\[（].*[)\]）]")


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    rows: Ints
    header_row: int
    skipped: list[int]
    origin: dict[str, str]
    exact: Collection[str]

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def has(self, name: str) -> bool:
        return _key(name) in map(_key, self.names)

    def find(self, name: str) -> list[Column]:
        return [self.columns[k] for k in _matching(name, self.names)]

    def column(self, name: str) -> Column:
        return self.columns[position(name, self.names)]


def position(name: str, header: list[str]) -> int:
    """Find the one column of this name or, if none, of a name like it."""
    first, *others = _matching(name, header)
    if others:
        raise ValueError(
            tr(
                "Two columns are called {name!r}. Rename one in the file.",
                name=name,
            )
        )
    return first


def positions(names: Collection[str], header: list[str]) -> dict[str, int]:
    """Find a column for each name; ``t`` cannot stand for ``T`` as well."""
    found = each_column(lambda name: position(name, header), names)
    claims = Counter(found.values())
    for name, k in found.items():
        if claims[k] > 1 and name != header[k]:
            raise _no_such_column(name, header)
    return found


def _matching(name: str, header: list[str]) -> list[int]:
    if header.count(name) == 1:
        return [header.index(name)]
    key = _key(name)
    if found := [k for k, cell in enumerate(header) if _key(cell) == key]:
        return found
    raise _no_such_column(name, header)


def read_table(
    source: Any,
    names: list[str],
    words: Collection[str],
    skip: Iterable[int],
    **options: Any,
) -> Table:
    """Read the table whose header has the ``names``.

    The ``words`` are others that its text is expected to hold.
    """
    keys = set(map(_key, names))

    def wanted(row: list[Any]) -> bool:
        return keys <= {_key(as_text(cell)) for cell in row}

    sheet = read_sheet(source, {*names, *words}, wanted, **options)
    skipped = set(map(int, listed(skip)))
    top = [[] if n in skipped else row for n, row in enumerate(sheet.top(), 1)]
    at = _header_index(top, names)
    header = list(map(tidy, top[at]))
    sheet.unmerge(below=at)
    rows, grid, margins = _body(sheet, at, header, skipped)
    columns = [
        Column.of(name, rows, cells)
        for name, cells in zip(chain(header, repeat("")), grid.T, strict=False)
    ]
    columns = [column for column in columns if column.name or column.texts]
    left_out = sorted({*margins, *(n for n in skipped if n > at + 1)})
    table = Table(columns, rows, at + 1, left_out, sheet.origin, sheet.exact)
    _check_header(table, top, names)
    return table


@lru_cache(MAX_COLUMNS * 2)
def _key(name: str) -> str:
    return re.sub(r"[\s_]", "", normalize("NFKC", tidy(name)).casefold())


def _filled(row: Iterable[str]) -> list[str]:
    return list(filter(None, map(tidy, row)))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def _header_index(top: list[list[str]], names: list[str]) -> int:
    """Take the first row with most of the names; a title is too narrow."""
    keys = set(map(_key, filter(None, names)))
    sizes = [len(row) - row.count("") - row.count(" ") for row in top]
    if not any(map(_filled, top)):
        raise ValueError(tr("The file is empty."))
    typical = np.median([size for size in sizes if size])
    best, at = (-1, False), 0
    for n in (n for n, row in enumerate(top) if any(map(tidy, row))):
        found = len(keys.intersection(map(_key, _filled(top[n]))))
        if (rank := (found, sizes[n] > typical / 2)) > best:
            best, at = rank, n
        if best == (len(keys), True):
            break
    if not best[0]:
        _check_not_an_example(top[at], next(filter(any, top[at + 1 :]), []))
        raise _no_such_column(names[0], _filled(top[at]))
    return at


def _check_not_an_example(header: list[str], below: list[str]) -> None:
    numbers = list(map(_is_number, header))
    if any(numbers) and numbers == list(map(_is_number, below)):
        raise _no_header(header)


def _check_header(
    table: Table, top: list[list[str]], names: list[str]
) -> None:
    """Refuse a header that is an example, or that has examples above it."""
    header = top[table.header_row - 1]
    for column in table.find(names[0]):
        if column.name in column.texts and len(table.rows):
            below = [str(c.cells()[0]) for c in table.columns]
            _check_not_an_example(table.names, below)
    for n, row in enumerate(top[: table.header_row - 1], 1):
        full = len(_filled(row)) >= len(_filled(header)) > 2
        if full and any(map(_is_number, row[:1] + row[2:])):
            cells = dict(zip(map(tidy, header), map(tidy, row), strict=False))
            if any(cells.get(c.name) in c.texts for c in table.columns):
                raise ValueError(
                    tr(
                        "Row {row} looks like an example, but stands above "
                        "the header in row {header}. Move the header up, or "
                        "leave the row out with skip=[{row}].",
                        row=n,
                        header=table.header_row,
                    )
                )


def _body(
    sheet: Sheet, at: int, header: list[str], skipped: set[int]
) -> tuple[Ints, Any, list[int]]:
    """Return the examples' rows, their cells, and the rows of other text."""
    widths, cells = sheet.widths, sheet.row
    body = np.arange(at + 1, len(widths))
    body = body[~np.isin(body + 1, list(skipped))]
    empty = body
    for column in sheet.grid.T:
        if len(empty):
            empty = empty[~Column.of("", empty, column[empty]).filled]
    body = body[~np.isin(body, empty)]
    named = max(k for k, name in enumerate(header, 1) if name)
    width = len(header)
    # A separator may end every example but not the header, or the reverse.
    if (
        len(body)
        and (usual := int(np.bincount(widths[body]).argmax())) >= named
    ):
        beyond = (cells(n)[width:] for n in body) if usual > width else ()
        width = width if any(map(_filled, beyond)) else usual
    notes = _notes_below(body, cells) if named > 2 else []
    body = body[: len(body) - len(notes)]
    for n in body[widths[body] != width]:
        raise _ragged(n + 1, cells(n), width)
    unbroken = len(body) and body[-1] - body[0] < len(body)
    grid = sheet.grid[
        slice(body[0], body[-1] + 1) if unbroken else body, :width
    ]
    if len(body) > 1 and _holds_units(grid[0], grid[1:TOP]):
        notes, body, grid = [body[0], *notes], body[1:], grid[1:]
    return body + 1, grid, [int(n) + 1 for n in notes]


def _notes_below(body: Ints, cells: Callable[[int], list[str]]) -> list[int]:
    """Find the lines of words alone that an empty row parts from the table."""
    last = body[np.flatnonzero(np.diff(body) > 1).max(initial=-1) + 1 :]
    alone = (
        len(words := _filled(cells(n))) == 1
        and not _is_number(words[0])
        and bool(tidy(cells(n)[0]))
        for n in last
    )
    return last.tolist() if len(last) < len(body) and all(alone) else []


def _holds_units(row: Any, below: Any) -> bool:
    """Say whether a row has words over the numbers, and no cell of data."""
    units = 0
    for cell, under in zip(map(tidy, row), below.T, strict=True):
        if _is_number(cell) or GAP.fullmatch(cell):
            return False
        if cell:
            values = _filled(under)
            numeric = sum(map(_is_number, values)) > len(values) / 2
            if numeric:
                units += bool(_UNIT.match(cell))
            elif cell in values or not _NO_UNIT.fullmatch(cell):
                return False
    return units > 1


def _ragged(row: int, cells: list[str], width: int) -> ValueError:
    shown = [short(cell, 30) for cell in cells[:12]]
    if len(cells) < width:
        message = tr(
            "Row {row} has too few cells: {cells}. Complete it, and look for "
            "a stray quotation mark. If it is a note, leave it out with "
            "skip=[{row}].",
            row=row,
            cells=shown,
        )
        return ValueError(message)
    message = tr(
        "Row {row} has more cells than the header: {cells}.",
        row=row,
        cells=shown,
    )
    return ValueError(joined(message, layout_advice()))


def _no_such_column(name: str, header: list[str]) -> ValueError:
    message = tr(
        "No column is called {name!r}; the header reads {header}. If that "
        "looks right, correct the name. If its letters are garbled, set "
        "encoding=.",
        name=name,
        header=[short(cell) for cell in header[:30]],
    )
    return ValueError(
        joined(message, layout_advice()) if len(header) < 2 else message
    )


def _no_header(row: list[str]) -> ValueError:
    return ValueError(
        tr(
            "The file seems to have no header: {cells} looks like an example. "
            "Add a first row that names each column.",
            cells=[short(cell, 30) for cell in row[:12]],
        )
    )
