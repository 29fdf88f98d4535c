"""From a file to its cells, in the rows that a spreadsheet shows."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from io import BytesIO, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from linmod.arrays import Ints
from linmod.language import tr
from linmod.own_data.columns import as_text
from linmod.own_data.complaints import joined, short
from linmod.own_data.decoding import decoded, wrong_encoding
from linmod.own_data.gaps import GAP

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 5_000
MAX_UNZIPPED_BYTES = 1_000_000_000

# The header is looked for in this many rows.
TOP = 100

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_FIGURES = re.compile(r"\W*\d[\W\d]*")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells, padded to a rectangle, and how many each row really has."""

    grid: Any
    widths: Ints
    origin: dict[str, str] = field(default_factory=dict)
    # The numbers that a workbook stores as such, and so without any doubt.
    exact: Collection[str] = ()
    # The first and last (row, column) of each block of merged cells.
    merged: Collection[tuple[tuple[int, int], tuple[int, int]]] = ()

    def unmerge(self, below: int) -> None:
        """Give each row the value of a merged cell that spans it."""
        for (first, left), (last, _) in self.merged:
            if first > below:
                block = self.grid[first : last + 1, left : left + 1]
                block[1:] = block[:1]

    def row(self, n: Any) -> list[str]:
        return self.grid[n, : self.widths[n]].tolist()

    def top(self) -> list[list[str]]:
        return list(map(self.row, range(min(TOP, len(self.widths)))))


def read_sheet(
    source: Any,
    expected: Collection[str],
    wanted: Callable[[list[Any]], bool],
    *,
    encoding: str | None,
    sep: str | None,
    sheet: str | None,
    decimal: str | None,
) -> Sheet:
    """Read a path, an open file, or a DataFrame of text.

    Of a workbook, take the sheet that has a ``wanted`` row near its top.
    """
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    content = _content(source)
    _check_size(len(content), MAX_BYTES)
    if isinstance(content, str):
        return _from_text(content.lstrip("\ufeff"), sep, {})
    if content.startswith(_WORKBOOKS):
        return _from_workbook(content, sheet, wanted, decimal or ".")
    text, encoding = decoded(content, encoding, expected)
    return _from_text(text, sep, {"encoding": encoding.replace("_", "-")})


