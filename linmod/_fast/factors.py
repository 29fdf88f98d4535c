"""Cholesky and QR factors in place of the SVD, where they are safe."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import (
    cho_solve,
    lapack,
    qr,
    qr_multiply,
    rq,
    solve_triangular,
)

from linmod.algebra import ROUNDING, SAFE_EIGENVALUE, column_lengths
from linmod.arrays import Floats, Ints
from linmod.least_squares import pseudoinverse_solution, shortest_solution

# With less than this share of its sum of squares left over from the other
# columns, a column has lost too many digits in A.T @ A.
THIN = 1e-5

Term = Callable[[Floats], Floats]


def gram_root(
    G: Floats, size: Floats, total: Callable[[Term], Floats]
) -> Floats:
    """Return R, of at most d rows, with ``R.T @ R == A.T @ A``.

    G is that product, with rounding errors in proportion to the sums of
    squares ``size`` (d,). It hides the directions in which A is very thin,
    so if there are any, they are measured on A itself: ``total(f)`` must sum
    ``f(block)`` over its blocks of rows.

    >>> A = np.array([[3.0, 0.0], [4.0, 0.0]])
    >>> gram_root(A.T @ A, np.array([25.0, 0.0]), lambda f: f(A))
    array([[5., 0.]])
    """
    unit = np.sqrt(np.where(size > 0, size, np.inf))
    unit *= 1 + 1e-9 * np.arange(len(G))  # so that rounding breaks no tie
    U, order = _pivoted_cholesky(G / unit / unit[:, None], THIN)
    R = np.zeros(U.shape)
    R[:, order] = U * np.where(size > 0, unit, 0)[order]
    thick, thin = np.split(order, [len(R)])
    if not len(thin := thin[size[thin] > 0]):
        return R
    # A @ M is what the thick columns leave unexplained of the thin ones.
    M, top = np.zeros((len(G), len(thin))), R[:, thick]
    M[thin], M[thick] = np.eye(len(thin)), -solve_triangular(top, R[:, thin])

    def products(A: Floats) -> Floats:
        left = A @ M
        return np.vstack([A.T @ left, left.T @ left])

    cross, own = np.split(total(products), [len(G)])
    missed = solve_triangular(top, cross[thick], trans="T")
    R[:, thin] += missed
    M[thick] -= solve_triangular(top, missed)
    H = own - missed.T @ missed
    rounding = np.finfo(float).eps * np.sqrt(size @ M**2)
    lower = gram_root(
        H,
        own.diagonal() * (H.diagonal() > rounding**2),
        lambda term: total(lambda A: term(A @ M)),
    )
    R = np.vstack([R, np.zeros((len(lower), len(G)))])
    R[len(top) :, thin] = lower
    return R


def rank_exceeds(A: Floats, count: int) -> bool:
    """Say whether A, with columns of one size, has more independent ones.

    >>> rank_exceeds(np.array([[1.0, -1.0, 0.0], [2.0, -2.0, 0.0]]), 1)
    False
    """

    def rank(B: Floats) -> int:
        G = B.T @ B if len(B) >= B.shape[1] else B @ B.T
        return len(_pivoted_cholesky(G, 1e-10 * G.diagonal().max())[0])

    # Usually the first few rows settle it.
    return rank(A[: count + count // 4 + 2]) > count or rank(A) > count


def dependence(A: Floats, removed: Floats) -> tuple[Ints, Ints, Floats]:
    """Return independent columns, the others, and C: their combinations.

    ``A[:, others]`` is ``A[:, independent] @ C``. Constant columns are in
    neither. ``removed`` is as for `shortest_solution`.
    """
    length = column_lengths(A)
    varies = np.flatnonzero(length > ROUNDING * (length + removed))
    unit = (length + removed)[varies]
    R, order = qr(A[:, varies] / unit, mode="r", pivoting=True)
    r = np.count_nonzero(np.abs(R.diagonal()) > ROUNDING)
    C = solve_triangular(R[:r, :r], R[:r, r:])
    C *= unit[order[r:]] / unit[order[:r], None]
    return varies[order[:r]], varies[order[r:]], C


def quick_solution(
    X: Floats, T: Floats, alpha: float, removed: Floats
) -> Floats:
    """Do `shortest_solution`, by the quickest factor that is safe."""
    return shortest_solution(X, T, alpha, removed, _normal_equations)


def _normal_equations(
    X: Floats, T: Floats, alpha: float, noise: Floats
) -> Floats:
    tall = len(X) >= X.shape[1]
    G = X.T @ X if tall else X @ X.T
    G.flat[:: len(G) + 1] += alpha
    floor = SAFE_EIGENVALUE * G.diagonal()
    floor += noise**2 if tall else noise @ noise
    U, failed = lapack.dpotrf(G.T, overwrite_a=True)
    if failed or not _clears(U, np.sqrt(floor)):
        return _by_qr(X, T, alpha, noise)
    solution = cho_solve((U, False), X.T @ T if tall else T, False, False)
    return solution if tall else X.T @ solution


def _by_qr(X: Floats, T: Floats, alpha: float, noise: Floats) -> Floats:
    """Solve without squaring X; only a rank in doubt needs the SVD."""
    z, R, order = qr_multiply(X / noise, np.atleast_2d(T.T), pivoting=True)
    r = int(np.count_nonzero(np.abs(R.diagonal()) > 1))
    if not r or not _clears(R[:r, :r], np.ones(r)):
        return pseudoinverse_solution(X, T, alpha, noise)
    R, z = R[:r] * noise[order], z.T[:r]
    if r < len(order):  # the shortest solution lies in the span of the rows
        R, span = rq(R, mode="economic")
    if alpha:  # the penalty is r more rows, with targets of 0
        both = np.pad(np.c_[R, z], [(0, z.shape[1]), (0, 0)])
        rows = np.sqrt(alpha) * np.eye(r, len(both))
        both = lapack.dtpqrt(r, min(r, 16), both, rows)[0]
        R, z = np.hsplit(both[:r], [r])
    W = solve_triangular(R, z)
    W = span.T @ W if r < len(order) else W
    return W[np.argsort(order)].reshape(-1, *T.shape[1:])


def _clears(U: Floats, floor: Floats) -> bool:
    """Say whether the triangle U stretches each v more than ``floor * v``."""
    return not len(U) or bool(lapack.dpocon(U / floor, 1.0)[0] > 1)


def _pivoted_cholesky(G: Floats, floor: float) -> tuple[Floats, Ints]:
    """Factor G until no column has over ``floor`` left; give the order."""
    U, pivots, count, _ = lapack.dpstrf(G, tol=floor)
    # LAPACK takes the first pivot however small it is.
    return np.triu(U[: count * (G.diagonal().max() > floor)]), pivots - 1
