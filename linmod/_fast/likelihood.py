"""Maximum likelihood where it has no solution, many, or a distant one."""

from collections.abc import Callable
from dataclasses import replace
from math import isfinite
from typing import Any

import numpy as np

from linmod._fast.factors import dependence
from linmod._fast.scales import middle, pulled_in, sample
from linmod._fast.statistics import statistics, total_root
from linmod._fast.threads import blocks, threaded_map, total
from linmod.algebra import ROUNDING, column_lengths, typical_size
from linmod.arrays import Floats, Labels
from linmod.inputs import check_finite
from linmod.linear import Linear, Run
from linmod.logistic import LogisticRun, errors

# Distances from the median, in typical deviations of the column.
FAR, TOO_FAR = 1e8, 1e13


def maximum_likelihood(
    solver: Callable[..., LogisticRun],
    X: Floats,
    y: Labels,
    *,
    init: Linear,
    **options: Any,
) -> LogisticRun | None:
    """Fit without a penalty; None if the classes can be separated.

    The solver sees independent columns only. Columns that repeat each other
    then share their weight, as in `least_squares`.
    """
    about_mean = options["fit_intercept"]
    if about_mean and a_column_separates(X, y):
        return None
    pooled = np.zeros(len(X), int)
    stats = statistics(X, pooled, options["sample_weight"], 1)
    mean, A, removed = total_root(stats, about_mean)
    kept, null = dependence(A, removed)
    if len(kept) == X.shape[1]:
        run = solver(X, y, alpha=0.0, init=init, **options)
        return None if run.separated else run
    # A solver needs a column, so constant data gets one of zeros.
    Z = X[:, kept] if len(kept) else np.zeros((len(X), 1))
    start = Linear(init.w[kept] if len(kept) else 0 * init.w[:1], init.b)
    run = solver(Z, y, alpha=0.0, init=start, **options)
    if run.separated:
        return None
    w, length = np.zeros(init.w.shape), column_lengths(A)
    w[kept] = run.w[: len(kept)]
    shares = np.linalg.lstsq(null * length[:, None], (w.T * length).T)[0]
    return replace(run, w=w - null @ shares, b=run.b + mean @ null @ shares)


def a_column_separates(X: Floats, y: Labels) -> bool:
    """Say whether some column has a whole class at one end of its values.

    That is the commonest separation: a category or a pixel that one class
    never shows. Newton's method would take dozens of steps to notice it.

    >>> a_column_separates(np.array([[0.0], [0], [1]]), np.array([-1, 1, 1]))
    True
    """
    classes = [np.flatnonzero(y == k) for k in np.unique(y)]
    # Most columns are cleared by the first few rows of each class.
    suspects, _ = _ends([X[rows[:200]] for rows in classes])
    if not suspects.any():
        return False
    at_one_end, varies = _ends([X[rows][:, suspects] for rows in classes])
    return bool(np.any(at_one_end & varies))


def _ends(classes: list[Floats]) -> tuple[np.ndarray, np.ndarray]:
    """Say which columns have a class at one end, and which vary at all."""
    low, high = np.stack([[A.min(axis=0), A.max(axis=0)] for A in classes], 1)
    at_one_end = np.zeros(low.shape[1], bool)
    for k, others in enumerate(~np.eye(len(low), dtype=bool)):
        at_one_end |= high[k] <= low[others].min(axis=0)
        at_one_end |= low[k] >= high[others].max(axis=0)
    lowest, highest = low.min(axis=0), high.max(axis=0)
    return at_one_end, highest - lowest > ROUNDING * np.abs(highest)


def despite_far_rows(
    fit: Callable[[Floats], tuple[Run, str]], X: Floats, y: Labels, x0: bool
) -> tuple[Run, str]:
    """Call ``fit`` on X, without letting far rows swamp the others' digits.

    A row at a huge distance only asks to be on its right side. Moved in to
    `FAR` typical deviations it asks the same, so that fit is the answer. If
    far rows contradict each other, their true distance matters after all.
    ``fit`` returns a run, and what to say if it has not converged.
    """
    with threaded_map(X.size) as each:
        squares = total(each, lambda n: np.vdot(X[n], X[n]), blocks(*X.shape))
    if not isfinite(squares):
        check_finite("X", X)
    origin = middle(few := sample(X, 33)) * x0
    reach = FAR * typical_size(few - origin)
    if 4 * squares < reach.min() ** 2:
        return fit(X)
    if (near := pulled_in(X, origin, reach)) is X:
        return fit(X)
    run, trouble = fit(near)
    far = np.any(near != X, axis=1)
    if errors(run.decision_function(X[far]), y[far]).max() < 1e-9:
        return run, trouble
    run, trouble = fit(X)
    distances = FAR * np.abs(X[far] - origin) / reach
    # Only one score and one column let a tiny weight keep all its digits.
    simple = run.w.ndim == 1 and np.all(np.sum(distances > FAR, axis=1) <= 1)
    if simple or distances.max() < TOO_FAR:
        return run, trouble
    return replace(run, converged=False), (
        f"Column {distances.max(axis=0).argmax()} of X has values "
        f"{distances.max():.0e} times as far out as its others, in rows of "
        "different classes, so the fit has lost its digits. If they are codes "
        "for missing values, drop or fill them."
    )
