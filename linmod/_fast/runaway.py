"""Separation that Newton's method has passed without noticing.

The method sees it as leads that keep growing. But a lead may become so long,
in one step or along with the others, that it has no slope left to see.
"""

import numpy as np

from linmod._fast.newton import minimise
from linmod._fast.relations import Relations, plainly_independent, relations
from linmod._fast.steps import LONG_LEAD
from linmod.algebra import ROUNDING, typical_size
from linmod.arrays import Floats, Labels
from linmod.linear import Linear, augment
from linmod.logistic import LogisticRun, curvatures
from linmod.separation import DECISIVE_LEAD, leads


def has_run_off(run: LogisticRun, X: Floats, y: Labels, x0: bool) -> bool:
    """Say whether the run found separation, or has passed it."""
    if run.separated:
        return True
    longest = leads(X, y, run.augmented()).max()
    if longest > LONG_LEAD and _hides_a_gap(run, X, y, x0):
        return True
    if longest < DECISIVE_LEAD:
        return False
    D = X - np.median(X, axis=0) * x0
    return _separable(
        augment(D / typical_size(D), constant=x0), y, run.w.shape[1:]
    )


def _hides_a_gap(run: LogisticRun, X: Floats, y: Labels, x0: bool) -> bool:
    """Look along each score's directions that move only decided rows."""
    h = np.atleast_2d(curvatures(run.decision_function(X)).T)
    for k, undecided in enumerate(h > np.exp(-LONG_LEAD)):
        rows = np.flatnonzero(undecided)
        if not 0 < len(rows) < len(X) or plainly_independent(
            X[rows[:: len(rows) // (4 * X.shape[1]) + 1]], x0
        ):
            continue
        if found := relations(X[rows], None, x0):
            B = _departures(X[~undecided], found)
            labels = y if len(h) == 1 else 2 * (y == k) - 1
            if B.size and _separable(B, labels[~undecided], ()):
                return True
    return False


def _departures(X: Floats, found: Relations) -> Floats:
    """Return by how much each row breaks each relation that any row does."""
    V = np.eye(X.shape[1])
    V[np.ix_(found.kept, found.others)] = -found.C
    V = np.delete(V, found.kept, axis=1)
    B = (X - found.mean) @ V
    size = (np.abs(X) + np.abs(found.mean)) @ np.abs(V)
    B[np.abs(B) <= 100 * ROUNDING * size] = 0
    B = B[:, B.any(axis=0)]
    return B / typical_size(B)


def _separable(A: Floats, y: Labels, scores: tuple[int, ...]) -> bool:
    """Fit rows of equal length, where no lead grows long in one step.

    Whether the classes separate does not depend on those lengths.
    ``scores`` is the shape of an example's scores.
    """
    A = A / (np.linalg.norm(A, axis=1, keepdims=True) + 1e-300)
    zeros = np.zeros((A.shape[1] + 1, *scores))
    return minimise(
        A,
        y,
        alpha=0.0,
        init=Linear.from_augmented(zeros),
        fit_intercept=False,
        sample_weight=None,
        max_iter=100,
    ).separated
