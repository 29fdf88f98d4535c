"""Maximum likelihood where it has no solution, many, or a distant one."""

from collections.abc import Callable
from dataclasses import replace
from math import isfinite, sqrt
from typing import Any

import numpy as np

from linmod._fast.gaps import a_column_separates, by_class
from linmod._fast.relations import relations
from linmod._fast.runaway import has_run_off
from linmod._fast.scales import middle, pulled_in, sample
from linmod._fast.threads import blocks, threaded_map, total
from linmod.algebra import typical_size
from linmod.arrays import Floats, Labels
from linmod.inputs import check_finite
from linmod.language import translatable
from linmod.linear import Linear, Run
from linmod.logistic import LogisticRun, errors

# Distances from the median, in typical deviations of the column.
FAR, TOO_FAR = 1e8, 1e13

# Steps beyond these may be wandering along a direction that separates.
USUAL_STEPS = 40

DIGITS_LOST = translatable(
    "Column {column} of X has values {times} times as far out as its others, "
    "in rows of different classes, so the fit has lost its digits. If they "
    "are codes for missing values, drop or fill them."
)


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
    if about_mean and a_column_separates(X, by_class(y)):
        return None
    if not (found := relations(X, options["sample_weight"], about_mean)):
        return _unless_separated(solver, X, y, init=init, **options)
    kept, others, C, mean, length = found
    # A solver needs a column, so constant data gets one of zeros.
    Z = X[:, kept] if len(kept) else np.zeros((len(X), 1))
    start = Linear(init.w[kept] if len(kept) else 0 * init.w[:1], init.b)
    if not (run := _unless_separated(solver, Z, y, init=start, **options)):
        return None
    w = np.zeros(init.w.shape)
    w[kept] = run.w[: len(kept)]
    # Of all the weights with these scores, take the shortest, standardised.
    scaled = C * length[kept, None] / length[others]
    gram = np.eye(len(kept)) + scaled @ scaled.T
    shares = scaled.T @ np.linalg.solve(gram, (w[kept].T * length[kept]).T)
    w[others] = (shares.T / length[others]).T
    w[kept] -= C @ w[others]
    b = run.b + (mean[kept] @ C - mean[others]) @ w[others]
    return replace(run, w=w, b=b)


def _unless_separated(
    solver: Callable[..., LogisticRun], X: Floats, y: Labels, **options: Any
) -> LogisticRun | None:
    """Solve, looking for unnoticed separation early, and again at the end."""
    limit, x0 = options.pop("max_iter"), options["fit_intercept"]
    run = solver(X, y, alpha=0.0, max_iter=min(limit, USUAL_STEPS), **options)
    if has_run_off(run, X, y, x0):
        return None
    if run.converged or limit <= USUAL_STEPS:
        return run
    options |= {"init": run, "max_iter": limit - USUAL_STEPS}
    run = solver(X, y, alpha=0.0, **options)
    run = replace(run, n_updates=USUAL_STEPS + run.n_updates)
    return None if has_run_off(run, X, y, x0) else run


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
    if 2 * sqrt(squares) < reach.min():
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
    return replace(run, converged=False), DIGITS_LOST.format(
        column=distances.max(axis=0).argmax(), times=f"{distances.max():.0e}"
    )