def _content(source: Any) -> str | bytes:
    if hasattr(source, "read"):
        if source.seekable():
            source.seek(0)
        return source.read(MAX_BYTES + 1)
    path = Path(source).expanduser()
    try:
        _check_size(path.stat().st_size, MAX_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise file_error(path, error) from None


def file_error(path: Path, error: OSError) -> OSError:
    """Say in the reader's language why a file does not open."""
    if not isinstance(error, FileNotFoundError):
        message = tr(
            "{path} cannot be opened. It must be a file, not a folder; close "
            "it if it is open in Excel.",
            path=path,
        )
        return type(error)(message)
    folder = path.absolute().parent
    if not folder.is_dir():
        return FileNotFoundError(tr("There is no folder {path}.", path=folder))
    message = tr(
        "There is no file {name!r} in the folder {folder}.",
        name=path.name,
        folder=folder,
    )
    names = [neighbour.name for neighbour in folder.iterdir()]
    for name in get_close_matches(path.name, names, 1):
        message = joined(message, tr("Did you mean {name!r}?", name=name))
    return FileNotFoundError(message)


def _from_text(text: str, sep: str | None, origin: dict[str, str]) -> Sheet:
    # Excel obeys this line, and does not show it as a row.
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', text, re.I):
        text, sep = text[hint.end() :], sep or hint[1]
    if "\0" in text:
        raise ValueError(
            tr(
                "The file is not plain text: it has a null character. If it "
                "is UTF-16 or the like, set encoding=. Otherwise save it "
                "again as CSV or xlsx."
            )
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    sep = sep or _separator(text)
    if len(sep) > 1:
        raise ValueError(layout_advice())
    _check_size(text.count(sep) + text.count("\n"), MAX_CELLS)
    split = _split_quoted if '"' in text or not sep.isascii() else _split_plain
    return Sheet(*split(text, sep), origin | {"sep": sep})


def _separator(text: str) -> str:
    try:
        from clevercsv import Sniffer
    except ImportError:  # pyproject.toml says where
        raise ImportError(
            tr(
                "Finding a file's separator needs CleverCSV, which has no "
                "build for this Python. Set sep=, such as ',' or ';', or save "
                "the file as xlsx, or use Python 3.14."
            )
        ) from None
    sample = "".join(islice(StringIO(text[:50_000]), 25))
    return getattr(Sniffer().sniff(sample, ",;\t|"), "delimiter", "") or ","


def _split_plain(text: str, sep: str) -> tuple[Any, Ints]:
    """Without quotes a line is a row, and pandas splits it twice as fast."""
    lines = text.removesuffix("\n").split("\n")
    widths = np.array([line.count(sep) + 1 for line in lines])
    _check_shape(len(widths), widths.max())
    cells = pd.read_csv(
        StringIO("".join([sep * widths.max(), "\n", text, "\n"])),
        sep=sep,
        header=None,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
    )
    return cells.to_numpy()[1 : len(widths) + 1, :-1], widths


def _split_quoted(text: str, sep: str) -> tuple[Any, Ints]:
    reader = csv.reader(StringIO(text), delimiter=sep, skipinitialspace=True)
    cells: list[str] = []
    widths: list[int] = []
    line = 1
    try:
        for row in reader:
            if reader.line_num != line:
                _check_quotes(row, sep, widths)
            line = reader.line_num + 1
            cells += row
            widths.append(len(row))
    except csv.Error:
        raise _stray_quote(len(widths) + 1) from None
    return _padded(cells, widths)


def _check_quotes(row: list[str], sep: str, widths: list[int]) -> None:
    """Tell a cell of several lines from one that has swallowed rows."""
    width = next(filter(None, reversed(widths)), 0)
    lines = sep.join(row).strip("\r\n").splitlines()
    parts = (line.split(sep) for line in lines)
    whole = [len(cells) == width and _is_like(cells, row) for cells in parts]
    if width > 1 and sum(whole) > max(1, len(whole) / 2):
        raise _stray_quote(len(widths) + 1)
    if len(row) < 2 and len(lines) > 2 and sep in lines[-1]:
        raise _stray_quote(len(widths) + 1)


def _is_like(cells: list[str], example: list[str]) -> bool:
    """Say no if a line has only words where the example has figures."""
    words = [
        any(map(str.isalpha, cell)) and not GAP.fullmatch(cell.strip())
        for cell, known in zip(cells, example, strict=False)
        if _FIGURES.fullmatch(known)
    ]
    return not (words and all(words))


def _stray_quote(row: int) -> ValueError:
    return ValueError(
        tr(
            'Row {row} opens a quotation mark (") and does not close it, so '
            "the rows below run into one cell. Delete the mark, or close it.",
            row=row,
        )
    )


def _from_workbook(
    content: bytes,
    name: str | None,
    wanted: Callable[[list[Any]], bool],
    decimal: str,
) -> Sheet:
    try:
        if content.startswith(b"PK"):
            _check_extent(ZipFile(BytesIO(content)))
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        # calamine cannot list the merged cells of an ods file.
        merges = b"opendocument" not in content[:100]
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=merges)
            for title in book.sheet_names
            if name in (None, title)
        }
    except (CalamineError, BadZipFile):
        raise ValueError(
            tr(
                "The file does not open as an Excel workbook. It may be "
                "damaged, or have a password. Save it again as xlsx or CSV."
            )
        ) from None
    fitting = [
        title
        for title, sheet in sheets.items()
        if any(map(wanted, sheet.to_python(nrows=TOP)))
    ] or list(sheets)[:1]
    if len(fitting) != 1:
        raise ValueError(
            tr(
                "The workbook has the sheets {names}. Choose one with sheet=.",
                names=book.sheet_names,
            )
        )
    rows = sheets[fitting[0]].to_python(skip_empty_area=False)
    _check_shape(len(rows), max(map(len, rows), default=0))
    numbers = {
        cell: as_text(cell).replace(".", decimal)
        for cell in {c for row in rows for c in row if type(c) is float}
    }
    cells = (
        numbers[cell] if type(cell) is float else as_text(cell)
        for cell in chain.from_iterable(rows)
    )
    origin, exact = {"sheet": fitting[0]}, set(numbers.values())
    merged = sheets[fitting[0]].merged_cell_ranges if merges else ()
    return Sheet(*_padded(cells, list(map(len, rows))), origin, exact, merged)


