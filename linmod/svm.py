"""The linear support vector machine, by Newton's method on a rounded hinge."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.algebra import solve_semidefinite
from linmod.arrays import Floats, Ints
from linmod.linear import Linear, Run, augment
from linmod.losses import hinge
from linmod.training import History


def rounded_hinge(ys: Floats, r: float) -> tuple[Floats, Floats, Floats]:
    """Return the hinge, its corner rounded by r, and two derivatives in ys."""
    u = 1 - ys  # the hinge is (u + |u|) / 2
    root = np.sqrt(u**2 + r**2)  # a smooth |u|
    # This is (u + root) / 2, in a form that keeps its digits.
    error = np.maximum(u, 0) + r**2 / (2 * (root + np.abs(u)))
    return error, -error / root, r**2 / (2 * root**3)


def sharpening_steps(
    E: "Objective", w: Floats
) -> Iterator[tuple[Floats, float]]:
    """Yield the best w for each rounding r = 1, 0.1, 0.01, ..., and that r."""
    r, previous = 1.0, w
    while True:
        w = newton_minimum(E, w, r)
        yield w, r
        # The best w moves in proportion to r, so guess where it goes next.
        guess = w + (w - previous) / 10
        previous, r = w, r / 10
        w = guess if E(guess, r) < E(w, r) else w


def newton_minimum(E: "Objective", w: Floats, r: float) -> Floats:
    """Take Newton's steps until little is left to gain at this rounding."""
    while True:
        value, g, H = E.expansion(w, r)
        v = -solve_semidefinite(H, g)
        eta, promise = 1.0, -g @ v
        while (new := E(w + eta * v, r)) > value - eta * promise / 4:
            eta /= 2
        w = w + eta * v
        if promise <= 1e-3 * (new - E(w, 0)) or not new < value:
            return w


@dataclass(frozen=True, eq=False)
class Objective:
    r"""The summed, rounded hinge plus :math:`\frac{\alpha}{2} \|w\|^2`.

    It is a function of the augmented weights and of the rounding r. At r = 0
    it is the objective of the SVM.

    Attributes
    ----------
    Z : array of shape (N, d + 1)
        Each augmented row times its label, so that ``Z @ w`` is ys.
    weights : array of shape (N,)
    penalty : array of shape (d + 1,)
        Each weight's alpha, which is 0 for the bias.
    """

    Z: Floats
    weights: Floats
    penalty: Floats

    def __call__(self, w: Floats, r: float) -> float:
        errors = rounded_hinge(self.Z @ w, r)[0] if r else hinge(self.Z @ w)
        return float(self.weights @ errors + self.penalty @ w**2 / 2)

    def expansion(self, w: Floats, r: float) -> tuple[float, Floats, Floats]:
        """Return the value, the gradient and the Hessian at w."""
        _, slopes, curvatures = rounded_hinge(self.Z @ w, r)
        g = self.Z.T @ (self.weights * slopes) + self.penalty * w
        H = (self.Z.T * (self.weights * curvatures)) @ self.Z
        return self(w, r), g, H + np.diag(self.penalty)


def svm(
    X: ArrayLike,
    y: ArrayLike,
    *,
    alpha: float = 1.0,
    tol: float = 1e-10,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    record: bool = False,
) -> Run:
    r"""Minimise :math:`\sum_n \max(0, 1 - y_n s_n) + \frac{\alpha}{2}\|w\|^2`.

    On separable data, every small enough alpha gives the widest margin
    exactly, which is then :math:`1 / \|w\|`. For features near unit size,
    ``alpha=1e-6`` does so for margins down to about 0.001.

    Each step solves d + 1 equations. For large, wide or badly scaled data,
    use the estimator `linmod.LinearSVM`.

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,)
        Labels -1 and +1, and an example of each.
    alpha : float
        The penalty, 1/C in other books. It is above 0, and spares the bias.
    tol : float
        Stop when the rounding adds less than this fraction to the objective.
        What it adds also bounds what is left to gain.
    fit_intercept : bool
    sample_weight : array of shape (N,), optional
        A weight of 2 counts as the row twice.
    record : bool
        Keep in ``path`` the zero start and the best model for each rounding.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [5.0], [9.0]], [-1, -1, 1, 1]
    >>> model = svm(X, y, alpha=1e-6)
    >>> model.w.round(6), round(model.b, 6)
    (array([0.5]), -1.5)
    >>> support_vectors(model, X, y).tolist()
    [1, 2]
    """
    inputs.check_number("alpha", alpha, positive=True)
    inputs.check_number("tol", tol, positive=True)
    X, y, v = inputs.weighted_rows(*inputs.binary_data(X, y), sample_weight)
    inputs.check_every_class(np.bincount(y > 0))
    w = inputs.starting_weights(None, X.shape[1:], fit_intercept)
    # The steps do not depend on the origin, but their rounding errors do.
    origin = np.median(X, axis=0) * fit_intercept
    Z = y[:, None] * augment(X - origin, constant=fit_intercept)
    penalty = np.append(0.0, np.full(X.shape[1], alpha))
    E = Objective(Z, np.ones(len(X)) if v is None else v, penalty)
    history = History([w], record)
    for best, r in sharpening_steps(E, w):
        history.add(np.append(best[0] - origin @ best[1:], best[1:]))
        converged = E(best, r) <= (1 + tol) * E(best, 0)
        if converged or r < 1e-30:
            break
    return history.run(converged)


def objective(
    model: Linear,
    X: ArrayLike,
    y: ArrayLike,
    alpha: float = 1.0,
    weights: ArrayLike = 1.0,
) -> float:
    """Return what `svm` minimises, for any model.

    >>> objective(Linear(np.array([2.0])), [[1.0], [0.25]], [1, 1])
    2.5
    """
    errors = np.multiply(weights, hinge(_signed_scores(model, X, y)))
    return float(errors.sum() + alpha / 2 * model.w @ model.w)


def support_vectors(
    model: Linear, X: ArrayLike, y: ArrayLike, tol: float = 1e-6
) -> Ints:
    """Return the rows on the margin or on its wrong side: ys <= 1 + tol.

    The other rows could be removed, and the same model would be optimal.
    """
    return np.flatnonzero(_signed_scores(model, X, y) <= 1 + tol)


def _signed_scores(model: Linear, X: ArrayLike, y: ArrayLike) -> Floats:
    s = model.decision_function(X)
    return inputs.labels_for(y, s.shape) * s
