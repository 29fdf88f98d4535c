"""Find what would make a cross-validated error look better than it is."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linmod.arrays import Ints
from linmod.language import tr
from linmod.own_data.categories import FOLDS, check_spelling
from linmod.own_data.columns import Column
from linmod.own_data.gaps import gap_marks

# A column tells the label if it leaves this share of the baseline's errors.
_TELLING = 0.05

# Fewer values than this are more like a category than like patients.
_MANY_GROUPS = 8


class Audit(NamedTuple):
    originals: Ints
    copied: bool
    notes: list[str]


def audit(X: pd.DataFrame, y: Any, rows: Ints) -> Audit:
    """Look for copied rows, and for a column that restates the label."""
    classes = pd.factorize(y)[0]
    baseline = len(y) - np.bincount(classes).max()
    kinds, log_chance, notes = classes, _log_collision(classes), []
    for name, cells in X.items():
        numeric = cells.dtype.kind == "f"
        codes = _ranks(cells.to_numpy()) if numeric else pd.factorize(cells)[0]
        codes = codes - codes.min()
        if _errors(codes, classes, numeric) <= _TELLING * baseline:
            notes.append(
                tr(
                    "Column {name!r} alone gives the label away. If it was "
                    "recorded after the outcome, or worked out from it, list "
                    "it in ignore=. If it names a patient or the like, set "
                    "groups= to it.",
                    name=name,
                )
            )
        if kinds.max() < len(y) - 1:
            kinds = pd.factorize(kinds * (codes.max() + 1) + codes)[0]
            log_chance += _log_collision(codes)
    originals = np.unique(kinds, return_index=True)[1][kinds]
    copies = np.flatnonzero(originals != np.arange(len(y)))
    # Columns of few values make equal rows by chance, related ones more so.
    by_chance = np.exp(log_chance) * len(y) * (len(y) - 1) / 2
    copied = bool(len(copies) > 3 * by_chance + 2 * by_chance**0.5)
    if copied:
        notes.append(
            tr(
                "Rows that repeat an earlier row: {count}; row {copy} is the "
                "same as row {original}. Delete them if they are copies. "
                "folds() keeps equal rows together, so that no model is "
                "tested on a row that it has seen.",
                count=len(copies),
                copy=rows[copies[0]],
                original=rows[originals[copies[0]]],
            )
        )
    return Audit(originals, copied, notes)


def _ranks(values: Any) -> Ints:
    """Number the different values in order, the gaps last."""
    return np.unique(values, return_inverse=True)[1]


def _log_collision(codes: Ints) -> float:
    """Return the log of the chance that two rows have the same code."""
    return float(np.log(np.sum((np.bincount(codes) / len(codes)) ** 2)))


def _errors(codes: Ints, classes: Ints, ordered: bool) -> int:
    """Count the rows that a rule on this one column gets wrong.

    The rule gives each value its commonest class. That is no feat for a
    value seen once, so it pays for each of those, or else for each cut
    between neighbouring values beyond the K - 1 that it needs.
    """
    values, K = codes.max() + 1, classes.max() + 1
    counts = np.bincount(codes * K + classes, minlength=values * K)
    counts = counts.reshape(values, K)
    best = counts.argmax(axis=1)
    wrong = len(codes) - counts[np.arange(values), best].sum()
    price = np.sum(np.bincount(codes) == 1)
    if ordered:
        price = min(price, max(np.count_nonzero(np.diff(best)) - K + 1, 0))
    return int(wrong + price)


def likely_groups(ignored: Iterable[Column], labelled: Any) -> list[str]:
    """Suggest ``groups=`` for ignored columns whose many values repeat."""
    notes = []
    for column in ignored:
        sizes = np.bincount(column.codes[labelled & column.filled])
        sizes = sizes[sizes > 0]
        shared = sizes[sizes > 1].sum()
        if len(sizes) >= _MANY_GROUPS and shared >= labelled.sum() / 5:
            notes.append(
                tr(
                    "The ignored column {name!r} has {count} values in {rows} "
                    "rows. If it names a patient or the like, set "
                    "groups={name!r}. Otherwise a model is tested on patients "
                    "that it has seen, and its error looks too small.",
                    name=column.name,
                    count=len(sizes),
                    rows=sizes.sum(),
                )
            )
    return notes


def read_groups(column: Column, labelled: Any, literal: list[str]) -> Any:
    """Return the group of each labelled row."""
    check_spelling(column, literal)
    column = column.without(set(gap_marks(column.texts, literal)))
    for row in column.rows[labelled & ~column.filled]:
        raise ValueError(
            tr(
                "Column {name!r} gives no group for row {row}. Fill it in, "
                "or leave the row out with skip=[{row}].",
                name=column.name,
                row=row,
            )
        )
    members = column.cells()[labelled]
    if len(set(members)) < FOLDS:
        raise ValueError(
            tr(
                "Column {name!r} has {count} groups, and cross-validation "
                "needs {least}. Check groups=.",
                name=column.name,
                count=len(set(members)),
                least=FOLDS,
            )
        )
    return members


def check_spread(y: Any, members: Any) -> None:
    """Refuse a class that would be held out whole, and never learnt."""
    groups = pd.Series(members).groupby(y).unique()
    for name, (group, *others) in groups.items():
        if not others:
            raise ValueError(
                tr(
                    "The class {name!r} occurs only in the group {group!r}, "
                    "so no model can be tested on it. Add another group that "
                    "has it, or list it in missing= to leave its rows out.",
                    name=name,
                    group=group,
                )
            )
