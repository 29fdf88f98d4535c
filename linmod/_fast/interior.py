r"""The SVM's optimum, by Mehrotra's primal-dual interior-point method.

Like `linmod.svm`, it takes Newton's steps while the hinge's corner sharpens.
But each row's slope is a variable of its own, so one step does the work of
a whole rounding, and a few dozen usually suffice, whatever the scales.

Row n has :math:`z_n^\top w = 1 + \text{lead}_n - \text{error}_n`, a ``pull``
in (0, 1), which is minus its hinge's slope, and a ``rest`` of 1 - pull. The
optimum has pull * lead = rest * error = 0. The weighted sum of these
products is the gap: a bound on what is left to gain.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm

from linmod._fast.equations import Equations
from linmod.arrays import Floats
from linmod.svm import Objective

# What the pull gains, the rest loses.
SIGNS = np.array([1.0, -1.0])

# Under a tiny penalty, a score that rounds to just below 1 would cost more
# than all the rest. So the weights are judged, and returned, this much longer.
STRETCH = 1 + 1e-10

# At first, a few rows would cut every step short. So up to BOLD steps go twice
# as far, and those rows alone are held back. Ordinary steps may start from any
# point inside the bounds, so the gap still certifies the result.
BOLD, KEPT = 7, 0.15


@dataclass
class Steps:
    """The steps that one solve may take, and a report of each."""

    limit: int
    report: Callable[[], object] | None
    taken: int = 0

    def __iter__(self) -> Iterator[int]:
        for count in range(self.limit):
            self.taken += 1
            if self.report:
                self.report()
            yield count


@np.errstate(all="ignore")  # a step that overflows is refused
def interior_point(
    E: Objective, equations: Equations, tol: float, steps: Steps, low: float
) -> tuple[Floats, float]:
    """Return the best w seen, and the objective that the steps claim for it.

    The claim is within the fraction ``tol`` of the optimum, or NaN if the gap
    did not close. It knows nothing of rounding, so the caller must check it.
    An objective below ``low`` ends the steps early, with no claim.
    """
    Z, v = E.Z, E.weights
    best = w = np.zeros(Z.shape[1])
    short, penalty, least = np.ones(len(Z)), 0.0, v.sum()
    # Aiming all the products at one value makes a weight act as repeated rows
    # do, but the lightest rows would then block the steps of the heaviest.
    share = np.minimum(1, 8 * v.min() / v)
    # The rows of P are lead and error; those of Q are pull and rest.
    P = share / share.min() + np.array([[0.0], [1.0]])
    Q = np.repeat([[0.25], [0.75]], len(Z), axis=1)
    share /= 2 * v @ share  # now of the whole gap
    # The gap is a bound only once the pulls balance the penalty. An ordinary
    # step removes its own fraction of the imbalance; a bold one loses track.
    imbalance = np.inf
    alpha = E.penalty.max() or 1.0  # a bias alone has none
    for count in steps:
        products = P * Q
        gaps = v * products
        gap, claim = gaps.sum(), v.dot(P[1]) + penalty
        if gap + imbalance**2 / (2 * alpha) <= tol * claim:
            return STRETCH * best, claim
        # p and q are dP / P and dQ / Q. A first try aims every product at 0.
        per_pull = SIGNS[:, None] / Q
        solve = equations(w, Q[0], SIGNS.dot(P * per_pull))
        q = solve(short)[1] * per_pull
        p = -1 - q
        a, b, crossed = min(1.0, _reach(p)), min(1.0, _reach(q)), p * q
        # Steps of a and b would turn each product into (1 + ap)(1 + bq) of it.
        extra = (b - a) * np.vdot(gaps, q) + a * b * np.vdot(gaps, crossed)
        left = abs(1 - a + extra / gap)
        # The less of the gap they leave, the lower the second try aims.
        factor = left**3 * gap * share / products - crossed
        dw, dpull = solve(short + SIGNS.dot(factor * P))
        q = dpull * per_pull
        p = factor - 1 - q
        a, b = _reach(p), _reach(q)
        if count < BOLD and min(a, b) < 0.7:
            eta, imbalance = min(1.0, 2 * a), np.inf
            P, Q = _held_inside(P, Q, eta * p, min(1.0, 2 * b) * q)
        else:
            if imbalance == np.inf:
                imbalance = float(norm((v * Q[0]).dot(Z) - E.penalty * w))
            # The less the first try left, the nearer to 0 a variable may come.
            eta = min(1.0, min(a, b) * (1 - min(max(left**2, 1e-10), 0.01)))
            P, Q = P * (1 + eta * p), Q * (1 + eta * q)
            imbalance *= 1 - eta
        w = w + eta * dw
        ys, penalty = Z.dot(w), w.dot(E.penalty * w) / 2
        short = 1 - ys
        value = v.dot(np.maximum(1 - STRETCH * ys, 0)) + penalty
        if value <= (1 + 1e-9) * least:  # of equals, the later is sharper
            best, least = w, min(value, least)
        if not low <= value < np.inf:
            break
    return STRETCH * best, np.nan


def _reach(change: Floats) -> float:
    """Return the length of step at which a variable would come to 0."""
    return -1 / min(change.item(change.argmin()), -1e-9)  # .min() is slower


def _held_inside(
    P: Floats, Q: Floats, p: Floats, q: Floats
) -> tuple[Floats, Floats]:
    """Change P and Q by the fractions p and q, but to no less than `KEPT`."""
    # Lifting both lead and error keeps their difference.
    lift = (P * (KEPT - 1 - p)).max(axis=0, initial=0)
    Q = Q * np.maximum(1 + q, KEPT)
    return P * (1 + p) + lift, Q / (Q[0] + Q[1])
