"""Write answers so that a spreadsheet shows them as they are."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from linmod.language import tr
from linmod.own_data.files import file_error

_SEPARATORS = {".csv": ",", ".tsv": "\t"}

# Excel in some countries also starts a cell after a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[-+=@－＋＝＠])(?![-+][\d.]+$)')


def check_destination(to: str | Path, source: Any) -> None:
    path = Path(to).expanduser()
    if path.suffix.lower() not in (*_SEPARATORS, ".xlsx"):
        raise ValueError(tr("to= must end in .csv, .tsv or .xlsx."))
    source = source if isinstance(source, str | Path) else _name(source)
    source = Path(source).expanduser()
    if path.exists() and source.exists() and path.samefile(source):
        raise ValueError(
            tr("to= names the file being read, whose data would be lost.")
        )


def _name(file: Any) -> str:
    return (
        ""
        if isinstance(file, pd.DataFrame)
        else str(getattr(file, "name", ""))
    )


def write_answers(answers: pd.DataFrame, to: str | Path) -> None:
    path = Path(to).expanduser()
    table = answers.reset_index(allow_duplicates=True)
    if sep := _SEPARATORS.get(path.suffix.lower()):
        content = _as_text(table, sep)
    else:
        content = _as_workbook(table)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise file_error(path, error) from None


def _as_text(table: pd.DataFrame, sep: str) -> bytes:
    for k, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            cells = table.iloc[:, k]
            safe = {text: _inert(text) for text in cells.dropna().unique()}
            table.isetitem(k, cells.map(safe))
    header = list(map(_inert, table.columns))
    text = table.to_csv(sep=sep, index=False, header=header)
    # Without the byte-order mark, Excel garbles Chinese.
    return text.encode("utf-8-sig")


def _inert(text: str) -> str:
    """Put an apostrophe where a spreadsheet would start a formula.

    >>> _inert("=1+1"), _inert("-1.5"), _inert("a-b")
    ("'=1+1", '-1.5', 'a-b')
    """
    return _FORMULA.sub("'", text)


def _as_workbook(table: pd.DataFrame) -> bytes:
    content = BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        sheet = writer.book.add_worksheet()
        sheet.add_write_handler(str, type(sheet).write_string)
        table.to_excel(writer, sheet_name=sheet.name, index=False)
    return content.getvalue()
