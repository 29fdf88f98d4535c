"""The objective of logistic regression, in one threaded pass over X."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from linmod import separation
from linmod._fast.rows import Block, compressed, in_blocks, sparse_cost
from linmod._fast.scales import middle, sample
from linmod._fast.threads import Map, blocks, total
from linmod.algebra import typical_size
from linmod.arrays import Floats, Labels
from linmod.logistic import errors, moved, slopes


@dataclass(frozen=True, eq=False)
class Point:
    """The objective at w, with the scores and the worst example's error."""

    w: Floats
    value: float
    gradient: Floats
    scores: Floats
    worst: float


class Objective:
    r"""Weighted, summed cross-entropy plus :math:`\alpha \|w\|^2 / 2`.

    Its argument holds the augmented weights of ``x - origin``.

    Attributes
    ----------
    Z : array of shape (N, d + 1)
        The augmented rows ``x - origin``, for products with the Hessian.
        Under a firm penalty it is sparse, if it is mostly zeros.
    X_blocks, Z_blocks : lists of `Block`
        ``X_blocks`` less ``offset`` are the rows ``x - origin`` in float64.
    squares : array of shape (d + 1,)
        The weighted sum of the squares in each column of Z.
    firm : bool
        Whether the penalty outweighs the rounding of float32, and no outlier
        dominates both a column and the penalty. Then no direction is flat, and
        Z is in float32, which halves the cost of a product.
        The objective and its gradient are always in float64.
    """

    def __init__(
        self,
        X: Floats,
        y: Labels,
        weights: Floats | None,
        alpha: float,
        fit_intercept: bool,
        each: Map,
    ):
        self.y, self.alpha, self.each = y, alpha, each
        self.weights = np.ones(len(X)) if weights is None else weights
        self.penalty = np.append(0.0, np.full(X.shape[1], alpha))
        self.count = float(self.weights.sum())
        self.x0, self.rounding = float(fit_intercept), 1e-15 * self.count
        self.X, self.parts = X, blocks(*X.shape)
        self.origin = self.shift = middle(few := sample(X, 33)) * self.x0
        typical = typical_size(few - self.origin)
        # Far from the origin, products with X itself would lose digits.
        if np.any(np.abs(self.origin) > 1e3 * typical):
            self.X, self.shift = X - self.origin, 0 * self.origin
        self.X_blocks, self.offset = in_blocks(self.X), self.shift
        # Small data is quick anyway, so it gets every digit.
        self.firm = alpha > 1e-12 and X.size > 10_000
        if self.firm:
            if sparse_cost(X.size * np.mean(few != self.origin)) < X.size:
                self._compress()
            else:
                self._copy(np.float32)
            usual = self.count * typical**2 + alpha
            limit = np.minimum(1e11 * alpha, 1e4 * usual)
            self.firm = bool(np.all(self.squares[1:] < limit))
        if not self.firm:
            self._copy(np.float64)
        self.Z_blocks = in_blocks(self.Z)

    def at(self, w: Floats) -> Point:
        """Evaluate the objective and its gradient."""
        scores = np.empty((len(self.X), *w.shape[1:]), order="F")
        losses, b = np.empty(len(self.X)), w[0] - self.offset @ w[1:]

        def pull(X: Block) -> Floats:
            rows = X.rows
            s = scores[rows] = X.scores(w[1:].T).T + b
            losses[rows] = errors(s, self.y[rows])
            r = slopes(s, self.y[rows]).T * self.weights[rows]
            return np.concatenate([r.sum(axis=-1)[None], X.sums(r).T])

        g = total(self.each, pull, self.X_blocks)
        g[1:] += self.alpha * w[1:] - np.multiply.outer(self.offset, g[0])
        g[0] *= self.x0
        value = self.weights @ losses + self.alpha * np.vdot(w[1:], w[1:]) / 2
        return Point(w, float(value), g, scores, float(losses.max()))

    def is_settled(self, w: Floats, step: Floats) -> bool:
        """Apply `separation.is_settled`."""
        w, step = moved(w, -self.shift), moved(step, -self.shift)

        def settled(rows: slice) -> bool:
            return separation.is_settled(self.X[rows], self.y[rows], w, step)

        return all(list(self.each(settled, self.parts)))

    def widens(self, step: Floats) -> bool:
        """Apply `separation.widens`."""
        return separation.widens(self.Z[:, 1:], self.y, step)

    def _copy(self, precision: type) -> None:
        self.Z = np.empty((len(self.X), self.X.shape[1] + 1), precision)

        @np.errstate(all="ignore")
        def fill(rows: slice) -> Floats:
            Z = self.Z[rows]
            Z[:, 0] = self.x0
            np.subtract(self.X[rows], self.shift, out=Z[:, 1:])
            v = self.weights[rows].astype(Z.dtype)
            return np.dot(v, Z**2).astype(float)

        self.squares = total(self.each, fill, self.parts)

    @np.errstate(over="ignore")
    def _compress(self) -> None:
        D = compressed(self.X, self.shift)
        self.X_blocks, self.offset = in_blocks(D), 0 * self.shift
        first = csr_array(np.full((len(self.X), 1), self.x0))
        self.Z = hstack([first, D]).astype(np.float32)
        self.squares = self.weights @ self.Z**2
