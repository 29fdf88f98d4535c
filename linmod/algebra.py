"""Linear algebra that keeps its digits on awkward columns."""

import numpy as np

from linmod.arrays import Floats

# A spread below this fraction of a column's size is taken for rounding.
ROUNDING = 128 * np.finfo(float).eps

# Forming A.T @ A squares the condition number of A. While the smallest
# eigenvalue, on a unit diagonal, is above this, half the digits survive.
SAFE_EIGENVALUE = 1e-8


def centre(
    X: Floats, v: Floats, about_mean: bool = True
) -> tuple[Floats, Floats]:
    r"""Split rows with weights v into their mean m and deviations D from it.

    Each deviation is scaled so that
    :math:`D^\top D = \sum_n v_n (x_n - m)(x_n - m)^\top`. Without
    ``about_mean``, m is 0.

    >>> centre(np.array([[1.0], [2.0], [6.0]]), np.ones(3))[0]
    array([3.])
    """
    # Offsets from one of the rows make a constant column's mean exact.
    mean = about_mean * (X[0] + v @ (X - X[0]) / v.sum())
    return mean, (np.sqrt(v) * (X - mean).T).T


def column_lengths(A: Floats) -> Floats:
    """Return the norm of each column, with no temporary the size of A.

    >>> column_lengths(np.array([[3.0], [4.0]]))
    array([5.])
    """
    return np.sqrt(np.einsum("nj,nj->j", A, A))


def typical_size(X: Floats) -> Floats:
    """Return the median size of the entries other than 0 in each column.

    It ignores a few huge values, and is 1 for a flag that is rarely set.

    >>> typical_size(np.array([[0, 1], [0, -2], [0, 999], [1, 0.0]]))
    array([1., 2.])
    """
    sizes, zeros = np.sort(np.abs(X), axis=0), np.sum(X == 0, axis=0)
    middle = sizes[(zeros + len(X) - 1) // 2, np.arange(X.shape[1])]
    return np.where(middle > 0, middle, 1.0)


def solve_semidefinite(H: Floats, g: Floats) -> Floats:
    """Solve ``H v = g`` for a v shaped like g, even if H is singular.

    Raising the diagonal by a little over its rounding error changes v only
    along directions in which H is flat.

    >>> solve_semidefinite(np.diag([2.0, 0.0]), np.array([1.0, 0.0])).round(9)
    array([0.5, 0. ])
    """
    unit = np.sqrt(H.diagonal()) + 1e-100
    scaled = H / np.outer(unit, unit) + 1e-14 * np.eye(len(H))
    return (np.linalg.solve(scaled, g.ravel() / unit) / unit).reshape(g.shape)


def well_conditioned(G: Floats, noise: Floats | float = 0.0) -> bool:
    """Tell whether the Gram matrix G is safely far from singular.

    A Cholesky factor exists only if every eigenvalue is positive, so we
    take a margin, and the ``noise``, off the diagonal and try.

    >>> well_conditioned(np.diag([1e-12, 1e12]))
    True
    >>> well_conditioned(np.ones((2, 2)))
    False
    """
    reduced = G.copy()
    reduced.flat[:: len(G) + 1] = (1 - SAFE_EIGENVALUE) * G.diagonal() - noise
    try:
        np.linalg.cholesky(reduced)
    except np.linalg.LinAlgError:
        return False
    return True
