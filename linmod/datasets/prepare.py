"""The two steps that experiments take before they fit."""

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Seed


def split(
    X: ArrayLike, y: ArrayLike, *, test: float = 0.3, seed: Seed = 0
) -> tuple[Floats, Ints, Floats, Ints]:
    """Hold out a random share of each class.

    Returns ``X_train, y_train, X_test, y_test``, each in random order.

    >>> X, y, X_test, y_test = split(np.eye(8), [0, 1] * 4, test=0.25)
    >>> X.shape, sorted(y_test.tolist())
    ((6, 8), [0, 1])
    """
    X, y = np.asarray(X), np.asarray(y)
    if len(X) != len(y):
        raise ValueError(
            tr(
                "X has {n_rows} rows, but y has {n_labels} labels.",
                n_rows=len(X),
                n_labels=len(y),
            )
        )
    if not 0 < test < 1:
        raise ValueError(
            tr("test must lie between 0 and 1, not {test}.", test=test)
        )
    rng, held = np.random.default_rng(seed), np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        held[rows[: round(test * len(rows))]] = True
    order = rng.permutation(len(y))
    X, y, held = X[order], y[order], held[order]
    return X[~held], y[~held], X[held], y[held]


def standardize(X: ArrayLike, like: ArrayLike | None = None) -> Floats:
    r"""Return :math:`(x - \mu) / \sigma` for each column of X (N, d).

    The mean and deviation come from ``like``, the training rows, if it is
    given. A constant column is only centred.

    >>> standardize([[5.0, 7.0]], like=[[0.0, 7.0], [2.0, 7.0]])
    array([[4., 0.]])
    """
    like = np.asarray(X if like is None else like, dtype=float)
    deviation = np.where(np.ptp(like, axis=0) > 0, like.std(axis=0), 1.0)
    return (np.asarray(X) - like.mean(axis=0)) / deviation
