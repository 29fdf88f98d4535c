"""A file that has been read, and how it is shown."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from linmod.arrays import Ints
from linmod.language import tr
from linmod.own_data.categories import FOLDS
from linmod.own_data.complaints import short, some
from linmod.plots.tables import Table


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """Features and labels, with a row for each labelled example.

    Print it, or end a notebook's cell with it, to see what was read.

    Attributes
    ----------
    X : DataFrame of shape (N, d)
        Columns of floats and columns of text; a gap is NaN.
    y : array of shape (N,)
        Integers if every label is one, and otherwise text.
    unlabelled : DataFrame of shape (M, d)
        The rows without a label, read in the same way and ready to be
        predicted. Its index is the row that a spreadsheet shows.
    label : str
        The name of the label's column.
    rows : array of shape (N,)
        Each example's row in the spreadsheet.
    groups : array of shape (N,), or None
    originals : array of shape (N,)
        The index of the first example with the same features and label.
    copied : bool
        Whether more examples are equal than chance explains.
    notes : list of str
        What `prepare` warned of.
    origin : dict
        The ``encoding`` and ``sep``, or the ``sheet``; the ``header``'s row;
        and the rows below it that were ``skipped``.
    """

    X: pd.DataFrame
    y: Any
    unlabelled: pd.DataFrame
    label: str = ""
    rows: Any = None
    groups: Any = None
    originals: Any = None
    copied: bool = False
    notes: list[str] = field(default_factory=list)
    origin: dict[str, Any] = field(default_factory=dict)

    def folds(self, seed: int = 0) -> list[tuple[Ints, Ints]]:
        """Return five stratified splits, for scikit-learn's ``cv=``.

        A group stays in one fold. Without groups, so do copies of a row.
        """
        everyone = np.arange(len(self.y))
        options = {"n_splits": FOLDS, "shuffle": True, "random_state": seed}
        if self.groups is not None:
            splitter = StratifiedGroupKFold(**options)
            return list(splitter.split(everyone, self.y, self.groups))
        leaders = self.originals if self.copied else everyone
        dealt = np.unique(leaders)
        if np.unique(self.y[dealt], return_counts=True)[1].min() < FOLDS:
            leaders = dealt = everyone
        splits = StratifiedKFold(**options).split(dealt, self.y[dealt])
        held = (np.isin(leaders, dealt[test]) for _, test in splits)
        return [(everyone[~out], everyone[out]) for out in held]

    def _tables(self) -> list[Table]:
        classes, counts = np.unique(self.y, return_counts=True)
        sizes = (
            f"{short(str(name))} ({count})"
            for name, count in zip(classes, counts, strict=True)
        )
        settings = [
            f"{option}={self.origin[option]!r}"
            for option in ("sheet", "encoding", "sep")
            if option in self.origin
        ]
        facts = {
            tr("read with"): ", ".join(settings),
            tr("row of the header"): self.origin.get("header"),
            tr("rows left out"): some(self.origin.get("skipped", ())),
            tr("labelled examples"): len(self.y),
            tr("classes of {name}", name=self.label): some(sizes, 10),
            tr("rows without a label"): len(self.unlabelled),
        }
        if self.groups is not None:
            facts[tr("number of groups")] = len(set(self.groups))
        if self.originals is not None:
            repeats = len(self.y) - len(np.unique(self.originals))
            facts[tr("rows equal to an earlier one")] = repeats
        facts = {fact: value for fact, value in facts.items() if value}
        tables = [
            Table({tr("the file"): facts, tr("as read"): facts.values()}),
            column_table(self.X),
        ]
        if self.notes:
            tables.append(Table({tr("take care"): self.notes}))
        return tables

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._tables()))

    def _repr_html_(self) -> str:
        return "<br>\n".join(table._repr_html_() for table in self._tables())


def column_table(X: Any) -> Table:
    """Tabulate how each column of a DataFrame was read."""
    kinds, values = [], []
    for _, column in X.items():
        if column.dtype.kind in "iuf":
            kinds.append(tr("numbers"))
            values.append(f"{column.min():g} … {column.max():g}")
        else:
            kinds.append(tr("categories"))
            values.append(some(column.value_counts().index, 4))
    return Table(
        {
            tr("column"): X.columns,
            tr("read as"): kinds,
            tr("values found"): values,
            tr("gaps"): X.isna().sum(),
        }
    )
