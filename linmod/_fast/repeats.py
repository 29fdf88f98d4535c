"""Rows that repeat, as they do in a table of categories or counts."""

import numpy as np

from linmod.arrays import Floats, Ints


def first_copies(X: Floats, y: Ints) -> Ints:
    """Return where each row first occurs with its label.

    Rows are matched by one mixture of their columns, and then compared. So
    rounding may hide a repeat, but never invents one.

    >>> first_copies(np.array([[5.0], [7], [5], [5]]), np.array([0, 0, 1, 0]))
    array([0, 1, 2, 0])
    """
    keys = np.dot(X, np.sin(np.arange(1, X.shape[1] + 1))) + y
    # Asking np.unique for the first places would take a far slower sort.
    group = np.unique(keys, return_inverse=True)[1]
    places, first = np.arange(len(X)), np.full(len(X), len(X))
    np.minimum.at(first, group, places)
    first = first[group]
    later = np.flatnonzero(first != places)
    same = np.all(X[later] == X[first[later]], axis=1)
    unlike = later[~same | (y[later] != y[first[later]])]
    first[unlike] = unlike
    return first
