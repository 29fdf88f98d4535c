"""Newton's method for logistic regression, without forming the Hessian.

Conjugate gradients solve for each step, from products with the Hessian.
They start with its diagonal for a preconditioner, and factor each class's
block whenever the products since the last time have cost as much as that
would. So easy problems never pay for a factor, and hard ones soon get one.
"""

from collections.abc import Callable
from math import sqrt

import numpy as np

from linmod._fast.gaps import a_column_separates
from linmod._fast.hessian import Hessian, Solve
from linmod._fast.objective import Objective, Point
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Labels
from linmod.linear import Linear
from linmod.logistic import LogisticRun, moved
from linmod.training import Progress

# Just under ln 2: an example with a smaller error is on its right side.
CLEARLY_RIGHT = 0.69


@np.errstate(over="ignore", invalid="ignore")  # a wild trial step is refused
def minimise(
    X: Floats,
    y: Labels,
    *,
    alpha: float,
    init: Linear,
    fit_intercept: bool,
    sample_weight: Floats | None,
    max_iter: int,
    tol: float = 1e-8,
    progress: Progress = None,
) -> LogisticRun:
    """Reach the optimum of `linmod.logistic.newton`, on checked options.

    Without a penalty, the columns must be independent.
    """
    with threaded_map(X.size * np.size(init.b)) as each:
        E = Objective(X, y, sample_weight, alpha, fit_intercept, each)
        point, steps = E.at(moved(init.augmented(), E.origin)), Steps(E, tol)
        while point.value > 10 * E.count:  # too flat here to see the way
            point = E.at(point.w / 4)
        w, n_steps, converged, separated = point.w, 0, False, False
        while n_steps < max_iter and not (converged or separated):
            step, small = steps.propose(point)
            n_steps += 1
            if progress:
                progress()
            if small and E.is_settled(w, step):
                w, converged = w + step, True
            elif small and not alpha and E.widens(step):
                separated = True
            else:
                point = steps.take(point, step)
                w = point.w
                separated = not alpha and _separates(point, y, fit_intercept)
    model = Linear.from_augmented(moved(w, -E.origin))
    return LogisticRun(
        model.w,
        model.b,
        n_updates=n_steps,
        converged=converged,
        separated=bool(separated),
    )


def _separates(point: Point, y: Labels, fit_intercept: bool) -> bool:
    """Say whether the scores put every example, or whole classes, apart."""
    S = point.scores.reshape(len(y), -1)
    return point.worst < CLEARLY_RIGHT or (
        fit_intercept and a_column_separates(S, y)
    )


class Steps:
    """Inexact Newton steps, and the preconditioner that they share."""

    def __init__(self, E: Objective, tol: float):
        self.E, self.damping, self.spent = E, 0.0, 0.0
        self.guess: Solve | None = None
        self.factored, self.slight = False, 0.01
        N, d = E.X.shape
        self.trust = N / (N + 100 * d) if E.firm else 1.0
        # The last step is still taken. Where the penalty keeps the objective
        # firmly curved, it leaves under a hundredth of what it promised.
        self.tol = 100 * tol if E.firm else tol

    def propose(self, point: Point) -> tuple[Floats, bool]:
        """Return a step, and whether it shows that little is left to gain."""
        E, g = self.E, point.gradient
        H = Hessian(E, point, self.damping, self.slight)
        if fresh := self.spent + 2 > H.price:
            self.guess, self.spent, self.factored = H.factored(), 0, True
        self.guess = self.guess or H.diagonal(self.trust)
        enough = self.tol * point.value + E.rounding
        last = bool(np.vdot(g, self.guess(g)) <= 20 * enough)
        # An old preconditioner may hide a direction that has become flat,
        # but is far from its least.
        if last and not E.firm:
            H = Hessian(E, point, damping=0.0)
            self.guess, self.spent = H.factored(exact=True), 0
        elif last and np.vdot(g, H.diagonal()(g)) > 200 * enough:
            if self.factored:
                self.guess, self.spent = H.factored(), 0
            else:
                self.guess, last = H.diagonal(self.trust), False
        left = abs(np.vdot(g, self.guess(g))) / (point.value + E.rounding)
        if last and not E.firm:
            factor, most = 1e-14, 200
        else:
            factor = min(
                0.05, max(sqrt(left), self.tol / 200 / (left + 1e-99))
            )
            most = int(max(H.price / H.share, 50 if last else 10))
        step, count = conjugate_gradients(
            H.times, -g, self.guess, factor, most
        )
        if fresh and count == most:  # the rows that it left out do matter
            self.slight /= 100
        # A fresh factor would have needed a product or two as well.
        self.spent += max(count - 2, 0) * H.share
        return step, bool(last and -np.vdot(g, step) / 2 <= enough)

    def take(self, point: Point, step: Floats) -> Point:
        """Halve the step until it does not raise the objective.

        A step that was too long makes the next ones more cautious.
        """
        trial = whole = self.E.at(point.w + step)
        while not trial.value <= point.value + self.E.rounding:
            step = step / 2
            trial = self.E.at(point.w + step)
        cut = trial is not whole
        self.damping = max(4 * self.damping, 0.1) if cut else self.damping / 2
        return trial


def conjugate_gradients(
    times: Callable[[Floats], Floats],
    b: Floats,
    guess: Solve,
    factor: float,
    max_products: int,
) -> tuple[Floats, int]:
    """Solve ``times(x) = b``, given a rough inverse ``guess`` of ``times``.

    Stops when the squared residual, as ``guess`` measures it, has shrunk by
    ``factor``. Returns x and the number of products.

    >>> A = np.array([[2.0, 1.0], [1.0, 2.0]])
    >>> conjugate_gradients(A.dot, np.array([3.0, 0.0]), np.copy, 1e-20, 9)
    (array([ 2., -1.]), 2)
    """
    x, residual, direction = np.zeros_like(b), b, guess(b)
    size, count = np.vdot(residual, direction), 0
    enough = factor * size
    while count < max_products and enough < size < np.inf:
        product, count = times(direction), count + 1
        curvature = np.vdot(direction, product)
        if not size < 1e20 * curvature:  # flat, to rounding
            return (x if x.any() else direction), count
        x = x + size / curvature * direction
        residual = residual - size / curvature * product
        correction = guess(residual)
        size, previous = np.vdot(residual, correction), size
        direction = correction + size / previous * direction
    return x, count
