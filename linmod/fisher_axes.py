r"""Fisher's axes from class statistics, whatever the rank of the scatter.

The textbook formulas invert the within-class scatter :math:`S_W`. This
module inverts the total scatter :math:`S_T = S_W + S_B`. The axes are the
same, because :math:`S_B w = \lambda S_W w` is the same equation as
:math:`S_B w = \frac{\lambda}{1 + \lambda} S_T w`. But they still exist
where the classes have no spread, and :math:`S_W` has no inverse.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.algebra import ROUNDING, column_lengths
from linmod.arrays import Floats
from linmod.least_squares import shortest_solution
from linmod.scatter import ClassStatistics

# An axis that correlates less than this with the classes is rounding error.
NO_CORRELATION = 1e-9


def find_axes(
    stats: ClassStatistics,
    shrinkage: float = 0.0,
    solve: Callable[..., Floats] = shortest_solution,
) -> "Axes":
    r"""Find the axes W that make both scatter matrices diagonal.

    >>> from linmod.scatter import class_statistics
    >>> stats = class_statistics([[0], [2], [4], [6]], [0, 0, 1, 1])
    >>> find_axes(stats).eigenvalues.round(9)
    array([4.])
    """
    B, (R, ridge) = stats.between_root, shrunk(stats, shrinkage)
    A = np.concatenate([B, R])  # S_T = A.T @ A + ridge * I
    removed = sqrt(stats.counts.sum()) * np.abs(stats.mean)
    # W = S_T^-1 B.T, a least-squares solution, spans all the axes.
    W = solve(A, np.eye(len(A), len(B)), ridge, removed)
    # Combine its columns so that W.T @ S_T @ W = I ...
    AW = np.concatenate([A @ W, sqrt(ridge) * W])
    U, correlation, Vt = np.linalg.svd(AW, full_matrices=False)
    error = ROUNDING / 16 * ((column_lengths(A) + removed) @ np.abs(W)).sum()
    real = correlation > NO_CORRELATION + error
    W, U = W @ Vt[real].T / correlation[real], U[:, real]
    # ... and turn them so that W.T @ S_W @ W is diagonal.
    within, turn = np.linalg.eigh(U[len(B) :].T @ U[len(B) :])
    # Where the classes have no spread, grant them just enough that the
    # scores, which grow as 1 / spread, are not lost in rounding error.
    floor = min(1e-13 * (1 + float(removed @ column_lengths(W.T))), 1e-4)
    if (flat := within < floor).sum() > 1:
        # All these separate perfectly: the widest margin comes first.
        V = column_lengths(A)[:, None] * (W @ turn[:, flat])
        turn[:, flat] = turn[:, flat] @ np.linalg.eigh(V.T @ V)[1]
    return _normalised(stats, W @ turn / np.sqrt(np.maximum(within, floor)))


def shrunk(stats: ClassStatistics, shrinkage: float) -> tuple[Floats, float]:
    r"""Return R and ``ridge``: the shrunk scatter is R.T @ R + ridge * I.

    Classes with no spread at all, such as single points, have no shape
    either. They are taken to be round, and as wide as the data.
    """
    inputs.check_number("shrinkage", shrinkage, at_most=1.0)
    R, d = stats.within_root, stats.means.shape[1]
    size = np.sqrt(stats.counts @ stats.means**2)
    if np.all(column_lengths(R) <= ROUNDING * size):
        return R, float(np.sum(stats.between_root**2)) / d
    return sqrt(1 - shrinkage) * R, shrinkage * float(np.vdot(R, R)) / d


@dataclass(frozen=True, eq=False)
class Axes:
    r"""Fisher's r = min(K - 1, d) axes, the most separating first.

    Attributes
    ----------
    scalings : array of shape (d, r)
        A column for each axis, scaled so that the pooled within-class
        variance along it is 1, and signed so that the first class whose
        mean is off the origin lies on its negative side. If the class
        means span fewer than r dimensions, the last columns are zero.
    eigenvalues : array of shape (r,)
        :math:`\lambda = w^\top S_B w / w^\top S_W w` on each axis.
    mean : array of shape (d,)
        The mean of the data, which `transform` sends to the origin.
    """

    scalings: Floats
    eigenvalues: Floats
    mean: Floats

    @property
    def explained_variance_ratio(self) -> Floats:
        """Each axis's share of the summed eigenvalues."""
        return self.eigenvalues / (self.eigenvalues.sum() or 1.0)

    def transform(self, X: ArrayLike) -> Floats:
        """Return the coordinates (N, r) of the rows of X on the axes."""
        return (np.asarray(X, dtype=float) - self.mean) @ self.scalings


def _normalised(stats: ClassStatistics, W: Floats) -> Axes:
    """Sign and scale the axes W, whose scatter within the classes is 1."""
    means = (stats.means - stats.mean)[stats.counts > 0] @ W
    off_origin = np.abs(means) > 1e-6 * np.abs(means).max(axis=0)
    W = W * -np.sign(means[off_origin.argmax(axis=0), range(W.shape[1])])
    scalings = np.zeros((len(W), min(len(stats.counts) - 1, len(W))))
    scalings[:, : W.shape[1]] = W[:, : scalings.shape[1]]
    eigenvalues = column_lengths(stats.between_root @ scalings) ** 2
    scalings *= sqrt(stats.degrees_of_freedom)
    return Axes(scalings, eigenvalues, stats.mean)
