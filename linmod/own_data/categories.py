"""Check the labels, and columns of text."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any
from unicodedata import normalize

import numpy as np

from linmod.language import tr
from linmod.own_data.columns import Column
from linmod.own_data.complaints import complaint_about
from linmod.own_data.gaps import gap_marks, gap_or_value

# Cross-validation needs a row of each class in each fold.
FOLDS = 5

# A confusion matrix of more classes cannot be read.
MAX_CLASSES = 50

MAX_CATEGORIES = 100

_WHOLE = re.compile(r"([-+]?(?:0|[1-9][0-9]{0,14}))(?:[.,]0{1,2})?")


def read_labels(labels: Column, literal: list[str]) -> Any:
    """Return the class of each text: integers if all are, or else text."""
    for mark in gap_marks(labels.texts, literal):
        raise gap_or_value(labels, mark)
    counts = labels.counts()
    if len(counts) < 2:
        raise ValueError(
            tr(
                "Column {name!r} has fewer than two classes. Check label=.",
                name=labels.name,
            )
        )
    if len(counts) > MAX_CLASSES:
        raise ValueError(
            tr(
                "Column {name!r} has {count} classes, and the limit is "
                "{most}. If it holds IDs or measurements, change label=.",
                name=labels.name,
                count=len(counts),
                most=MAX_CLASSES,
            )
        )
    check_spelling(labels, literal)
    if counts.min() < FOLDS:
        raise complaint_about(
            labels,
            labels.texts[counts.argmin()],
            tr(
                "Each class needs {least} rows, and this one has {count}. "
                "Correct it, or list it in missing= to leave its rows out. "
                "If the column holds IDs or measurements, change label=.",
                least=FOLDS,
                count=counts.min(),
            ),
        )
    texts = (text.replace("−", "-") for text in labels.texts)
    whole = [int(m[1]) for m in map(_WHOLE.fullmatch, texts) if m]
    return np.array(whole if len(set(whole)) == len(counts) else labels.texts)


def check_categories(column: Column, literal: list[str]) -> None:
    check_spelling(column, literal)
    # One kind of gap is one category, whatever it is called.
    marks = gap_marks(column.texts, literal)
    if len(marks) + (not column.filled.all()) > 1:
        raise gap_or_value(column, marks[0])


def spelling_key(text: str) -> str:
    """Return what the ways to write one category have in common.

    >>> {spelling_key(text) for text in ("yes", "Yes.", "ＹＥＳ。", '"yes"')}
    {'yes'}
    """
    key = normalize("NFKC", text).casefold().replace(" ", "")
    key = key.rstrip(".,;:!?。、").strip("\"'“”‘’") or key
    return re.sub(r"(?<=\d)[.,]0+$|^\+(?=\d)", "", key)


def check_spelling(column: Column, literal: Collection[str]) -> None:
    """Refuse a column that writes one category in two ways."""
    spellings = defaultdict(list)
    for text in column.texts:
        spellings[spelling_key(text)].append(text)
    for alike in spellings.values():
        if len(alike) > 1 and not all(text in literal for text in alike):
            counts = dict(zip(column.texts, column.counts(), strict=True))
            raise complaint_about(
                column,
                min(reversed(alike), key=counts.__getitem__),
                tr(
                    "The values {values} look like one category. Write them "
                    "alike or, if they differ, list them in literal=.",
                    values=alike,
                ),
            )


def like_ids(column: Column) -> bool:
    most = min(MAX_CATEGORIES, max(column.filled.sum() // 2, 10))
    return bool(len(column.texts) > most)


def check_category_count(column: Column) -> None:
    if like_ids(column):
        raise complaint_about(
            column,
            column.texts[0],
            tr(
                "The column has {count} different texts, like IDs, names or "
                "notes. List it in ignore= or, to keep it, in categories=. "
                "If it names a patient or the like, set groups= to it.",
                count=len(column.texts),
            ),
        )


def counting_order(text: str) -> str:
    """Pad the numbers in a text, so that 2 sorts before 10."""
    return re.sub(r"(?<![.\d])\d+", lambda digits: digits[0].zfill(20), text)
