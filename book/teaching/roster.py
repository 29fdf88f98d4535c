"""Read a class list from a spreadsheet."""

import re
from pathlib import Path

from book.teaching.course import EXAMPLE
from linmod.exercises.handout import alias
from linmod.language import tr
from linmod.own_data.layout import Table, read_table

# nbgrader's fields, each with the headings that fill it.
_DETAILS = {
    "first_name": ["first name"],
    "last_name": ["last name", "name", "姓名"],
    "email": ["email", "邮箱"],
}
# An id becomes a folder's name, and nbgrader reads that as a pattern.
_ID = re.compile(r"\w([\w.@-]*\w)?")


def read(file: Path, column: str) -> dict[str, dict[str, str]]:
    """Return each student's name and address by id, which stays text."""
    options = dict.fromkeys(["encoding", "sep", "sheet", "decimal"])
    words = [word for headings in _DETAILS.values() for word in headings]
    try:
        table = read_table(file, [column], words, (), **options)
    except ValueError as error:
        advice = tr(
            "This command has no encoding=, sep=, sheet= or skip=. Save the "
            "list as xlsx or CSV UTF-8, with one sheet and only a row of "
            "headings and the students. COLUMN=... names the heading of the "
            "ids, or --column without make."
        )
        raise ValueError(f"{file}: {error}\n{advice}") from None
    details = {
        field: _cells(table, found[0])
        for field, headings in _DETAILS.items()
        if (found := list(filter(table.has, headings)))
    }
    students, rows = {}, {alias(EXAMPLE): 0}
    for n, student in enumerate(_cells(table, column)):
        row = table.rows[n]
        if not _ID.fullmatch(student):
            raise ValueError(
                tr(
                    "Row {row} has the id {id!r}. An id holds only letters, "
                    "digits and . @ - _. If a spreadsheet has shortened it, "
                    "format the column as text and enter it again.",
                    row=row,
                    id=student,
                )
            )
        if rows.setdefault(alias(student), row) != row:
            raise ValueError(
                tr("Row {row}: the id {id!r} is taken.", row=row, id=student)
            )
        students[student] = {key: cells[n] for key, cells in details.items()}
    if not students:
        raise ValueError(tr("{file} lists no student.", file=file))
    return students


def _cells(table: Table, heading: str) -> list[str]:
    column = table.column(heading)
    return [[*column.texts, ""][code] for code in column.codes]
