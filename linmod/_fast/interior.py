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
from scipy.linalg import lapack, qr

from linmod._fast.threads import Map, blocks, total
from linmod.arrays import Floats
from linmod.svm import Objective
from linmod.training import is_finite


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
    E: Objective, tol: float, steps: Steps, *, triangular: bool
) -> tuple[Floats, bool]:
    """Return the best w, and whether it is within the fraction ``tol``.

    ``triangular`` says that Z is lower triangular, but for the bias's column.
    """
    Z, v = E.Z, E.weights
    w = np.zeros(Z.shape[1])
    # Aiming all the products at one value makes a weight act as repeated rows
    # do, but the lightest rows would then block the steps of the heaviest.
    share = np.minimum(1, 8 * v.min() / v)
    # The rows of P are lead and error; those of Q are pull and rest.
    P = share / share.min() + np.array([[0.0], [1.0]])
    Q = np.full(P.shape, 0.5)
    # The gap is a bound only once the pulls balance the penalty. Each step
    # removes its own fraction of the imbalance.
    imbalance = np.linalg.norm(np.dot(v * Q[0], Z))
    alpha = E.penalty.max() or 1.0  # a bias alone has none
    for _ in steps:
        gap = np.sum((P * Q) @ v)
        enough = tol * (v @ P[1] + E.penalty @ w**2 / 2)
        if gap + imbalance**2 / (2 * alpha) <= enough:
            # Under a tiny penalty, a score that rounds to just below 1 would
            # cost more than all the rest.
            return (1 + 1e-10) * w, True
        direction = _directions(E, w, P, Q, triangular, steps.each)
        dw, dP, dQ = direction(-P * Q)
        eta = min(1.0, _reach(P, dP, Q, dQ))
        left = np.sum(((P + eta * dP) * (Q + eta * dQ)) @ v) / gap
        aim = left**3 * gap / (2 * v @ share) * share
        dw, dP, dQ = direction(aim - P * Q - dP * dQ)
        eta = min(1.0, 0.99 * _reach(P, dP, Q, dQ))
        if not is_finite(w + eta * dw):
            break
        w, P, Q = w + eta * dw, P + eta * dP, Q + eta * dQ
        imbalance *= 1 - eta
    return w, False


def _directions(
    E: Objective, w: Floats, P: Floats, Q: Floats, triangular: bool, each: Map
) -> Callable[[Floats], tuple[Floats, Floats, Floats]]:
    """Return Newton's step as a function of the change wanted in P * Q."""
    Z, v, ratio = E.Z, E.weights, P / Q
    curvature = 1 / (ratio[0] + ratio[1])
    R = _root(E, np.sqrt(v * curvature), triangular, each)
    drift = 1 + P[0] - P[1] - np.dot(Z, w)

    def direction(change: Floats) -> tuple[Floats, Floats, Floats]:
        direct = change / Q
        wanted = drift + direct[0] - direct[1]
        force = np.dot(v * (Q[0] + curvature * wanted), Z) - E.penalty * w
        dw = lapack.dpotrs(R, force)[0]
        pull = curvature * (wanted - np.dot(Z, dw))
        dQ = np.array([pull, -pull])
        return dw, direct - ratio * dQ, dQ

    return direction


def _reach(P: Floats, dP: Floats, Q: Floats, dQ: Floats) -> float:
    """Return the length of step at which a variable would reach 0."""
    return -1 / min((dP / P).min(), (dQ / Q).min(), -1e-9)


def _gram(Z: Floats, scale: Floats, each: Map) -> Floats:
    """Return A.T @ A, where A is Z with its rows scaled."""

    def gram(rows: slice) -> Floats:
        A = Z[rows] * scale[rows, None]
        return np.dot(A.T, A)

    return total(each, gram, blocks(len(Z), min(Z.shape[1], 128)))


def _triangular_gram(Z: Floats, scale: Floats) -> Floats:
    """Return the lower half of `_gram`, in a third of the operations."""
    N, width = Z.shape
    A = np.zeros((width, width))  # a bias needs a row of zeros on top
    np.multiply(Z, scale[:, None], out=A[width - N :])
    return lapack.dlauum(A.T, overwrite_c=True)[0].T


def _root(E: Objective, scale: Floats, triangular: bool, each: Map) -> Floats:
    """Factor A.T @ A + diag(penalty), where A is Z with its rows scaled."""
    Z, penalty = E.Z, E.penalty
    H = _triangular_gram(Z, scale) if triangular else _gram(Z, scale, each)
    H.flat[:: len(H) + 1] += penalty
    R, failed = lapack.dpotrf(H.T)
    if not failed and np.all(R.diagonal() ** 2 > 1e-13 * H.diagonal()):
        return R
    # The product has lost the flattest directions, which A itself still has.
    A = np.vstack([Z * scale[:, None], np.diag(np.sqrt(penalty))])
    return qr(A, mode="raw", overwrite_a=True, check_finite=False)[1]
