"""Columns that are constant, or combinations of the others."""

from typing import NamedTuple

import numpy as np

from linmod._fast.factors import dependence
from linmod._fast.scales import sample
from linmod._fast.statistics import statistics, total_root
from linmod.algebra import ROUNDING, column_lengths, well_conditioned
from linmod.arrays import Floats, Ints


class Relations(NamedTuple):
    """What `dependence` finds in columns of this ``mean`` and ``length``."""

    kept: Ints
    others: Ints
    C: Floats
    mean: Floats
    length: Floats


def relations(
    X: Floats, weights: Floats | None, about_mean: bool
) -> Relations | None:
    """Return the relations between the columns; None if there are none.

    >>> relations(np.array([[1.0, 0], [0, 1], [1, 0]]), None, True).C.round(9)
    array([[-1.]])
    """
    if plainly_independent(sample(X, 4 * X.shape[1]), about_mean):
        return None
    stats = statistics(X, np.zeros(len(X), int), weights, 1)
    mean, A, removed = total_root(stats, about_mean)
    found = Relations(*dependence(A, removed), mean, column_lengths(A))
    return found if len(found.kept) < X.shape[1] else None


def plainly_independent(few: Floats, about_mean: bool) -> bool:
    """Say whether a few rows suffice to show that there is no relation."""
    if len(few) <= few.shape[1]:
        return False
    D = few - about_mean * few.mean(axis=0)
    noise = (100 * ROUNDING * column_lengths(few)) ** 2 + 1e-200
    return well_conditioned(D.T @ D, noise)
