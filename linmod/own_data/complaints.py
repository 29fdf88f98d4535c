"""Errors that point at a cell, and say what to do about it."""

import warnings
from collections.abc import Callable, Iterable
from typing import TypeVar

from linmod.language import tr
from linmod.own_data.columns import Column

MAX_COMPLAINTS = 10

T = TypeVar("T")


class DataWarning(UserWarning):
    """The data were read, but a result may not mean what it seems to."""


def warn(message: str) -> None:
    """Warn at the line that called the caller."""
    warnings.warn(message, DataWarning, stacklevel=3)


def complaint_about(column: Column, text: str, advice: str) -> ValueError:
    """Point at the first cell of the column that holds this text."""
    place = tr(
        "Column {name!r}, row {row}, holds {value!r}.",
        name=column.name,
        row=column.first_row(text),
        value=short(text),
    )
    return ValueError(joined(place, advice))


def each_column(
    read: Callable[[str], T], names: Iterable[str]
) -> dict[str, T]:
    """Read every column, and raise one error for all that fail."""
    results, complaints = {}, []
    for name in names:
        try:
            results[name] = read(name)
        except ValueError as complaint:
            complaints.append(str(complaint))
            if len(complaints) == MAX_COMPLAINTS:
                break
    if complaints:
        raise ValueError("\n".join(complaints))
    return results


def joined(first: str, second: str) -> str:
    """Join two sentences; Chinese puts no space between them."""
    return first + ("" if first.endswith("。") else " ") + second


def short(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[:most] + "…"


def some(items: Iterable[object], most: int = 5) -> str:
    """List the first few.

    >>> some(range(9), 3)
    '0, 1, 2, …'
    """
    texts = list(map(str, items))
    return ", ".join([*texts[:most], "…"][: len(texts)])
