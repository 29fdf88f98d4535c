"""Centres and scales of columns that a few wild values do not spoil."""

from dataclasses import dataclass

import numpy as np

from linmod._fast.threads import blocks
from linmod.algebra import ROUNDING, column_lengths
from linmod.arrays import Floats
from linmod.inputs import check_no_underflow
from linmod.linear import Linear


def sample(X: Floats, n_rows: int) -> Floats:
    """Return at most ``n_rows`` rows, evenly spread."""
    return X[:: -(-len(X) // n_rows)]


def middle(X: Floats) -> Floats:
    """Return a median of each column that is one of its values."""
    return np.sort(X, axis=0)[len(X) // 2]


def usual_range(X: Floats) -> tuple[Floats, Floats]:
    """Return a centre for each column, and how far from it a value is wild.

    That is ten times as far as the middle 90% of its distinct values reach,
    or more if they are few. So a code counts once, however many rows have it,
    and neither the order of the rows nor their weights matter.

    >>> usual_range(np.array([[1.0, 2, 3, 4, 9999, 9999]]).T)
    (array([3.]), array([70.]))
    """
    parts = blocks(X.shape[1], len(X), 2**22)
    centre, reach = np.hstack([_usual_range(X[:, part]) for part in parts])
    return centre, reach


def _usual_range(X: Floats) -> Floats:
    columns = np.array(X.T, order="C")
    columns.sort()
    distinct = np.ones(columns.shape, bool)
    distinct[:, 1:] = columns[:, 1:] != columns[:, :-1]
    values, n = columns[distinct], np.count_nonzero(distinct, axis=1)
    last = n.cumsum() - 1
    first = last - (n - 1)
    centre = (values[first + n // 2] + values[last - n // 2]) / 2
    trim = np.where(n > 3, np.maximum(n // 20, 1), 0)
    sides = centre - values[first + trim], values[last - trim] - centre
    # Of three values, the nearer neighbour of the middle one is the usual one.
    usual = np.where(n > 3, np.maximum(*sides), np.minimum(*sides))
    return np.array([centre, np.where(n > 2, (10 + 300 / n) * usual, np.inf)])


def tamed(X: Floats) -> Floats:
    """Return X with its wild rows `pulled_in`; X itself if it has none."""
    centre, reach = usual_range(X)
    low, high = centre - reach, centre + reach
    if np.all((low <= X.min(axis=0)) & (X.max(axis=0) <= high)):
        return X
    return pulled_in(X, np.clip(X, low, high).mean(axis=0), reach)


def pulled_in(X: Floats, origin: Floats, reach: Floats) -> Floats:
    """Move each wild row straight towards ``origin`` until it is in reach.

    It stays on its side of any boundary that passes near the origin.

    >>> pulled_in(np.array([[1.0, 1], [40, 8]]), np.zeros(2), np.full(2, 10.0))
    array([[ 1.,  1.],
           [10.,  2.]])
    """
    beyond = (origin + reach < X) | (origin - reach > X)
    if not beyond.any():
        return X
    wild, X = beyond.any(axis=1), X.copy()
    excess = np.max(np.abs(X[wild] - origin) / reach, axis=1, keepdims=True)
    X[wild] = origin + (X[wild] - origin) / excess
    return X


@dataclass(frozen=True, eq=False)
class Standardiser:
    """The change of features z = (x - mean) / unit."""

    mean: Floats
    unit: Floats

    def transform(self, X: Floats) -> Floats:
        """Return the rows in the new features; a constant column is 0."""
        Z = X - self.mean
        return np.divide(Z, self.unit, out=Z)

    def restore(self, model: Linear) -> Linear:
        """Turn a model of z into the model of x with the same scores."""
        w = (model.w.T / self.unit).T
        return Linear(w, model.b - self.mean @ w)


def standardiser(
    X: Floats, weights: Floats | None, about_mean: bool
) -> tuple[Standardiser, float]:
    """Fit a `Standardiser`, and give the mean squared length of its rows.

    The unit is the standard deviation times the root of a third of the
    kurtosis, a factor that is 1 for a Gaussian column. It keeps a pixel or a
    category that is rarely set from being blown up into a large feature.
    Wild values count as if they lay at the end of the `usual_range`.
    """
    origin, reach = usual_range(X)
    share = np.ones(len(X)) if weights is None else weights
    share = share / share.sum()
    D = X - origin
    np.clip(D, -reach, reach, out=D)
    mean = about_mean * (origin + share @ D)
    D -= mean - origin
    check_no_underflow(D, column_lengths(D))
    variance = share @ np.square(D, out=D)
    varies = variance > (ROUNDING * mean) ** 2
    D /= np.where(varies, variance, np.inf)
    tails = np.where(varies, share @ np.square(D, out=D) / 3, np.inf)
    unit = np.sqrt(np.where(varies, variance, 1) * tails)
    return Standardiser(mean, unit), float(np.sum(1 / tails))
