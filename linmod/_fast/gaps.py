"""A quick proof of separation: a column with a gap between classes."""

import numpy as np

from linmod.algebra import ROUNDING
from linmod.arrays import Floats, Ints, Labels


def by_class(y: Labels) -> list[Ints]:
    """Return the rows of each class."""
    return [np.flatnonzero(y == k) for k in np.unique(y)]


def a_column_separates(X: Floats, classes: list[Ints]) -> bool:
    """Say whether a cut in some column has each class wholly on one side.

    Rows may lie on the cut. Among features, this is the commonest separation:
    a category or a pixel that one class never shows. Among scores, it is a
    class that lies apart. Newton's steps take dozens to show either.

    >>> classes = by_class(np.array([-1, 1, 1]))
    >>> a_column_separates(np.array([[0.0], [0], [1]]), classes)
    True
    """
    # Most columns are cleared by the first few rows of each class.
    suspects, _ = _cuts([X[rows[:200]] for rows in classes])
    if not suspects.any():
        return False
    has_cut, varies = _cuts([X[rows][:, suspects] for rows in classes])
    return bool(np.any(has_cut & varies))


def _cuts(classes: list[Floats]) -> tuple[np.ndarray, np.ndarray]:
    """Say which columns have such a cut, and which vary at all."""
    low, high = np.stack([[A.min(axis=0), A.max(axis=0)] for A in classes], 1)
    order = np.argsort(low + high, axis=0)
    low, high = (np.take_along_axis(A, order, axis=0) for A in (low, high))
    below = np.maximum.accumulate(high)
    above = np.minimum.accumulate(low[::-1])[::-1]
    varies = below[-1] - above[0] > ROUNDING * np.abs(below[-1])
    return np.any(below[:-1] <= above[1:], axis=0), varies
