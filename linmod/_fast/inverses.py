"""Rough inverses of one score's Hessian, in the precision of its rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs
from scipy.sparse import issparse

from linmod._fast.threads import Map, blocks, total
from linmod.arrays import Floats, Ints

Solve = Callable[[Floats], Floats]


def _weighted(Z: Any, rows: Ints, h: Floats) -> Floats:
    A = Z[rows].toarray() if issparse(Z) else Z.take(rows, axis=0)
    A *= np.sqrt(h)[:, None]
    return A


def weighted_gram(Z: Floats, rows: Ints, h: Floats, each: Map) -> Floats:
    """Return A.T @ A, where A is Z[rows] times the root of h."""

    def product(part: slice) -> Floats:
        A = _weighted(Z, rows[part], h[part])
        return A.T @ A

    return total(each, product, blocks(len(rows), min(Z.shape[1], 128)))


def woodbury(Z: Floats, rows: Ints, h: Floats, ridge: Floats) -> Solve:
    """Invert `weighted_gram` plus diag(ridge), by the rows' products."""
    A = _weighted(Z, rows, h).astype(float)
    root = np.sqrt(ridge + 1e-12 * np.einsum("nj,nj->j", A, A) + 1e-200)
    root[0] = max(root[0], np.sqrt(1e-4 * h.sum()))
    A /= root
    inner = solver(cholesky(A @ A.T + np.eye(len(A)), 1e-15))
    return lambda g: (g / root - inner(A @ (g / root)) @ A) / root


def cholesky(G: Floats, rounding: float) -> Floats:
    """Factor G, with its diagonal raised until rounding lets it."""
    G.flat[:: len(G) + 1] *= 1 + rounding
    U, failed = get_lapack_funcs("potrf", [G])(G.T, clean=False)
    return cholesky(G, 30 * rounding) if failed else U


def solver(U: Floats) -> Solve:
    """Invert ``U.T @ U``; for one vector, ``potrs`` is slower."""
    trsv = get_blas_funcs("trsv", [U])
    return lambda g: trsv(U, trsv(U, g, trans=1))
