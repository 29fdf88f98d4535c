"""The table of a logistic regression, as a paper would print it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from linmod.estimators.logistic import LogisticRegression
from linmod.estimators.warning import held_back
from linmod.language import tr
from linmod.own_data.categories import counting_order, spelling_key
from linmod.own_data.columns import texts_of
from linmod.own_data.complaints import some, warn
from linmod.own_data.layout import position
from linmod.own_data.prepared import Prepared
from linmod.own_data.rules import attached


def coefficients(
    data: Prepared,
    reference: Mapping[str, Any] | None = None,
    *,
    level: float = 0.95,
) -> pd.DataFrame:
    """Fit logistic regression without a penalty, and return its summary.

    Numbers stay in the file's units. Each category is set against a
    reference, and so is each class. Rows with a gap are left out, since a
    filled gap would make the standard errors too small.

    Parameters
    ----------
    data : Prepared
    reference : dict, optional
        The reference category of a column, or the reference class of the
        label. By default it is the first in sorted order.
    level : float
        The confidence of the intervals.

    Returns
    -------
    DataFrame
        As `LogisticRegression.summary` gives it. A row ``sex: m vs f`` is
        for the category m against the reference f. The name of the columns'
        axis says, in the same way, whose odds these are.

    Examples
    --------
    >>> X = pd.DataFrame({"sex": list("ffffmmmm")})
    >>> data = Prepared(X, np.array([0, 0, 1, 1, 0, 1, 1, 1]), X[:0], "ill")
    >>> coefficients(data)["odds_ratio"].round(2).to_dict()
    {'intercept': 1.0, 'sex: m vs f': 3.0}
    """
    names = [*data.X, data.label]
    chosen = {
        names[position(name, names)]: value
        for name, value in (reference or {}).items()
    }
    complete = data.X.notna().all(axis=1).to_numpy(copy=True)
    for name, rule in attached(data.X).items():
        if name in data.X and (mark := rule.get("gap")):
            complete &= (data.X[name] != mark).to_numpy()
    X, y = data.X[complete], data.y[complete]
    classes = _levels(data.label, y, chosen)
    if len(classes) < 2:
        raise ValueError(
            tr(
                "Too few rows are free of gaps. List the columns with most "
                "gaps in ignore=."
            )
        )
    terms = {}
    for name, cells in X.items():
        if cells.dtype.kind == "f" and name not in chosen:
            terms[name] = cells
        else:
            first, *others = _levels(name, cells, chosen)
            terms |= {_contrast(name, c, first): cells == c for c in others}
    design = pd.DataFrame(terms, dtype=float)
    table = _summary(design, pd.Index(classes).get_indexer(y), level)
    against: Any = classes[1]
    if len(classes) > 2:
        table = table.rename(dict(enumerate(classes)), level="class")
        against = "…"
    if not complete.all():
        warn(
            tr(
                "Rows left out for a gap: {count} of {total}.",
                count=np.sum(~complete),
                total=len(complete),
            )
        )
    if data.groups is not None or data.copied:
        warn(
            tr(
                "Rows of one group, or copies of a row, are not independent, "
                "so these standard errors are probably too small."
            )
        )
    return table.rename_axis(
        columns=_contrast(data.label, against, classes[0])
    )


def _contrast(name: str, value: Any, reference: Any) -> str:
    return tr(
        "{name}: {value} vs {reference}",
        name=name,
        value=value,
        reference=reference,
    )


def _levels(name: str, cells: Any, chosen: dict[str, Any]) -> list[Any]:
    """Sort the values of a column, and put its reference first."""
    if cells.dtype.kind == "f":
        raise ValueError(
            tr(
                "Column {name!r} was read as numbers. To give it a reference, "
                "list it in categories=.",
                name=name,
            )
        )
    values = sorted(set(cells.tolist()))
    if cells.dtype.kind != "i":
        values.sort(key=lambda text: counting_order(text.casefold()))
    if name not in chosen:
        return values
    (wanted,), texts = texts_of([chosen[name]]), texts_of(values)
    if wanted not in texts:
        wanted, texts = spelling_key(wanted), list(map(spelling_key, texts))
    if wanted not in texts:
        raise ValueError(
            tr(
                "Column {name!r} has no value {value!r} to be the reference. "
                "It has {values}.",
                name=name,
                value=chosen[name],
                values=some(map(repr, values), 10),
            )
        )
    return [values.pop(texts.index(wanted)), *values]


def _summary(design: pd.DataFrame, y: Any, level: float) -> pd.DataFrame:
    with held_back():
        fit = LogisticRegression(alpha=0).fit(design, y)
    if not fit.converged_:
        raise ValueError(
            tr(
                "There is no table, since the features separate some of the "
                "classes and the weights have no finite best value. Look for "
                "a column or a rare category that gives a class away, and "
                "leave it out."
            )
        )
    try:
        return fit.summary(design, level=level)
    except ValueError as error:
        raise ValueError(
            tr(
                "There is no table. A column that is constant, or follows "
                "from others, must be listed in ignore=. In detail: {error}",
                error=error,
            )
        ) from None
