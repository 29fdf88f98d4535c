"""The rows of an SVM, in the coordinates that its solver likes best."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack, qr, solve_triangular

from linmod._fast.equations import by_columns, by_rows
from linmod._fast.interior import Steps, interior_point
from linmod._fast.scales import middle, sample
from linmod._fast.settled import DOUBT, guessed_sides, merged
from linmod.algebra import column_lengths
from linmod.arrays import Floats
from linmod.linear import Linear, Run
from linmod.svm import Objective

# With fewer columns, a guess may take as long as the steps that it would save.
WORTH_GUESSING = 256

# The rows in a basis of their span, and the way back for a weight vector.
Turned = tuple[Floats, Callable[[Floats], Floats]]


class Rows:
    """The rows about their middle, and within their own span if X is wide.

    A weight outside that span changes no score, so the penalty makes it 0.
    All the binary problems of one-vs-all share this work.
    """

    def __init__(self, X: Floats, fit_intercept: bool):
        self.x0 = int(fit_intercept)
        self.origin = middle(sample(X, 33)) * self.x0
        D = X - self.origin
        self.columns = np.flatnonzero(D.any(axis=0))
        if len(self.columns) < X.shape[1]:
            D = D.take(self.columns, axis=1)
        self.wide = len(self.columns) > len(X)
        self.products: Floats | None = None
        if self.wide:
            with np.errstate(all="ignore"):  # an overflow is refused
                products = np.dot(D, D.T)
                turned = _by_cholesky(D, products)
            self.products = products if turned else None
            D, self.unturned = turned or _by_reflections(D)
        self.D = D

    def fit(
        self, y: Floats, v: Floats, alpha: float, tol: float, steps: Steps
    ) -> Run:
        """Reach the optimum of `linmod.svm.svm`, on checked options."""
        model = None
        if not self.wide and len(self.columns) >= WORTH_GUESSING:
            model = self._solve_merged(y, v, alpha, tol, steps)
        converged = True
        if model is None:
            model, converged = self._solve(y, v, alpha, tol, steps)
        return Run(
            model.w, model.b, n_updates=steps.taken, converged=converged
        )

    def _solve(
        self, y: Floats, v: Floats, alpha: float, tol: float, steps: Steps
    ) -> tuple[Linear, bool]:
        penalty = self._penalty(alpha)
        if not len(penalty):  # no intercept, and only zeros
            return Linear(0 * self.origin), True
        # Scaling many short rows is quicker column by column.
        Z = np.empty((len(y), len(penalty)), order="C" if self.wide else "F")
        Z[:, : self.x0] = y[:, None]
        np.multiply(self.D, y[:, None], out=Z[:, self.x0 :])
        E = Objective(Z, v, penalty)
        if self.products is None:
            equations = by_columns(E, self.wide, steps.each)
        else:
            equations = by_rows(E, self.products * np.outer(y, y))
        w, converged = interior_point(E, equations, tol, steps)
        return self._restored(w[self.x0 :], w[0] * self.x0), converged

    def _solve_merged(
        self, y: Floats, v: Floats, alpha: float, tol: float, steps: Steps
    ) -> Linear | None:
        """Merge the settled rows, and free them until none is misplaced.

        Give up before that costs two thirds as much as solving for all.
        """
        D = self.D
        sides = guessed_sides(D, y, v, alpha, self.x0)
        budget = D.size * 2 / 3
        while True:
            n = np.count_nonzero(sides == 0)
            budget -= n * min(n, D.shape[1])
            if budget < 0:
                return None
            X, labels, weights = merged(D, y, v, sides)
            # Fewer rows share the gap, and each must end as near the margin.
            finer = tol * len(X) / len(D)
            model, converged = Rows(X, bool(self.x0))._solve(
                labels, weights, alpha, finer, steps
            )
            if not converged:
                return None
            clearance = sides * (y * (D @ model.w + model.b) - 1)
            if np.all(clearance >= 0):
                return self._restored(model.w, model.b)
            sides = sides * (clearance > DOUBT)

    def _penalty(self, alpha: float) -> Floats:
        penalty = np.full(self.x0 + self.D.shape[1], float(alpha))
        penalty[: self.x0] = 0
        return penalty

    def _restored(self, found: Floats, b: float) -> Linear:
        """Return a model of these coordinates in those of X."""
        w = np.zeros(len(self.origin))
        w[self.columns] = self.unturned(found) if self.wide else found
        return Linear(w, float(b - self.origin @ w))


def _by_cholesky(D: Floats, gram: Floats) -> Turned | None:
    """Turn the rows by their products, if those keep half the digits."""
    R, failed = lapack.dpotrf(gram.T)
    size = np.linalg.norm(gram, 1)
    if failed or not size < np.inf or lapack.dpocon(R, size)[0] < 1e-8:
        return None

    def unturned(w: Floats) -> Floats:
        rough = solve_triangular(R, w) @ D
        # Under a tiny penalty, the scores need the other half too.
        return rough + lapack.dpotrs(R, w @ R - D @ rough)[0] @ D

    return R.T, unturned


def _by_reflections(D: Floats) -> Turned:
    """Turn any rows, by a QR factorisation, which takes longer."""
    # Taking the largest columns first keeps the small ones' digits.
    order = np.argsort(-column_lengths(D), kind="stable")
    reflectors, R = qr(D.T[order], mode="raw")

    def unturned(w: Floats) -> Floats:
        padded = np.append(w, np.zeros(len(order) - len(w)))[:, None]
        turned = lapack.dormqr("L", "N", *reflectors, padded, 1)[0]
        return turned.ravel()[np.argsort(order)]

    return R.T, unturned
