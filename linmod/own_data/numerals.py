"""Read a column of numbers as spreadsheets write them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from typing import Self

import numpy as np

from linmod.arrays import Floats
from linmod.language import tr
from linmod.own_data.columns import Column
from linmod.own_data.complaints import complaint_about
from linmod.own_data.gaps import without_marks
from linmod.own_data.layout import Table

# How spreadsheets format money and percentages.
_UNITS = "%$€£¥"

# A Chinese keyboard can type each ASCII character in a full-width form.
_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {
    ord(typed): ord(meant) for typed, meant in ("−-", "’'", "￥¥")
}

_OTHER = {".": ",", ",": "."}

# 1,234 is a thousand times what it is in Germany.
_TWO_READINGS = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column that should hold numbers, in ASCII and less its unit."""

    column: Column
    plain: list[str]
    unit: str
    # The values, if the texts are all as a program would write them.
    simple: Floats | None


def numerals(column: Column) -> Numerals:
    if (simple := _simple(column.texts)) is None:
        column = without_marks(column)
        simple = _simple(column.texts)
    if simple is not None:
        return Numerals(column, column.texts, "", simple)
    whole, unit = "\n".join(column.texts).translate(_TO_ASCII), ""
    for sign in filter(whole.__contains__, _UNITS):
        at_an_end = rf"[-+]?[{sign}][^{sign}]+|[^{sign}]+[{sign}]"
        if all(map(re.compile(at_an_end).fullmatch, whole.split("\n"))):
            whole, unit = re.sub(rf" ?[{sign}] ?", "", whole), sign
            break
    return Numerals(column, whole.split("\n"), unit, None)


@dataclass(frozen=True)
class Notation:
    """What the options say, and what a file shows, of its decimal mark."""

    decimal: str | None = None
    thousands: str | None = None
    shown: str | None = None
    exact: Collection[str] = ()
    assumed: str | None = "."

    @classmethod
    def of(
        cls,
        columns: Iterable[Numerals],
        table: Table,
        decimal: str | None = None,
        thousands: str | None = None,
    ) -> Self:
        # A workbook's true numbers say nothing of those typed as text.
        typed = (
            [text for text in n.plain if text not in table.exact]
            if table.exact
            else n.plain
            for n in columns
        )
        marks = set(map(_shown_mark, typed)) - {None}
        shown = marks.pop() if len(marks) == 1 else None
        # Where the decimal mark is a comma, commas do not part the columns.
        commas = table.origin.get("sep") == "," or not table.origin
        assumed = "." if commas else None
        return cls(decimal, thousands, shown, table.exact, assumed)

    def read(
        self,
        numbers: Numerals,
        vouched: bool = False,
        habit: str | None = None,
    ) -> tuple[Floats, str | None]:
        """Return the value of each text, and the decimal mark if it is known.

        The column speaks first, then the file's other columns, and last the
        ``habit`` of the training file.
        """
        shown = _shown_mark(numbers.plain, self.exact) or self.shown
        mark = self.decimal or shown or habit
        if not mark:
            _check_one_reading(numbers, self.assumed)
        elif self.thousands == "" and mark != shown and not vouched:
            _check_one_reading(numbers, mark)
        values = _read_numbers(numbers, mark or ".", self.thousands)
        return values, mark or ("." if (values % 1).any() else None)


def _simple(texts: list[str]) -> Floats | None:
    if not "".join(texts).encode().translate(None, b"0123456789.+-"):
        with suppress(ValueError):
            return np.fromiter(map(float, texts), float, len(texts))
    return None


def has_digits(numbers: Numerals) -> bool:
    """Say whether digits are common enough to rule out plain categories."""
    texts = numbers.plain
    return bool(texts) and (
        numbers.simple is not None
        or 2 * len(list(filter(re.compile(r"\d").search, texts))) >= len(texts)
    )


def check_marks(decimal: str | None, thousands: str | None) -> str | None:
    """Return the decimal mark that the options give or imply."""
    if decimal not in (None, ".", ",") or (decimal and decimal == thousands):
        raise ValueError(
            tr("decimal= must be '.' or ',', and differ from thousands=.")
        )
    return decimal or _OTHER.get(thousands or "")


