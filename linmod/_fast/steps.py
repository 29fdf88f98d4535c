"""Newton's steps for logistic regression, without forming the Hessian.

Conjugate gradients solve for each step, from products with the Hessian.
They start with its diagonal for a preconditioner, and factor each score's
block whenever the products since the last time have cost as much as that
would. So easy problems never pay for a factor, and hard ones soon get one.

Where several `Problems` are solved at once, a number such as the value or the
length of a step is a column, with an entry for each of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from linmod._fast.hessian import Hessian
from linmod._fast.inverses import Solve
from linmod._fast.lengths import Lengths
from linmod._fast.objective import Objective
from linmod._fast.problems import Softmax
from linmod.arrays import Floats
from linmod.separation import is_settled

# Beyond this lead, an example's curvature is under 1e-8.
LONG_LEAD = 18.0


class Steps:
    """Inexact Newton steps from w, and the preconditioner that they share.

    ``shaky`` says that a hopeful `Objective` has proved too flat for float32.
    """

    def __init__(self, E: Objective, w: Floats, tol: float):
        self.E, self.dot = E, E.problems.dot
        self.point = E.at(w, rough=not w.any())
        # So far out, the objective is flat and the method is blind.
        while not (self.point.value <= 10 * E.counts).all():
            self.point = E.at(self.point.w / 4)
        self.w, self.converged, self.shaky = self.point.w, False, False
        self.damping: Any = 0.0
        self.guess: Solve | None = None
        self.factored, self.slight, self.spent, self.idle = False, 0.01, 0.0, 0
        # A firm penalty keeps the objective curved in every direction. Then
        # the last step leaves under a hundredth of what it promised.
        self.sure = E.firm and E.alpha > 0
        self.tol = 100 * tol if self.sure else tol
        N, d = E.problems.rows_each, len(E.origin)
        self.trust = N / (N + 100 * d) if self.sure else 1.0
        # Softmax's steps have about the right length, and on small data an
        # extra step costs less than a search.
        searches = E.firm and not isinstance(E.problems, Softmax)
        self.lengths = Lengths(E) if searches else None

    def advance(self) -> tuple[Floats, bool]:
        """Take a step; return it, and whether it promised little."""
        step, small = self._propose()
        self.converged = small and not self.shaky and self._is_last(step)
        if self.converged:
            self.w = self.w + step
            return step, small
        before = self.point
        self._take(step)
        # Along a direction that is flat to rounding, the steps never end.
        stuck = (before.value - self.point.value <= before.rounding).all()
        self.idle = self.idle + 1 if stuck else 0
        self.converged = self.idle >= 5 and not self.E.firm
        return step, small

    def _is_last(self, step: Floats) -> bool:
        """Say whether a small step may be taken unseen, and end the fit."""
        E, scores = self.E, self.point.scores
        lead, growth = map(E.problems.leads, (scores, E.scores(step)))
        # The Hessian is blind to a long lead, so the step may throw it away.
        lost = (growth < -0.25) & (lead + growth < LONG_LEAD)
        # A weight that rests on few rows adds little to a large objective,
        # but its standard error needs its digits too.
        vague = not E.alpha and np.any(
            (abs(growth) > 3e-3) & (lead < LONG_LEAD)
        )
        return is_settled(lead, growth) and not (lost.any() or vague)

    def _propose(self) -> tuple[Floats, bool]:
        E, point, dot = self.E, self.point, self.dot
        g, H = point.gradient, Hessian(E, point, self.damping, self.slight)
        # Awkward data will need a factor, and small data gets one for little.
        if fresh := self.spent + 2 * (not E.firm) > H.price:
            self._factor(H)
        self.guess = self.guess or H.diagonal(self.trust)
        scale = point.value + point.rounding
        enough = self.tol * point.value + point.rounding
        promise = abs(dot(g, self.guess(g)))
        last = not point.rough and (promise <= 20 * enough).all()
        # An old preconditioner may hide a direction that has become flat,
        # but is far from its least. So the last step needs an exact factor;
        # under a firm penalty, a fresh diagonal checks it afterwards.
        if last and not self.sure:
            self._factor(H := Hessian(E, point, damping=0.0))
            factor, most = 1e-10 if E.firm else 1e-14, 200
        else:
            left = promise / scale + 1e-99
            needed = self.tol / 200 / left
            factor = np.minimum(0.05, np.maximum(np.sqrt(left), needed))
            # Where only a weak penalty bends a mixture of columns, the
            # damping hides it, and it shows late in the residual.
            if last and E.weak_penalty:
                H, factor = Hessian(E, point, 0.0), np.minimum(factor, 1e-5)
            most = int(max(H.price / H.share, 50 if last else 10))
        step, count = conjugate_gradients(
            H.times, -g, self.guess, dot, factor, most
        )
        if fresh and count == most:  # the rows that it left out do matter
            self.slight /= 100
        # A fresh factor would have needed a product or two as well.
        self.spent += max(count - 2, 0) * H.share
        small = bool(last and (-dot(g, step) / 2 <= enough).all())
        if small and self.sure:
            small = bool((dot(g, H.diagonal()(g)) <= 200 * enough).all())
            if not small and self.factored:
                self.spent, self.slight = np.inf, self.slight / 100
            elif not small:
                self.guess = H.diagonal(self.trust)
        return step, small

    def _factor(self, H: Hessian) -> None:
        self.guess, self.spent, self.factored = H.factored(), 0, True
        self.shaky = H.shaky

    def _take(self, step: Floats) -> None:
        """Halve the step until it does not raise the objective.

        A step that was too long makes the next ones more cautious.
        """
        E, point = self.E, self.point
        gain = -self.dot(point.gradient, step) / 2
        rough = point.rough and bool((gain > 30 * point.rounding).any())
        if self.lengths and (gain > 0.05 * point.value).any():
            step = step * self.lengths.best(point, step)
        trial, cut = E.at(point.w + step, rough), np.False_
        while (worse := ~(trial.value <= point.value + point.rounding)).any():
            if point.rough and (cut.any() or not rough):  # float32 may mislead
                point, rough = E.at(point.w), False
            else:
                step, cut = np.nan_to_num(step) / (1 + worse), cut | worse
            trial = E.at(point.w + step, rough)
        more = np.maximum(4 * self.damping, 0.1)
        self.damping = np.where(cut, more, self.damping / 2)
        self.point, self.w = trial, trial.w


def conjugate_gradients(
    times: Callable[[Floats], Floats],
    b: Floats,
    guess: Solve,
    dot: Callable[[Floats, Floats], Any],
    factor: Any,
    max_products: int,
) -> tuple[Floats, int]:
    """Solve ``times(x) = b``, given a rough inverse ``guess`` of ``times``.

    Stops when the squared residual, as ``guess`` measures it, has shrunk by
    ``factor``. Returns x and the number of products. If ``dot`` gives a number
    for each row of b, the rows are separate systems.

    >>> A, b = np.array([[2.0, 1.0], [1.0, 2.0]]), np.array([3.0, 0.0])
    >>> conjugate_gradients(A.dot, b, np.copy, np.dot, 1e-20, 9)
    (array([ 2., -1.]), 2)
    """
    x, residual, direction = np.zeros(b.shape), b, guess(b)
    size, count = dot(residual, direction), 0
    enough = factor * size
    while count < max_products and np.count_nonzero(going := enough < size):
        product, count = times(direction), count + 1
        curvature = dot(direction, product)
        flat_to_rounding = going & ~(size < 1e20 * curvature)
        if np.count_nonzero(flat_to_rounding):
            return (x if x.any() else direction), count
        length = size * going / (curvature + ~going)
        x, residual = x + length * direction, residual - length * product
        correction = guess(residual)
        size, previous = dot(residual, correction), size + ~going
        direction = correction + size * going / previous * direction
    return x, count
