"""Products with the Hessian of an `Objective`, and rough inverses of it."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import issparse

from linmod._fast.inverses import (
    Solve,
    cholesky,
    solver,
    weighted_gram,
    woodbury,
)
from linmod._fast.objective import Objective, Point
from linmod._fast.problems import Softmax
from linmod._fast.rows import Block, in_blocks, sparse_cost
from linmod._fast.threads import Map
from linmod.arrays import Floats, Ints

# With at most this many rows to a column, a factor takes Woodbury's form.
DUAL = 0.7

# Below this reciprocal condition, float32 keeps too few of a step's digits.
SHAKY = 1e-5

# What calling a factor and a product costs, in the units of their arithmetic.
FACTOR_CALL, PRODUCT_CALL = 5e6, 3e6


class Hessian:
    """The Hessian at a point, plus a ``damping`` that fades with the slope.

    A factor may leave out a row with under ``slight`` times the mean
    curvature. Of many rows it takes a sample, which grows as ``slight``
    shrinks: at 0 the factor is exact.

    Attributes
    ----------
    price : float
        What `factored` costs, in products with all the rows.
    share : float
        What a product costs, as a share of one with all the rows. Under a
        firm penalty it skips those that are far from every boundary.
    shaky : bool
        Whether `factored` found a hopeful objective nearly flat.
    """

    def __init__(
        self, E: Objective, point: Point, damping: Any, slight: float = 0.0
    ):
        self.E, self.slight, P, p = E, slight, E.problems, point.p
        self.h = (p * (1 - p)).astype(E.Z.dtype, copy=False) * E.weights
        self.ridge = E.penalty
        if np.count_nonzero(damping):
            g = point.gradient
            slope = P.dot(g, g / (E.squares + E.alpha + 1e-99))
            extra = damping * np.sqrt(slope / E.count) * E.squares
            self.ridge = self.ridge + extra
        self.mean = (P.totals(self.h) / P.rows_each).astype(E.Z.dtype)
        self.blocks, self.share, self.scale = E.blocks, 1.0, self.h
        self.p, self.shaky = None, False
        if isinstance(P, Softmax):
            self.p, self.scale = p.astype(E.Z.dtype), E.weights[None]
        if E.firm and E.alpha:
            near = (self.h >= P.spread(1e-4 * self.mean)).any(axis=0)
            if 0 < (share := np.count_nonzero(near) / len(near)) < 0.7:
                self._keep(np.flatnonzero(near), max(share, 0.25))

    def _keep(self, rows: Ints, share: float) -> None:
        groups = self.E.problems.take(rows).groups
        self.blocks, self.share = in_blocks(self.E.Z[rows], groups), share
        self.scale = self.scale.take(rows, axis=1)
        self.p = None if self.p is None else self.p.take(rows, axis=1)

    def times(self, v: Floats) -> Floats:
        """Multiply v, which is shaped like the weights."""
        V = v.astype(self.E.Z.dtype)

        def product(Z: Block) -> Floats:
            change, rows = Z.scores(V), Z.rows
            if self.p is not None:  # times diag(p) - p p'
                change *= self.p[:, rows]
                change -= self.p[:, rows] * change.sum(axis=0)
            change *= self.scale[:, rows]
            return Z.sums(change)

        return self.E.summed(product, self.blocks) + self.ridge * v

    @cached_property
    def price(self) -> float:
        Z, P = self.E.Z, self.E.problems
        work, d = 0.0, Z.shape[1]
        for m in P.totals(self._bends_most).ravel().tolist():
            m /= self._stride(m)
            # Woodbury's form is in float64, and each solve rereads its rows.
            dual = m <= DUAL * d
            side, slowness = (m, 2) if dual else (d, Z.dtype.itemsize / 8)
            work += m * d * (side * slowness + 100) + side**3 / 2
        size = sparse_cost(Z.size) if issparse(Z) else Z.size
        work += FACTOR_CALL * P.n_scores
        return float(work / (size * (4 * len(self.h) + 16) + PRODUCT_CALL))

    @cached_property
    def _moments(self) -> Floats:
        def moments(Z: Block) -> Floats:
            both = Z, Block(Z.A**2, Z.rows, Z.owners)
            return np.stack([A.sums(self.h[:, Z.rows]) for A in both], 1)

        return self.E.summed(moments, self.E.blocks).swapaxes(0, 1)

    def diagonal(self, trust: float = 1.0) -> Solve:
        """Invert the diagonal, with each column about its weighted mean.

        With few rows to a column, the data bend most directions far less
        than the diagonal says, and the penalty sets the scale. So beside it,
        the data's part is multiplied by ``trust``.
        """
        sums, squares = self._moments
        mean = self.E.x0 * sums / (sums[:, :1] + 1e-300)
        mean[:, 0] = 0
        bend = squares * (1 + 1e-6) - mean * sums + 1e-300
        spread = trust * bend + self.ridge
        spread *= np.min((bend + self.ridge) / spread)  # never above the truth

        def solve(G: Floats) -> Floats:
            V = (G - mean * G[:, :1]) / spread
            V[:, 0] -= np.vecdot(mean, V)
            return V

        return self._balanced(solve)

    def factored(self) -> Solve:
        """Invert each score's block, leaving out what couples the classes."""
        E, P, chosen = self.E, self.E.problems, self._bends_most
        usual, hopeful = E.squares / E.count, E.firm and not E.alpha
        ridges = self.ridge + P.totals(self.h * ~chosen) / 10 * usual

        def invert(k: int, each: Map) -> Solve:
            slots, rows = P.places(k, chosen)
            stride = self._stride(len(rows))
            rows, h = rows[::stride], stride * self.h[slots, rows][::stride]
            if len(rows) <= DUAL * len(usual):
                self.shaky = hopeful
                return woodbury(E.Z, rows, h, ridges[k])
            G, limits = weighted_gram(E.Z, rows, h, each), np.finfo(E.Z.dtype)
            # A sample may miss the few rows that have a rare feature.
            least = (stride > 1) * h.sum() * usual / 4 + 1e8 * limits.tiny
            diagonal = np.maximum(G.diagonal(), least) + ridges[k]
            np.fill_diagonal(G, diagonal)
            U = cholesky(G, 10 * limits.eps)
            if hopeful and lapack.spocon(U / diagonal**0.5, 1)[0] < SHAKY:
                self.shaky = True
            return solver(U)

        if P.n_scores == 1:
            only = invert(0, E.each)
            return lambda G: np.array(only(G[0]), float, ndmin=2)
        solvers = list(E.each(lambda k: invert(k, map), range(P.n_scores)))
        return self._balanced(
            lambda G: np.array([f(G[k]) for k, f in enumerate(solvers)], float)
        )

    @cached_property
    def _bends_most(self) -> np.ndarray:
        # Without a penalty, the slightest row may be all that bends a column.
        floor = self.slight if self.E.alpha else 0.0
        return self.h >= self.E.problems.spread(floor * self.mean)

    def _stride(self, n_rows: float) -> int:
        """Return how many of a factor's rows one of them may stand for."""
        wanted = max(40 * self.E.Z.shape[1], 1000)
        return max(int(self.E.firm * n_rows * self.slight * 100 / wanted), 1)

    def _balanced(self, solve: Solve) -> Solve:
        """Keep softmax's weights summing to zero, as the optimum's do."""
        if self.p is None:
            return solve
        share = np.full(len(self.h), 1 / len(self.h))
        return lambda G: (V := solve(G - share @ G)) - share @ V
