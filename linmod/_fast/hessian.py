"""Products with the Hessian of an `Objective`, and rough inverses of it."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import issparse

from linmod._fast.equations import solved
from linmod._fast.objective import Objective, Point
from linmod._fast.rows import Block, in_blocks, sparse_cost
from linmod._fast.threads import Map, blocks, total
from linmod.arrays import Floats
from linmod.logistic import curvatures
from linmod.losses import softmax

Solve = Callable[[Floats], Floats]

# With at most this many rows to a column, a factor takes Woodbury's form.
DUAL = 0.7


class Hessian:
    """The Hessian at a point, plus a ``damping`` that fades with the slope.

    Inside, each array has a row for each score: one row, or K. A factor
    may leave out a row with under ``slight`` times the mean curvature.

    Attributes
    ----------
    price : float
        What `factored` costs, in products with all the rows.
    share : float
        What a product costs, as a share of one with all the rows. Under a
        firm penalty it skips those that are far from every boundary.
    """

    def __init__(
        self, E: Objective, point: Point, damping: float, slight: float = 0.0
    ):
        self.E, self.slight, S = E, slight, point.scores
        self.h = np.atleast_2d(curvatures(S).T) * E.weights
        self.ridge = E.penalty
        if damping:
            slope = np.sum(point.gradient.T**2 / (E.squares + E.alpha + 1e-99))
            self.ridge = (
                E.penalty + damping * np.sqrt(slope / E.count) * E.squares
            )
        influence = self.h.sum(axis=0)
        near = influence >= 1e-4 * influence.sum() / len(S)
        skips = E.firm and np.count_nonzero(near) < 0.7 * len(S)
        rows = near if skips else slice(None)
        self.blocks = in_blocks(E.Z[rows]) if skips else E.Z_blocks
        self.share = max(len(influence[rows]) / len(S), 0.25)
        self.p = (
            softmax(S).T[:, rows].astype(E.Z.dtype) if S.ndim == 2 else None
        )
        scale = self.h[0] if self.p is None else E.weights
        self.scale = scale[rows].astype(E.Z.dtype)

    def times(self, v: Floats) -> Floats:
        """Multiply v, which is shaped like the weights."""
        V = v.T.astype(self.E.Z.dtype)

        def product(Z: Block) -> Floats:
            change, rows = Z.scores(V), Z.rows
            if self.p is not None:  # times diag(p) - p p'
                change *= self.p[:, rows]
                change -= self.p[:, rows] * change.sum(axis=0)
            change *= self.scale[rows]
            return Z.sums(change).astype(float)

        return (total(self.E.each, product, self.blocks) + self.ridge * v.T).T

    @cached_property
    def price(self) -> float:
        Z, work = self.E.Z, 0.0
        d = Z.shape[1]
        for rows in self._bends_most:
            m = int(np.count_nonzero(rows))
            # Woodbury's form is in float64, and each solve rereads its rows.
            dual = m <= DUAL * d
            side, slowness = (m, 2) if dual else (d, Z.dtype.itemsize / 8)
            work += m * d * (side * slowness + 100) + side**3 / 2
        size = sparse_cost(Z.size) if issparse(Z) else Z.size
        return float(work / (size * (4 * len(self.h) + 16)))

    def diagonal(self, trust: float = 1.0) -> Solve:
        """Invert the diagonal, with each column about its weighted mean.

        With few rows to a column, the data bend most directions far less
        than the diagonal says, and the penalty sets the scale. So beside it,
        the data's part is multiplied by ``trust``.
        """
        h = self.h.astype(self.E.Z.dtype)

        def moments(Z: Block) -> Floats:
            both = Z, Block(Z.A**2, Z.rows)
            return np.array([A.sums(h[:, Z.rows]) for A in both], float)

        sums, squares = total(self.E.each, moments, self.E.Z_blocks)
        mean = self.E.x0 * sums / (sums[:, :1] + 1e-300)
        mean[:, 0] = 0
        bend = squares * (1 + 1e-6) - mean * sums + 1e-300
        spread = trust * bend + self.ridge
        spread *= np.min((bend + self.ridge) / spread)  # never above the truth

        def solve(G: Floats) -> Floats:
            V = (G - mean * G[:, :1]) / spread
            V[:, 0] -= np.vecdot(mean, V)
            return V

        return _on_weights(solve)

    def factored(self, exact: bool = False) -> Solve:
        """Invert each class's block, leaving out what couples the classes.

        Unless ``exact``, a block takes only the rows that bend it most.
        """
        E, (K, N) = self.E, self.h.shape
        chosen = np.ones((K, N), bool) if exact else self._bends_most

        def invert(k: int, each: Map) -> Solve:
            h, rows = self.h[k], np.flatnonzero(chosen[k])
            others = h[~chosen[k]].sum() / E.count * E.squares
            return _inverse(E.Z, rows, h, self.ridge + others / 10, each)

        if K == 1:
            solvers = [invert(0, E.each)]
        else:
            solvers = list(E.each(lambda k: invert(k, map), range(K)))
        return _on_weights(
            lambda G: np.array([solvers[k](G[k]) for k in range(K)])
        )

    @cached_property
    def _bends_most(self) -> np.ndarray:
        # Without a penalty, the slightest row may be all that bends a column.
        floor = self.slight if self.E.alpha else 0.0
        return self.h >= floor / self.h.shape[1] * self.h.sum(axis=1)[:, None]


def _inverse(
    Z: Floats, rows: np.ndarray, h: Floats, ridge: Floats, each: Map
) -> Solve:
    """Invert A.T @ A + diag(ridge), where A is Z[rows] times the root of h."""

    def weighted(part: slice) -> Floats:
        A = Z[rows[part]]
        A = A.toarray() if issparse(A) else A
        A *= np.sqrt(h[rows[part], None]).astype(A.dtype)
        return A

    def gram(part: slice) -> Floats:
        A = weighted(part)
        return A.T @ A

    d = Z.shape[1]
    if len(rows) > DUAL * d:
        G = total(each, gram, blocks(len(rows), min(d, 128))).astype(float)
        G.flat[:: d + 1] += ridge + 1e-300
        return _cholesky(G, 10 * np.finfo(Z.dtype).eps)
    # Woodbury's identity needs only a matrix with a row for each of ``rows``.
    A = weighted(slice(None)).astype(float)
    root = np.sqrt(ridge + 1e-12 * np.einsum("nj,nj->j", A, A) + 1e-200)
    root[0] = max(root[0], np.sqrt(1e-4 * h.sum()))
    A /= root
    inner = _cholesky(A @ A.T + np.eye(len(A)), 1e-15)
    return lambda g: (g / root - inner(A @ (g / root)) @ A) / root


def _cholesky(G: Floats, rounding: float) -> Solve:
    """Invert G, with its diagonal raised until rounding lets it factor."""
    G.flat[:: len(G) + 1] *= 1 + rounding
    U, failed = lapack.dpotrf(G.T, clean=False)
    if failed:
        return _cholesky(G, 30 * rounding)
    return partial(solved, U)


def _on_weights(solve: Solve) -> Solve:
    """Adapt a solver of a row for each score to the shape of the weights.

    K classes' weights are kept summing to zero, which the optimum does too.
    """

    def adapted(g: Floats) -> Floats:
        if g.ndim == 1:
            return solve(g[None])[0]
        share = np.full(g.shape[1], 1 / g.shape[1])
        V = solve(g.T - g @ share)
        return (V - share @ V).T

    return adapted
