"""Newton's equations in a step of the SVM, for tall rows and for wide ones.

The weights change by dw, and each row's pull by dpull, so that the pulls come
to balance the penalty, and ``Z @ dw + give * dpull`` is what the rows want.
Eliminating dpull leaves an equation for each column of Z. Eliminating dw
leaves one for each row.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csc_array

from linmod._fast.factors import gram
from linmod._fast.inverses import solver
from linmod._fast.rows import compressed
from linmod.arrays import Floats
from linmod.svm import Objective

# From what the rows want, to dw and dpull.
Solve = Callable[[Floats], tuple[Floats, Floats]]
# From w, the pulls and the give, to the factored equations.
Equations = Callable[[Floats, Floats, Floats], Solve]
# From a scale for each row, to the lower half at least of `gram`.
Gram = Callable[[Floats], Floats]


def by_columns(E: Objective, triangular: bool) -> Equations:
    """Eliminate the pulls, which suits any rows.

    ``triangular`` says that Z is lower triangular, but for the bias's column.
    """
    Z, v = E.Z, E.weights
    product = partial(_triangular_gram, Z) if triangular else _quickest_gram(Z)

    def factored(w: Floats, pull: Floats, give: Floats) -> Solve:
        curvature = v / give
        inverse = solver(_root(E, np.sqrt(curvature), product))
        pulled, held = v * pull, E.penalty * w

        def solve(wanted: Floats) -> tuple[Floats, Floats]:
            dw = inverse((pulled + curvature * wanted).dot(Z) - held)
            return dw, (wanted - Z.dot(dw)) / give

        return solve

    return factored


def by_rows(E: Objective, products: Floats) -> Equations:
    """Eliminate the weights, which leaves no matrix to form at each step.

    ``products`` is ``Z @ Z.T`` without the bias. It must be well conditioned.
    """
    Z, v, alpha = E.Z, E.weights, E.penalty[-1]
    penalised, y = E.penalty > 0, Z[:, 0]

    def factored(w: Floats, pull: Floats, give: Floats) -> Solve:
        M = products.copy()
        M.flat[:: len(M) + 1] += alpha * give / v
        R = lapack.dpotrf(M.T, clean=False, overwrite_a=True)[0]
        inverse = solver(R)
        # The weights that the pulls ask for, less those that there are.
        excess = np.dot(v * pull, Z) / alpha - penalised * w
        moved, per_bias = np.dot(Z, penalised * excess), inverse(y)

        def solve(wanted: Floats) -> tuple[Floats, Floats]:
            c, db = inverse(wanted - moved), 0.0
            if not penalised[0]:  # a bias makes the two labels' pulls cancel
                db = (excess[0] + y @ c) / (y @ per_bias)
                c -= db * per_bias
            dw = np.where(penalised, excess + np.dot(c, Z), db)
            return dw, alpha * c / v

        return solve

    return factored


def _quickest_gram(Z: Floats) -> Gram:
    """Return `gram` for Z; if that is mostly zeros, only its lower half.

    The entry (i, j) sums ``scale**2 * Z[:, i] * Z[:, j]``. A table of
    categories has so few nonzero terms that they can be listed once for all.
    """
    N, width = Z.shape
    # The list pays only for many columns, and must be no larger than Z.
    if width < 64 or (counts := (Z != 0).sum(axis=1)) @ (counts + 1) > Z.size:
        return partial(gram, Z)
    A = compressed(Z, np.zeros(width))
    # Each entry is paired with itself, and with those before it in its row.
    first = A.indptr[:-1].repeat(counts)
    n = np.arange(A.nnz) + 1 - first
    starts = np.append(0, n.cumsum())
    other = np.arange(starts[-1]) - (starts[:-1] - first).repeat(n)
    places = (width * A.indices).repeat(n) + A.indices[other]
    values = A.data.repeat(n) * A.data[other]
    terms = csc_array((values, places, starts[A.indptr]), (width**2, N))
    return lambda scale: (terms @ scale**2).reshape(width, width)


def _triangular_gram(Z: Floats, scale: Floats) -> Floats:
    """Return the lower half of `gram`, in a third of the operations."""
    N, width = Z.shape
    A = np.zeros((width, width))  # a bias needs a row of zeros on top
    np.multiply(Z, scale[:, None], out=A[width - N :])
    return lapack.dlauum(A.T, overwrite_c=True)[0].T


def _root(E: Objective, scale: Floats, product: Gram) -> Floats:
    """Factor A.T @ A + diag(penalty), where A is Z with its rows scaled."""
    Z, penalty = E.Z, E.penalty
    H = product(scale)
    H.ravel()[:: len(H) + 1] += penalty
    R, failed = lapack.dpotrf(H.T)
    if not failed and (R.diagonal() ** 2 / H.diagonal()).min() > 1e-13:
        return R
    # The product has lost the flattest directions, which A itself still has.
    A, top = Z * scale[:, None], np.diag(np.sqrt(penalty))
    return lapack.dtpqrt(0, min(len(H), 16), top, A, overwrite_b=True)[0]
