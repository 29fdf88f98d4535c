"""The rows of an SVM, in the coordinates that its solver likes best."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import lapack, qr, solve_triangular

from linmod._fast.equations import by_columns, by_rows
from linmod._fast.factors import gram
from linmod._fast.interior import Steps, interior_point
from linmod._fast.scales import middle, sample
from linmod._fast.settled import DOUBT, guessed_sides, merged
from linmod.algebra import column_lengths
from linmod.arrays import Floats
from linmod.linear import Linear, Run
from linmod.losses import hinge
from linmod.svm import Objective, objective

# With fewer columns, a guess may take as long as the steps that it would save.
WORTH_GUESSING = 256

# Where large pulls cancel, as those of equal rows with opposite labels do,
# only the penalty keeps their rounding from moving w. It is too weak for that
# once the rows are this many times its root.
HUGE = 1e6
# Penalties to try on such rows, over the square of a column's size.
FLOORS = 1e-12, 1e-16, 1e-20
# A model has converged only if its objective is at most this times the claim.
SLACK = 1 + 5e-6

# The rows in a basis of their span, and the way back for a weight vector.
Turned = tuple[Floats, Callable[[Floats], Floats]]


class Rows:
    """The rows about their middle, and within their own span if need be.

    A weight outside that span changes no score, so the penalty makes it 0.
    Leaving it out saves time if X is wide, and digits if X is `HUGE`.
    All the binary problems of one-vs-all share this work.
    """

    def __init__(self, X: Floats, v: Floats, alpha: float, x0: int):
        self.X, self.v, self.alpha, self.x0 = X, v, alpha, x0
        self.origin = middle(sample(X, 33)) * self.x0
        D = X - self.origin
        self.columns = np.flatnonzero(D.any(axis=0))
        if len(self.columns) < X.shape[1]:
            D = D.take(self.columns, axis=1)
        self.wide = self.triangular = len(self.columns) > len(X)
        self.products: Floats | None = None
        turned = None
        with np.errstate(all="ignore"):  # an overflow is refused
            if self.wide:
                products = gram(D.T)
                turned = _by_cholesky(D, products)
                self.products = products if turned else None
            self.huge = np.linalg.norm(D) > HUGE * np.sqrt(
                len(D) * alpha / v.mean()
            )
            if self.huge and not turned and (self.wide or _dependent(D, x0)):
                # With a row at the origin, no weights can mimic the bias.
                nearest = X[column_lengths(D.T).argmin()]
                self.origin, self.triangular = nearest * x0, False
                D = (X - self.origin)[:, self.columns]
                turned = _by_reflections(D, trim=True)
        if self.wide and not turned:
            turned = _by_reflections(D, trim=False)
        self.D = turned[0] if turned else D
        self.unturned = turned[1] if turned else None

    def fit(self, y: Floats, tol: float, steps: Steps) -> Run:
        """Reach the optimum of `linmod.svm.svm`, on checked options."""
        solved = None
        if not self.wide and len(self.columns) >= WORTH_GUESSING:
            solved = self._solve_merged(y, tol, steps)
        model, converged = solved or self._solve(y, tol, steps)
        return Run(
            model.w, model.b, n_updates=steps.taken, converged=converged
        )

    def _solve(
        self, y: Floats, tol: float, steps: Steps
    ) -> tuple[Linear, bool]:
        """Solve with a raised penalty if the raise proves to cost nothing.

        It costs nothing if the errors alone decide the model, as they do under
        a tiny penalty unless the rows are separable, or nearly so.
        """
        width = self.x0 + self.D.shape[1]
        if not width:  # no intercept, and only zeros
            return Linear(0 * self.origin), True
        # Scaling many short rows is quicker column by column.
        Z = np.empty((len(y), width), order="C" if self.wide else "F")
        Z[:, : self.x0] = y[:, None]
        np.multiply(self.D, y[:, None], out=Z[:, self.x0 :])
        tried: list[tuple[Linear, float]] = []
        for raised in self._raises():
            # Separable rows leave no large pulls to cancel, so need no raise.
            low = 1e-3 * self.v.min() * raised.any()
            if any(value < low for _, value in tried):
                continue
            penalty = np.append(np.zeros(self.x0), self.alpha + raised)
            E = Objective(Z, self.v, penalty)
            if self.products is None:
                equations = by_columns(E, self.triangular)
            else:
                equations = by_rows(E, self.products * np.outer(y, y))
            w, claim = interior_point(E, equations, tol, steps, low)
            w, b = w[self.x0 :], w[0] * self.x0
            model, value = self._restored(w, b, y, claim)
            if value <= SLACK * claim and raised @ w**2 <= 1e-9 * claim:
                return model, True
            tried.append((model, value))
        return min(tried, key=lambda pair: pair[1])[0], False

    def _raises(self) -> Iterator[Floats]:
        """Yield what to add to each column's alpha: less, and at last 0."""
        if self.huge and self.products is None:
            A = np.abs(self.D)
            # A geometric mean, which a few codes of 999999999 hardly move.
            # It omits what may be a rounded 0; turning makes many of those.
            real = (1e-3 if self.unturned else 1e-13) * A.max(axis=0) < A
            logs = np.log(A, out=np.zeros_like(A), where=real).sum(axis=0)
            size = np.exp(logs / np.maximum(real.sum(axis=0), 1))
            for floor in FLOORS:
                raised = floor * self.v.mean() * size**2 - self.alpha
                if np.any(raised > 0):
                    yield np.maximum(raised, 0)
        yield np.zeros(self.D.shape[1])

    def _solve_merged(
        self, y: Floats, tol: float, steps: Steps
    ) -> tuple[Linear, bool] | None:
        """Merge the settled rows, and free them until none is misplaced.

        Give up before that costs two thirds as much as solving for all.
        """
        D, v, alpha = self.D, self.v, self.alpha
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
            fewer = Rows(X, weights, alpha, self.x0)
            model, converged = fewer._solve(labels, finer, steps)
            if not converged:
                return None
            clearance = sides * (y * (D @ model.w + model.b) - 1)
            if np.all(clearance >= 0):
                claim = objective(model, X, labels, alpha, weights)
                model, value = self._restored(model.w, model.b, y, claim)
                return (model, True) if value <= SLACK * claim else None
            sides = sides * (clearance > DOUBT)

    def _restored(
        self, found: Floats, b: float, y: Floats, claim: float
    ) -> tuple[Linear, float]:
        """Return a model in the coordinates of X, and its objective there."""
        w = np.zeros(len(self.origin))
        w[self.columns] = self.unturned(found) if self.unturned else found
        b, tried = float(b - self.origin @ w), []
        rounding = 1e-16 * np.abs(self.X) @ np.abs(w) if self.huge else 0
        # Far from the origin, the scores round more, and need more clearance.
        for stretch in 1, 1 + 1e-8, 1 + 5e-7:
            model = Linear(stretch * w, stretch * b)
            errors = hinge(y * (np.dot(self.X, model.w) + model.b) - rounding)
            value = self.v @ errors + self.alpha * model.w @ model.w / 2
            tried.append((model, float(value)))
            if value <= (1 + 1e-9) * claim:
                break
        return min(tried, key=lambda pair: pair[1])


