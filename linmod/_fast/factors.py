"""Cholesky and QR factors in place of the SVD, where they are safe."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import (
    cho_solve,
    lapack,
    qr,
    qr_multiply,
    solve_triangular,
)

from linmod._fast.threads import (
    TINY,
    WORTH_THREADS,
    blocks,
    threaded_map,
    total,
)
from linmod.algebra import ROUNDING, SAFE_EIGENVALUE, column_lengths
from linmod.arrays import Floats, Ints
from linmod.least_squares import pseudoinverse_solution, shortest_solution

# With less than this share of its sum of squares left over from the other
# columns, a column has lost too many digits in A.T @ A.
THIN = 1e-5

# LAPACK reflects this many columns at a time.
PANEL = 32

Term = Callable[[Floats], Floats]


def work(N: int, d: int) -> int:
    """Return the cost of ``A.T @ A``, as a size for `threaded_map`."""
    return N * d * max(min(N, d) // 64, 1)


def shares(N: int, d: int) -> list[slice]:
    """Cut N rows of d numbers into blocks that two threads share evenly."""
    count = len(blocks(N, min(d, 128)))
    if work(N, d) >= WORTH_THREADS:
        count += count % 2
    return blocks(N, 1, -(-N // count))


def gram(A: Floats, scale: Floats | None = None) -> Floats:
    """Return ``A.T @ A`` with the rows scaled, on threads if A is large."""

    def product(rows: slice) -> Floats:
        if scale is None:  # np.dot would copy a block of a transpose
            return A[rows].T @ A[rows]
        scaled = A[rows] * scale[rows, None]
        return scaled.T.dot(scaled)

    if A.size < TINY:
        return product(slice(None))
    with threaded_map(work(*A.shape)) as each:
        return total(each, product, shares(*A.shape))


def gram_root(
    G: Floats, size: Floats, summed: Callable[[Term], Floats]
) -> Floats:
    """Return R, of at most d rows, with ``R.T @ R == A.T @ A``.

    G is that product, with rounding errors in proportion to the sums of
    squares ``size`` (d,). It hides the directions in which A is very thin,
    so if there are any, they are measured on A itself: ``summed(f)`` must add
    up ``f(block)`` over its blocks of rows.

    >>> A = np.array([[3.0, 0.0], [4.0, 0.0]])
    >>> gram_root(A.T @ A, np.array([25.0, 0.0]), lambda f: f(A))
    array([[5., 0.]])
    """
    unit = np.sqrt(np.where(size > 0, size, np.inf))
    unit *= 1 + 1e-9 * np.arange(len(G))  # so that rounding breaks no tie
    scaled = G / unit
    scaled /= unit[:, None]
    U, order = _pivoted_cholesky(scaled, THIN)
    U *= np.where(size > 0, unit, 0)[order]
    R = U[:, order.argsort()]
    thick, thin = np.split(order, [len(R)])
    if not len(thin := thin[size[thin] > 0]):
        return R
    # A @ M is what the thick columns leave unexplained of the thin ones.
    M, top = np.zeros((len(G), len(thin))), U[:, : len(U)]
    solve = partial(solve_triangular, top, check_finite=False)
    M[thin], M[thick] = np.eye(len(thin)), -solve(R[:, thin])

    def products(A: Floats) -> Floats:
        left = A @ M
        return np.vstack([A.T @ left, left.T @ left])

    cross, own = np.split(summed(products), [len(G)])
    missed = solve(cross[thick], trans="T")
    R[:, thin] += missed
    M[thick] -= solve(missed)
    H = own - missed.T @ missed
    rounding = np.finfo(float).eps * np.sqrt(size @ M**2)
    lower = gram_root(
        H,
        own.diagonal() * (H.diagonal() > rounding**2),
        lambda term: summed(lambda A: term(A @ M)),
    )
    R = np.pad(R, [(0, len(lower)), (0, 0)])
    R[len(top) :, thin] = lower
    return R


def rank_exceeds(A: Floats, count: int) -> bool:
    """Say whether A, with columns of one size, has more independent ones.

    >>> rank_exceeds(np.array([[1.0, -1.0, 0.0], [2.0, -2.0, 0.0]]), 1)
    False
    """

    def rank(B: Floats) -> int:
        G = gram(B if len(B) >= B.shape[1] else B.T)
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
    G = gram(X if tall else X.T)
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
    R, z, order = _pivoted_qr(X / noise, T.reshape(len(T), -1))
    r, d = int(np.count_nonzero(np.abs(R.diagonal()) > 1)), len(order)
    if not r or not _clears(R[:r, :r], np.ones(r)):
        return pseudoinverse_solution(X, T, alpha, noise)
    R, z = R[:r] * noise[order], z[:r]
    if r < d:  # the shortest solution lies in the span of the rows
        span, tau, _ = lapack.dtzrzf(R, lwork=PANEL * r)
        R = span[:, :r]
    if alpha:  # the penalty is r more rows, with targets of 0
        rows = np.diag(np.full(r, np.sqrt(alpha)))
        R, z, _ = _absorb(R, z, rows, np.zeros(z.shape), triangular=r)
    W = np.zeros((d, z.shape[1]))
    W[:r] = solve_triangular(R, z, check_finite=False)
    W = lapack.dormrz(span, tau, W, trans="T")[0] if r < d else W
    return W[np.argsort(order)].reshape(-1, *T.shape[1:])


def _pivoted_qr(A: Floats, T: Floats) -> tuple[Floats, Floats, Ints]:
    """Return R, ``Q.T @ T`` and an order with ``A[:, order] == Q @ R``.

    A is in units of its noise. Rows from `gram_root` are a pivoted triangle
    already. If A ends in such rows, the K above are absorbed in its n thick
    columns, and only the thin corner that remains is factored.
    """
    last_row = len(A) - 1 - (A[::-1] != 0).argmax(axis=0)
    order, d = last_row.argsort(kind="stable"), A.shape[1]
    K, A = max((last_row[order] - np.arange(d)).max(), 0), A[:, order]
    # A row and a column are held back, as the corner cannot be empty.
    thick = np.abs(A[K:-1, :-1].diagonal()) > THIN / ROUNDING
    n = int(np.append(thick, False).argmin())
    above, beside, below = np.split(np.hstack([A[:, n:], T]), [K, K + n])
    U, beside, above = _absorb(A[K : K + n, :n], beside, A[:K, :n], above)
    corner, targets = np.hsplit(np.vstack([above, below]), [d - n])
    z, corner, pivots = qr_multiply(corner, targets.T, pivoting=True)
    R = np.zeros((n + len(corner), d), order="F")
    R[:n, :n], R[:n, n:], R[n:, n:] = U, beside[:, pivots], corner
    order[n:] = order[n:][pivots]
    return R, np.vstack([beside[:, d - n :], z.T]), order


def _absorb(
    U: Floats, B: Floats, C: Floats, D: Floats, triangular: int = 0
) -> tuple[Floats, Floats, Floats]:
    """Rotate the rows of ``[[U, B], [C, D]]`` until C is 0; return U, B, D.

    U is a triangle, and so are the last ``triangular`` rows of C.
    """
    if not C.size:
        return U, B, D
    U, V, H, _ = lapack.dtpqrt(triangular, min(len(U), PANEL), U, C)
    B, D, _ = lapack.dtpmqrt(triangular, V, H, B, D, trans="T")
    return U, B, D


def _clears(U: Floats, floor: Floats) -> bool:
    """Say whether the triangle U stretches each v more than ``floor * v``."""
    return not len(U) or bool(lapack.dpocon(U / floor, 1.0)[0] > 1)


def _pivoted_cholesky(G: Floats, floor: float) -> tuple[Floats, Ints]:
    """Factor G, in place, until no column has over ``floor`` left."""
    # LAPACK takes the first pivot however small it is.
    any_left = G.diagonal().max() > floor
    U, pivots, count, _ = lapack.dpstrf(G.T, tol=floor, overwrite_a=True)
    return np.tril(U[: count * any_left].T).T, pivots - 1