def _check_extent(archive: ZipFile) -> None:
    """Refuse a vast sheet before its empty cells are given memory."""
    parts = archive.infolist()
    _check_size(sum(part.file_size for part in parts), MAX_UNZIPPED_BYTES)
    for part in parts:
        with archive.open(part) as xml:
            start = xml.read(4000)
        if end := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start):
            width = sum(26**k * (c - 64) for k, c in enumerate(end[1][::-1]))
            # The extent includes cells that are only formatted, and not read.
            _check_size(width * int(end[2]), 3 * MAX_CELLS)


def _from_frame(frame: pd.DataFrame) -> Sheet:
    if not all(map(pd.api.types.is_string_dtype, frame.dtypes)):
        raise ValueError(
            tr(
                "Give prepare the name of the file. Or, for a DataFrame: "
                "Keep header=None and dtype=str in read_csv."
            )
        )
    present = frame.notna().to_numpy()[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    return Sheet(frame.fillna("").to_numpy(object), present.sum(axis=1))


def _padded(cells: Iterable[str], lengths: list[int]) -> tuple[Any, Ints]:
    widths = np.array(lengths, int)
    _check_shape(len(widths), width := widths.max(initial=0))
    grid = np.full((len(widths), width), "", object)
    grid[np.arange(width) < widths[:, None]] = np.fromiter(cells, object)
    return grid, widths


def _check_shape(rows: int, columns: int) -> None:
    _check_size(columns, MAX_COLUMNS)
    _check_size(rows * columns, MAX_CELLS)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise ValueError(
            tr(
                "The file is too large. The limits are {megabytes} MB, "
                "{cells:,} cells, empty ones included, and {columns:,} "
                "columns. Save a part of it.",
                megabytes=MAX_BYTES // 10**6,
                cells=MAX_CELLS,
                columns=MAX_COLUMNS,
            )
        )


def layout_advice() -> str:
    return tr(
        "If the columns are not apart, set sep= to the character between "
        "them, such as ';' or '\\t'. A cell that contains that character "
        "needs double quotes."
    )


@contextmanager
def reading_advice() -> Iterator[None]:
    """Name the option to change when ``pandas.read_csv`` fails in the block.

    For those who hand `prepare` a DataFrame; a path needs none of this.

    >>> with reading_advice():  # doctest: +ELLIPSIS
    ...     pd.read_csv(BytesIO("种类".encode("gb18030")))
    Traceback (most recent call last):
    ValueError: The file is in another encoding. Set encoding= ...
    """
    try:
        yield
    except UnicodeError:
        raise wrong_encoding() from None
    except FileNotFoundError as error:
        raise file_error(Path(error.filename or ""), error) from None
    except ValueError as error:
        message = tr(
            "The rows do not form a table ({error}). No row may have more "
            "cells than the header. Set sep= and skiprows= in read_csv, or "
            "give prepare the name of the file.",
            error=short(str(error), 200),
        )
        raise ValueError(message) from None
