"""Guess which rows of an SVM end far from the margin, and merge those.

The hinge is convex, so a group's mean row, with the group's whole weight,
errs no more than the group does, and just as much if the group lies on one
side of the margin. So if the optimum of the merged rows leaves every group on
its side, it is the optimum of all the rows. A bad guess costs only time.

A row's side is +1 beyond the margin, -1 short of it, and 0 if in doubt.
"""

import numpy as np
from scipy.optimize import minimize

from linmod._fast.rows import compressed, sparse_cost
from linmod._fast.scales import sample
from linmod.arrays import Floats, Ints

# The guess bends the hinge from ys = 1 - BEND to 1, and doubts every row
# within DOUBT of that stretch.
BEND, DOUBT = 0.1, 0.2
PASSES = 120


@np.errstate(all="ignore")  # a guess may overflow
def guessed_sides(
    X: Floats, y: Floats, v: Floats, alpha: float, x0: int
) -> Ints:
    """Return the sides after a few passes of L-BFGS on a bent hinge."""
    zeros = np.zeros(X.shape[1] + 1)
    # L-BFGS is slow unless the columns are centred, which a bias permits.
    centre = np.dot(v / v.sum(), X) * x0
    if sparse_cost(np.mean(sample(X, 100) != 0) * X.size) < X.size:
        A = compressed(X, zeros[1:])
    else:
        A = X.astype(np.float32)
    transposed = A.T

    def signed_scores(w: Floats) -> Floats:
        return y * (A @ w[1:].astype(A.dtype) + (w[0] - centre @ w[1:]))

    def value_and_gradient(w: Floats) -> tuple[float, Floats]:
        short = 1 - signed_scores(w)
        pull = (short / BEND).clip(0, 1)
        error = np.dot(v * pull, short - BEND * pull / 2)
        force = v * pull * y
        gradient, net = alpha * w, force.sum()
        gradient[0] = -x0 * net
        gradient[1:] -= transposed @ force.astype(A.dtype) - centre * net
        return float(error + alpha * w[1:] @ w[1:] / 2), gradient

    stop = {"maxfun": PASSES, "ftol": 1e-7, "gtol": 0}
    guess = minimize(
        value_and_gradient, zeros, jac=True, method="L-BFGS-B", options=stop
    )
    # About this much, at most, is left to gain. Where it dwarfs the objective,
    # as on badly scaled columns, the guess is too poor to be worth a solve.
    left = guess.jac @ guess.jac / (2 * alpha)
    if not left < 10 * guess.fun:
        return np.zeros(len(y), int)
    ys = signed_scores(guess.x)
    return 1 * (ys > 1 + DOUBT) - (ys < 1 - BEND - DOUBT)


def merged(
    X: Floats, y: Floats, v: Floats, sides: Ints
) -> tuple[Floats, Floats, Floats]:
    """Replace the settled rows of each label and side by their mean."""
    groups = np.array(
        [(y == label) & (sides == s) for label in (-1, 1) for s in (-1, 1)]
    )
    groups = groups[groups.any(axis=1)]
    totals, doubtful = groups @ v, sides == 0
    return (
        np.vstack([X[doubtful], groups * v / totals[:, None] @ X]),
        np.append(y[doubtful], y[groups.argmax(axis=1)]),
        np.append(v[doubtful], totals),
    )
