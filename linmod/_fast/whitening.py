"""Coordinates in which one learning rate suits every direction.

Columns are whitened in groups, so the cost grows only in proportion to
their number. A linear model in these coordinates is a linear model in the
original ones.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linmod._fast.statistics import (
    compact,
    standard_deviations,
    statistics,
    total_root,
)
from linmod._fast.threads import blocks
from linmod.algebra import column_lengths
from linmod.arrays import Floats
from linmod.linear import Linear, Run
from linmod.scatter import ClassStatistics

GROUP_SIZE = 128

# The curvature of the mean cross-entropy of whitened data is at most 1/4.
SAFE_RATE = 4.0

# The statistics of each group of columns, with all the rows as one class.
Spread = Sequence[ClassStatistics]


def groups(d: int) -> list[slice]:
    """Cut d columns into the groups that are whitened together."""
    return blocks(d, 1, GROUP_SIZE)


def spread_of(
    X: Floats, weights: Floats | None = None, before: Spread = ()
) -> Spread:
    """Return the `Spread` of the rows of X, and of those seen ``before``."""
    y = np.zeros(len(X), int)
    now = [statistics(X[:, j], y, weights, 1) for j in groups(X.shape[1])]
    pairs = zip(before, now, strict=False)
    return [compact(old.merge(new)) for old, new in pairs] or now


def uncorrelated(spread: Spread) -> Spread:
    """Forget the correlations, which tell much about an unusual row."""
    return [
        replace(part, within_root=np.diag(column_lengths(part.within_root)))
        for part in spread
    ]


def moments(spread: Spread, about_mean: bool) -> tuple[Floats, Floats]:
    """Return each column's mean, and its `standard_deviations`."""
    mean = np.concatenate([part.mean for part in spread]) * about_mean
    deviations = [standard_deviations(part, about_mean) for part in spread]
    return mean, np.concatenate(deviations)


class Whitened:
    """The rows X as Z, in coordinates found from their ``spread``.

    The axes are turned so that the penalty is still a sum over weights, each
    with its own entry of ``alpha``.

    Attributes
    ----------
    Z : array of shape (N, d + 1)
        Augmented; a direction in which the data is constant is all zeros.

    Examples
    --------
    >>> X = np.array([[0.0], [2000.0]] * 50)
    >>> Whitened(X, spread_of(X), 0.0, True).Z[:2].round(3).tolist()
    [[1.0, -1.0], [1.0, 1.0]]
    """

    def __init__(
        self, X: Floats, spread: Spread, alpha: float, fit_intercept: bool
    ):
        self.mean, deviation = moments(spread, fit_intercept)
        N, d = float(spread[0].counts.sum()), X.shape[1]
        # Few rows estimate the correlations badly, so trust them less.
        doubt = min(d / N, 1.0) ** 4
        self.Z, self.alpha = np.empty((len(X), d + 1)), np.zeros(d)
        self.Z[:, 0], self.frames, self.rank = fit_intercept, [], 0
        for j, part in zip(groups(d), spread, strict=True):
            A = total_root(part, fit_intercept)[1] / np.sqrt(N)
            T, dual = _whitening(A, deviation[j], doubt, SAFE_RATE * alpha / N)
            self.frames.append((j, T, dual))
            self.alpha[j] = alpha * np.sum(T**2, axis=0)
            self.rank += int(T.any(axis=0).sum())
            for rows in blocks(len(X), len(T)):
                self.Z[rows, 1:][:, j] = (X[rows, j] - self.mean[j]) @ T

    def express(self, model: Linear) -> Linear:
        """Turn a model of x into one of z."""
        w = np.concatenate([dual.T @ model.w[j] for j, _, dual in self.frames])
        return Linear(w, model.b + self.mean @ model.w)

    def restore(self, run: Run, start: Linear) -> Run:
        """Add to ``start`` the change that training made to it in Z."""
        before = self.express(start)
        change = run.w - before.w
        w = np.concatenate([T @ change[j] for j, T, _ in self.frames])
        b = start.b + (run.b - before.b) - self.mean @ w
        return replace(run, w=start.w + w, b=b)


def _whitening(
    A: Floats, deviation: Floats, doubt: float, ridge: float
) -> tuple[Floats, Floats]:
    """Whiten A.T @ A, with its diagonal raised; return T and its dual.

    The transpose of the dual undoes T.
    """
    varies = np.isfinite(deviation)
    unit = np.sqrt((1 + doubt) * deviation**2 + ridge)
    correlation = (A / unit).T @ (A / unit)
    np.fill_diagonal(correlation, varies)
    variances, axes = np.linalg.eigh(correlation)
    kept = variances > 1e-12
    spreads = np.sqrt(np.where(kept, variances, 1))
    T = axes / unit[:, None] / spreads * kept
    dual = axes * np.where(varies, unit, 0)[:, None] * spreads * kept
    if ridge:
        turn = np.linalg.eigh(T.T @ T).eigenvectors
        return T @ turn, dual @ turn
    return T, dual
