"""The objective of logistic regression, in one threaded pass over X."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from linmod._fast.problems import Problems
from linmod._fast.rows import (
    Augmented,
    Block,
    compressed,
    in_blocks,
    sparse_cost,
    summed,
)
from linmod._fast.scales import middle, sample
from linmod._fast.threads import Map, blocks, total
from linmod.algebra import typical_size
from linmod.arrays import Floats


@dataclass(frozen=True, eq=False)
class Point:
    """Each problem's objective at w, and what `Problems.local` found.

    A ``rough`` point was worked out in float32. ``rounding`` bounds the error
    of its value.
    """

    w: Floats
    value: Any
    gradient: Floats
    scores: Floats
    errors: Floats
    p: Floats
    rough: bool
    rounding: Any


class Objective:
    r"""Weighted, summed cross-entropy plus :math:`\alpha \|w\|^2 / 2`.

    Its argument has a row of augmented weights of ``x - origin`` for each
    score of the `Problems`. ``hopeful`` lets float32 be tried although there
    is no penalty; `Hessian.shaky` then tells whether that was sound.

    Attributes
    ----------
    Z : array of shape (N, d + 1)
        The augmented rows ``x - origin``, for products with the Hessian.
        If firm and mostly zeros, it is sparse.
    count, counts
        The total weight of the examples, and of those of each problem.
    squares : array of shape (d + 1,)
        The weighted sum of the squares in each column of Z.
    tame : bool
        Whether the penalty outweighs the rounding of float32, and no outlier
        dominates both a column and the penalty. Then no direction is flat.
    firm : bool
        Whether it is tame, and Z is in float32, which halves the cost of a
        product. Small data is quick anyway, so it gets every digit.
    """

    def __init__(
        self,
        X: Floats,
        problems: Problems,
        alpha: float,
        fit_intercept: bool,
        each: Map,
        hopeful: bool = False,
    ):
        self.problems, self.alpha, self.each = problems, alpha, each
        self.penalty = np.append(0.0, np.full(X.shape[1], alpha))
        self.count, self.x0 = problems.weights.sum(), float(fit_intercept)
        self.counts = problems.values(np.ones((problems.n_errors, 1)))
        self.origin = middle(few := sample(X, 33)) * self.x0
        typical, A, offset = typical_size(few - self.origin), X, self.origin
        underflows = problems.weights.min() <= 1e-25
        eligible = (hopeful or alpha > 1e-12) and not underflows
        if not (single := eligible and X.size > 10_000):
            self._copy(X, np.float64)
        elif sparse_cost(X.size * np.mean(few != self.origin)) < X.size:
            A, offset = self._compress(X), 0 * offset
        else:
            self._copy(X, np.float32)
        usual, squares = self.count * typical**2 + alpha, self.squares[1:]
        limit = np.minimum(1e11 * alpha or 1e20, 1e4 * usual)
        within = (squares + alpha > 1e-12) & (squares < limit)
        self.tame = eligible and bool(within.all())
        self.firm = single and self.tame
        if single and not self.tame:
            self._copy(X, np.float64)
        self.blocks = self._exact = in_blocks(self.Z, problems.groups)
        if self.firm:
            # Far from the origin, products with X itself would lose digits.
            if np.any(np.abs(offset) > 1e3 * typical):
                A, offset = X - offset, 0 * offset
            parts = in_blocks(A, problems.groups)
            self._exact = [Augmented(one, self.x0, offset) for one in parts]

    def at(self, w: Floats, rough: bool = False) -> Point:
        """Evaluate the objective and its gradient; in float32 if it may be."""
        P, rough = self.problems, rough and self.firm
        V = w.astype(np.float32 if rough else float)
        scores, p = np.empty((2, *P.targets.shape), V.dtype)
        errors = np.empty((P.n_errors, len(P.weights)), V.dtype)
        v = self.weights if rough else P.weights

        def pull(Z: Block) -> Floats:
            rows = Z.rows
            s = scores[:, rows] = Z.scores(V)
            errors[:, rows], slopes, p[:, rows] = P.local(s, rows)
            return Z.sums(slopes * v[rows])

        held = self.penalty * w
        g = self.summed(pull, self.blocks if rough else self._exact) + held
        value = P.values(errors) + P.dot(held, w) / 2
        rounding = 1e-15 * self.counts
        if rough:
            rounding = 1e-8 * self.counts + 1e-5 * value
        return Point(w, value, g, scores, errors, p, rough, rounding)

    def summed(
        self, term: Callable[[Block], Floats], parts: list[Block]
    ) -> Floats:
        """Add up a term with a row for each score, over blocks of rows."""
        return summed(self.each, term, parts, self.problems.n_scores)

    def scores(self, w: Floats, parts: list[Block] | None = None) -> Floats:
        """Return the scores of Z, or of some ``parts`` of it."""
        V, parts = w.astype(self.Z.dtype), parts or self.blocks
        each = self.each if parts[1:] else map
        return np.concatenate(list(each(lambda Z: Z.scores(V), parts)), 1)

    @property
    def weak_penalty(self) -> bool:
        """Whether some column's squares outweigh it a million times."""
        return bool(self.squares.max() > 1e6 * self.alpha)

    @cached_property
    def weights(self) -> Floats:
        """The examples' weights, in the precision of Z."""
        return self.problems.weights.astype(self.Z.dtype)

    def _copy(self, X: Floats, precision: type) -> None:
        self.Z = np.empty((len(X), X.shape[1] + 1), precision)

        @np.errstate(all="ignore")
        def fill(rows: slice) -> Floats:
            Z = self.Z[rows]
            Z[:, 0] = self.x0
            np.subtract(X[rows], self.origin, out=Z[:, 1:])
            v = self.problems.weights[rows].astype(Z.dtype)
            return np.dot(v, Z**2).astype(float)

        self.squares = total(self.each, fill, blocks(*X.shape))

    @np.errstate(over="ignore")
    def _compress(self, X: Floats) -> Any:
        """Set a sparse Z, and return ``X - origin`` in float64."""
        D = compressed(X, self.origin)
        first = csr_array(np.full((len(X), 1), self.x0))
        self.Z = hstack([first, D]).astype(np.float32)
        self.squares = self.problems.weights @ self.Z**2
        return D