def _dependent(D: Floats, x0: int) -> bool:
    """Say whether a column is nearly a mixture of the others and the bias."""
    centred = D - x0 * D.mean(axis=0)
    G = gram(centred)
    R, failed = lapack.dpotrf(G)
    return bool(failed or np.any(R.diagonal() ** 2 < 1e-8 * G.diagonal()))


def _by_cholesky(D: Floats, G: Floats) -> Turned | None:
    """Turn the rows by their products, if those keep half the digits."""
    R, failed = lapack.dpotrf(G.T)
    size = np.linalg.norm(G, 1)
    if failed or not size < np.inf or lapack.dpocon(R, size)[0] < 1e-8:
        return None

    def unturned(w: Floats) -> Floats:
        rough = solve_triangular(R, w) @ D
        # Under a tiny penalty, the scores need the other half too.
        return rough + lapack.dpotrs(R, w @ R - D @ rough)[0] @ D

    return R.T, unturned


def _by_reflections(D: Floats, trim: bool) -> Turned:
    """Turn any rows, by a QR factorisation, which takes longer.

    ``trim`` drops the directions in which they differ only by rounding, and
    leaves them no longer triangular.
    """
    # Taking the largest columns first keeps the small ones' digits.
    lengths = column_lengths(D)
    order = np.argsort(-lengths, kind="stable")
    (H, tau), R, *pivots = qr(D.T[order], mode="raw", pivoting=trim)
    kept = np.arange(len(R))
    if trim:
        kept = kept[np.abs(R.diagonal()) > 1e-14 * lengths[order[kept]]]
        R = R[kept][:, np.argsort(pivots[0])]

    def unturned(w: Floats) -> Floats:
        padded = np.zeros((len(order), 1))
        padded[kept, 0] = w
        turned = lapack.dormqr("L", "N", H[:, : len(tau)], tau, padded, 1)[0]
        return turned.ravel()[np.argsort(order)]

    return R.T, unturned
