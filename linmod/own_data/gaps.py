"""Decide which cells are gaps."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from linmod.arrays import Floats
from linmod.language import tr
from linmod.own_data.columns import Column, listed, texts_of
from linmod.own_data.complaints import complaint_about

# The last three are what spreadsheets show for a formula that failed.
GAP = re.compile(
    r"#?n/?a|n\.a\.|<na>|nan|null|missing|[?.？]|缺失"
    r"|#(?:[^\W\d][\w/]*[!?]|nv|n/[db]|getting_data)|#{3,}|err:\d+",
    re.I,
)

# Among numbers, these may as well mean zero.
_GAP_OR_ZERO = re.compile(r"none|[-–—/]+|空", re.I)

GAP_CODES = (-99, -999, -9999, -99999, 999, 9999, 99999)

_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")


def declared_gaps(
    missing: Any, columns: list[Column], named: Callable[[str], Column]
) -> dict[str, list[str]]:
    """Say what ``missing=`` blanks in each column."""
    gaps: dict[str, list[str]] = {column.name: [] for column in columns}
    for entry in listed(missing):
        if isinstance(entry, tuple | list):
            name, value = texts_of([entry[0], entry[-1]])
            if len(entry) != 2 or value not in named(name).texts:
                raise ValueError(
                    tr(
                        "Nothing matches {entry!r} in missing=. Give a "
                        "column's name and one value, as the file has them.",
                        entry=entry,
                    )
                )
            gaps.setdefault(named(name).name, []).append(value)
        else:
            (value,) = texts_of([entry])
            for column in _meant_by(value, columns):
                gaps[column.name].append(value)
    return gaps


def _meant_by(value: str, columns: list[Column]) -> list[Column]:
    """Refuse to blank a number in columns where it may be a measurement."""
    if not _PLAIN_NUMBER.fullmatch(value):
        return columns
    holding = [c for c in columns if same_gaps([value], c.texts)]
    impossible = [
        column
        for column in columns
        if plain_value(value) in GAP_CODES
        and plain_value(value) < 0
        and all(
            plain_value(t) == plain_value(value)
            for t in _negative(column.texts)
        )
    ]
    if len(holding) > 1 and any(c not in impossible for c in holding):
        raise ValueError(
            tr(
                "{value!r} occurs in the columns {names}. Say in which it "
                "marks a gap, as missing=[('its name', {value!r})].",
                value=value,
                names=[column.name for column in holding],
            )
        )
    return list(dict.fromkeys(holding + impossible))


def _negative(texts: list[str]) -> Iterable[str]:
    return filter(re.compile(r"[-−]\W?\d").match, texts)


def plain_value(text: str) -> float:
    plain = _PLAIN_NUMBER.fullmatch(text)
    return float(text.replace(",", ".")) if plain else np.nan


def same_gaps(gaps: Collection[str], texts: list[str]) -> set[str]:
    """Find the gaps among the texts, with -999.0 counting as -999."""
    if not gaps:
        return set()
    forms = (
        re.sub(r"[.,]0+$", "", gap) + r"(?:[.,]0{1,2})?"
        if re.fullmatch(r"-?\d+(?:[.,]0{1,2})?", gap)
        else re.escape(gap)
        for gap in gaps
    )
    return set(filter(re.compile("|".join(forms)).fullmatch, texts))


def check_gap_codes(column: Column, values: Floats, real: Any) -> None:
    """Refuse a code such as -999 at either end, unless it is ``real``."""
    for k in (values.argmin(), values.argmax()) if len(values) else ():
        if values[k] in GAP_CODES and values[k] not in real:
            text = column.texts[k]
            advice = tr(
                "If this marks a gap, set missing=[{pair!r}]. If it is a "
                "real value, list it in literal=.",
                pair=(column.name, text),
            )
            raise complaint_about(column, text, advice)


def real_codes(literal: list[str]) -> list[float]:
    """Return the gap codes that ``literal=`` vouches for."""
    digits = (re.sub(r"[.,]0+\b|[^-\d]", "", text) for text in literal)
    return [value for value in map(plain_value, digits) if value in GAP_CODES]


def gap_marks(texts: Iterable[str], literal: Collection[str]) -> list[str]:
    return [
        text
        for text in texts
        if text not in literal
        and (GAP.fullmatch(text) or _GAP_OR_ZERO.fullmatch(text))
    ]


def without_marks(column: Column) -> Column:
    """Blank the marks that can only be gaps when they are among numbers."""
    return column.without(set(filter(GAP.fullmatch, column.texts)))


def gap_or_value(column: Column, text: str) -> ValueError:
    advice = tr(
        "If this marks a gap, list it in missing=. If it is a real value, "
        "list it in literal=."
    )
    return complaint_about(column, text, advice)
