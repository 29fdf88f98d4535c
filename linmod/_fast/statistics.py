"""Class statistics in one threaded pass, and what follows from them.

The root of the scatter that these functions return is a function of the
scatter alone, so it holds none of the rows.
"""

from dataclasses import replace
from functools import reduce
from math import isfinite, sqrt

import numpy as np
from scipy.sparse import csc_array

from linmod._fast.factors import (
    Term,
    gram,
    gram_root,
    quick_solution,
    shares,
    work,
)
from linmod._fast.threads import threaded_map, total
from linmod.algebra import ROUNDING, centre, column_lengths
from linmod.arrays import Floats, Ints
from linmod.inputs import check_finite, check_no_underflow
from linmod.linear import Linear
from linmod.scatter import ClassStatistics, summarise


def statistics(
    X: Floats, y: Ints, weights: Floats | None, K: int
) -> ClassStatistics:
    r"""Do `class_statistics` by :math:`X^\top X - \sum_k N_k m_k m_k^\top`.

    That reads X where it lies. Where the subtraction cancels too many
    digits, `gram_root` goes back to the deviations from the means.
    """
    (N, d), v = X.shape, np.ones(len(X)) if weights is None else weights
    if d >= N:
        check_finite("X", X)
        return compact(summarise(X, y, v, K))
    counts = np.bincount(y, v, K).astype(float)
    divisor = np.where(counts > 0, counts, 1)[:, None]
    parts = shares(N, d)

    def class_sums(A: Floats, rows: slice) -> Floats:
        columns = np.arange(len(A) + 1)
        return csc_array((v[rows], y[rows], columns), (K, len(A))) @ A

    def weighted(A: Floats, rows: slice) -> Floats:
        return A if weights is None else A * np.sqrt(v[rows, None])

    @np.errstate(all="ignore")
    def products(rows: slice) -> Floats:
        A = weighted(X[rows], rows)
        return np.vstack([class_sums(X[rows], rows), A.T @ A])

    def over_deviations(term: Term) -> Floats:
        """Sum a quadratic term about the means, and refine them meanwhile."""

        def measure(rows: slice) -> tuple[Floats, Floats]:
            D = means.take(y[rows], axis=0)
            np.subtract(X[rows], D, out=D)
            return class_sums(D, rows), term(weighted(D, rows))

        drift, found = reduce(
            lambda a, b: (a[0] + b[0], a[1] + b[1]), each(measure, parts)
        )
        means[:] += drift / divisor
        return found - term(drift / np.sqrt(divisor))

    with threaded_map(work(N, d)) as each, np.errstate(invalid="ignore"):
        sums, G = np.split(total(each, products, parts), [K])
        if not isfinite(G.trace()):
            check_finite("X", X)
        means, size = sums / divisor, G.diagonal().copy()
        check_no_underflow(means, np.sqrt(size))
        G -= means.T @ sums
        root = gram_root(G, size, over_deviations)
    return ClassStatistics(counts, means, root, N)


def compact(stats: ClassStatistics) -> ClassStatistics:
    """Give the statistics a root of at most d rows that hides its origin."""
    R = stats.within_root
    if len(R) > R.shape[1]:
        G = gram(R)
        root = gram_root(G, G.diagonal(), lambda term: term(R))
    else:  # turn the rows to the principal axes
        root, parts = np.empty(R.shape), shares(*R.T.shape)
        with threaded_map(work(*R.shape)) as each:
            turn = np.linalg.eigh(gram(R.T)).eigenvectors.T
            list(each(lambda j: np.matmul(turn, R[:, j], root[:, j]), parts))
    return replace(stats, within_root=root)


def total_root(
    stats: ClassStatistics, about_mean: bool = True
) -> tuple[Floats, Floats, Floats]:
    """Return a mean, a root of the total scatter about it, and its length.

    The root has a row for each class seen, and then ``within_root``. The
    length is what centring took from each column.
    """
    seen = stats.counts > 0
    mean, B = centre(stats.means[seen], stats.counts[seen], about_mean)
    removed = sqrt(stats.counts.sum()) * np.abs(mean)
    return mean, np.concatenate([B, stats.within_root]), removed


def standard_deviations(
    stats: ClassStatistics, about_mean: bool = True
) -> Floats:
    """Return each column's, or infinity if it varies only by rounding."""
    _, A, removed = total_root(stats, about_mean)
    length = column_lengths(A)
    check_no_underflow(A, length)
    length[length <= ROUNDING * (length + removed)] = np.inf
    return length / sqrt(stats.counts.sum())


def in_units(stats: ClassStatistics, unit: Floats) -> ClassStatistics:
    """Return the statistics of the features divided by ``unit``."""
    means, root = stats.means / unit, stats.within_root / unit
    return replace(stats, means=means, within_root=root)


def regression(
    stats: ClassStatistics, targets: Floats, alpha: float, fit_intercept: bool
) -> Linear:
    r"""Do `least_squares` where all rows of class k have the target t_k.

    The squared error then depends on the data only through its statistics:

    .. math:: \sum_k N_k \|W^\top m_k + b - t_k\|^2
              + \operatorname{tr}(W^\top S_W W)
    """
    x_mean, A, removed = total_root(stats, fit_intercept)
    seen, T = stats.counts > 0, np.zeros((len(A), *targets.shape[1:]))
    t_mean, T[: seen.sum()] = centre(
        targets[seen], stats.counts[seen], fit_intercept
    )
    W = quick_solution(A, T, alpha, removed)
    return Linear(W, t_mean - x_mean @ W)