@cache
def _number(decimal: str, thousands: str | None) -> re.Pattern[str]:
    marks = _groupers(decimal, thousands)
    group = f"[{re.escape(marks)}]" if marks else ""
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[-+]?{digits}(?:[eE][-+]?[0-9]{{1,3}})?")


def _groupers(decimal: str, thousands: str | None) -> str:
    if thousands is None:
        return _OTHER[decimal] + " '"
    return " " if thousands.isspace() else thousands.translate(_TO_ASCII)


def _shown_mark(texts: list[str], exact: Collection[str] = ()) -> str | None:
    """Return the decimal mark of the first number that has one reading."""
    whole = "".join(texts)
    if "." in whole or "," in whole:
        for text in texts:
            marks = [m for m in _OTHER if _number(m, None).fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if text in exact and "." in text:
                return "."
    return None


def _check_one_reading(numbers: Numerals, assumed: str | None) -> None:
    """Refuse 1,234 or 1.234 when nothing in the file settles it.

    A column in which every number has the ``assumed`` mark is let pass.
    """
    doubtful = list(filter(_TWO_READINGS.fullmatch, numbers.plain))
    if doubtful:
        mark = doubtful[0][-4]
        if mark != assumed or not all(mark in text for text in numbers.plain):
            raise complaint_about(
                numbers.column,
                numbers.column.texts[numbers.plain.index(doubtful[0])],
                tr(
                    "Does {mark!r} separate thousands? If so, set "
                    "thousands={mark!r}. If not, set decimal={mark!r} and "
                    "leave thousands= out.",
                    mark=mark,
                ),
            )


def _read_numbers(
    numbers: Numerals, decimal: str, thousands: str | None
) -> Floats:
    """Return the value of each text."""
    whole = "\n".join(numbers.plain)
    if numbers.simple is not None and (decimal == "." or "." not in whole):
        values = numbers.simple
    else:
        number = _number(decimal, thousands)
        for odd in filterfalse(number.fullmatch, numbers.plain):
            raise _no_number(numbers, odd, decimal, thousands)
        for mark in _groupers(decimal, thousands):
            whole = whole.replace(mark, "")
        values = np.array(whole.replace(decimal, ".").split(), float)
    for k in np.flatnonzero(abs(values) > 1e100):
        raise _no_number(numbers, numbers.plain[k], decimal, thousands)
    return values


def _no_number(
    numbers: Numerals, odd: str, decimal: str, thousands: str | None
) -> ValueError:
    if re.fullmatch(r"[-+]?\d[\d.,' ]*", odd):
        advice = tr(
            "That is no number with decimal={decimal!r} and "
            "thousands={thousands!r}. Set them as the file has them, or "
            "list the column in categories= or ignore=.",
            decimal=decimal,
            thousands=_groupers(decimal, thousands)[:1],
        )
    else:
        advice = tr(
            "The column has digits, but this is no number. If it carries a "
            "unit, remove the unit in the file. If it marks a gap, list it "
            "in missing=. If the row is no example, list its number in "
            "skip=. If the column holds IDs or dates, list it in ignore=; if "
            "it names a patient or the like, set groups= to it; if it holds "
            "categories, list it in categories=."
        )
    column = numbers.column
    return complaint_about(
        column, column.texts[numbers.plain.index(odd)], advice
    )


def check_measurements(column: Column, values: Floats) -> None:
    """Refuse numbers that may be IDs or codes."""
    if not len(values) or (values % 1).any():
        return
    steps = np.diff(values[column.codes[column.filled]])
    serial = (steps >= 0).all() or (steps <= 0).all()
    unique = len(values) > 0.9 * column.filled.sum()
    padded = any(map(re.compile(r"0\d+").fullmatch, column.texts))
    if padded or unique or (serial and len(values) > 10):
        raise complaint_about(
            column,
            column.texts[0],
            tr(
                "These whole numbers look like IDs or codes, which can give "
                "the label away. List the column in ignore= if they are IDs, "
                "in categories= if codes, and in numbers= if measurements. "
                "If rows of one patient or the like share an ID, set groups= "
                "to the column."
            ),
        )
