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

from linmod._fast.equations import Equations
from linmod._fast.threads import Map
from linmod.arrays import Floats
from linmod.svm import Objective

# What the pull gains, the rest loses.
SIGNS = np.array([1.0, -1.0])

# Under a tiny penalty, a score that rounds to just below 1 would cost more
# than all the rest. So the weights are judged, and returned, this much longer.
STRETCH = 1 + 1e-10

# dw, p = dP / P, q = dQ / Q, and the length at which a variable would reach 0.
Direction = tuple[Floats, Floats, Floats, float]


@dataclass
class Steps:
    """The steps that one solve may take, a report of each, their threads."""

    limit: int
    report: Callable[[], object] | None
    each: Map
    taken: int = 0

    def __iter__(self) -> Iterator[None]:
        for _ in range(self.limit):
            self.taken += 1
            if self.report:
                self.report()
            yield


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
    ys, penalty, least = np.zeros(len(Z)), 0.0, v.sum()
    # Aiming all the products at one value makes a weight act as repeated rows
    # do, but the lightest rows would then block the steps of the heaviest.
    share = np.minimum(1, 8 * v.min() / v)
    # The rows of P are lead and error; those of Q are pull and rest.
    P = share / share.min() + np.array([[0.0], [1.0]])
    Q = np.full(P.shape, 0.5)
    share /= 2 * v @ share  # now of the whole gap
    # The gap is a bound only once the pulls balance the penalty. Each step
    # removes its own fraction of the imbalance.
    imbalance = np.linalg.norm(np.dot(v * Q[0], Z))
    alpha = E.penalty.max() or 1.0  # a bias alone has none
    for _ in steps:
        products = P * Q
        gaps = v * products
        gap = gaps.sum()
        claim = np.dot(v, P[1]) + penalty
        if gap + imbalance**2 / (2 * alpha) <= tol * claim:
            return STRETCH * best, claim
        direction = _directions(1 - ys, equations, w, P, Q)
        dw, p, q, reach = direction(0.0)
        eta, crossed = min(1.0, reach), p * q
        left = abs(1 - eta + eta**2 * np.vdot(gaps, crossed) / gap)
        aim = left**3 * gap * share
        dw, p, q, reach = direction(aim / products - crossed)
        # The less the first try left, the nearer to 0 a variable may come.
        eta = min(1.0, reach * (1 - min(max(left, 1e-4), 0.01)))
        w, P, Q = w + eta * dw, P * (1 + eta * p), Q * (1 + eta * q)
        imbalance *= 1 - eta
        ys, penalty = np.dot(Z, w), np.dot(E.penalty * w, w) / 2
        value = np.dot(v, np.maximum(1 - STRETCH * ys, 0)) + penalty
        if value <= (1 + 1e-9) * least:  # of equals, the later is sharper
            best, least = w, min(value, least)
        if not low <= value < np.inf:
            break
    return STRETCH * best, np.nan


def _directions(
    short: Floats, equations: Equations, w: Floats, P: Floats, Q: Floats
) -> Callable[[Floats | float], Direction]:
    """Return Newton's step as a function of the factor wanted on P * Q."""
    per_pull = SIGNS[:, None] / Q
    solve = equations(w, Q[0], np.dot(SIGNS, P * per_pull))

    def direction(factor: Floats | float) -> Direction:
        aimed = isinstance(factor, np.ndarray)  # or else it is 0
        dw, dpull = solve(short + SIGNS.dot(factor * P) if aimed else short)
        q = dpull * per_pull
        p = factor - 1 - q
        return dw, p, q, -1 / min(p.min(), q.min(), -1e-9)

    return direction
