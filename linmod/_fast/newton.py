"""Logistic regression by inexact Newton steps: when to start and to stop."""

import numpy as np

from linmod._fast.gaps import a_column_separates, by_class
from linmod._fast.objective import Objective
from linmod._fast.problems import Problems, single
from linmod._fast.steps import Steps
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Ints, Labels
from linmod.linear import Linear
from linmod.logistic import LogisticRun, moved
from linmod.separation import widens
from linmod.training import Progress

TOL = 1e-8

# Just under ln 2: an example with a smaller error is on its right side.
CLEARLY_RIGHT = 0.69

# A likelihood with a sharp maximum needs fewer steps than these.
HOPEFUL_STEPS = 12

# What problems that are solved together may take.
SHARED_STEPS, SPARE_NUMBERS = 60, 2**25


@np.errstate(all="ignore")  # a wild trial step is refused
def minimise(
    X: Floats,
    y: Labels,
    *,
    alpha: float,
    init: Linear,
    fit_intercept: bool,
    sample_weight: Floats | None,
    max_iter: int,
    tol: float = TOL,
    progress: Progress = None,
) -> LogisticRun:
    """Reach the optimum of `linmod.logistic.newton`, on checked options.

    Without a penalty, the columns must be independent. The steps then start
    in float32, in the hope that the data hold the weights as firmly as a
    penalty would. At the first sign that they may not, they go on in float64.
    """
    problem = single(y, np.size(init.b), sample_weight)
    classes = [] if alpha else by_class(y)
    with threaded_map(X.size * problem.n_scores) as each:
        E = Objective(X, problem, alpha, fit_intercept, each, not alpha)
        w = np.atleast_2d(moved(init.augmented(), E.origin).T)
        steps, n_steps, separated = Steps(E, w, tol), 0, False
        while n_steps < max_iter and not (steps.converged or separated):
            step, small = steps.advance()
            n_steps += 1
            if progress:
                progress()
            if alpha or steps.converged:
                continue
            apart = _separates(steps, classes)
            if E.firm and (apart or small or _has_lost_hope(steps, n_steps)):
                E = Objective(X, problem, alpha, fit_intercept, each)
                steps, small = Steps(E, steps.w, tol), False
                apart = _separates(steps, classes)
            separated = apart or (
                small and widens(E.Z[:, 1:], y, _as_columns(step))
            )
    return _run(_as_columns(steps.w), steps, n_steps, bool(separated))


@np.errstate(all="ignore")
def minimise_together(
    X: Floats,
    problems: Problems,
    *,
    alpha: float,
    fit_intercept: bool,
    max_iter: int,
    tol: float = TOL,
) -> list[LogisticRun] | None:
    """Do `minimise` from zeros for each of the problems, under a penalty.

    None means that they are better solved one by one: they are too awkward to
    share one origin, or have not all converged in `SHARED_STEPS` steps.
    """
    M, d = problems.n_scores, X.shape[1]
    with threaded_map(X.size * problems.n_errors) as each:
        E = Objective(X, problems, alpha, fit_intercept, each)
        # Under a weak penalty, many columns leave each problem to its own few
        # rows, and alone it can skip the others.
        if not E.tame or (E.weak_penalty and d > 200):
            return None
        steps = Steps(E, np.zeros((M, d + 1)), tol)
        for n_steps in range(1, min(max_iter, SHARED_STEPS) + 1):
            steps.advance()
            if steps.converged:
                return [_run(w, steps, n_steps, False) for w in steps.w]
    return None


def have_room(N: int, d: int, n_problems: int, K: int) -> bool:
    """Say whether a joint solve's scores and factors would fit in memory."""
    scores = N * K
    factors = d * min(d * n_problems, scores)
    return 8 * scores + factors <= max(4 * N * d, SPARE_NUMBERS)


def _run(
    w: Floats, steps: Steps, n_steps: int, separated: bool
) -> LogisticRun:
    model = Linear.from_augmented(moved(w, -steps.E.origin))
    return LogisticRun(
        model.w,
        model.b,
        n_updates=n_steps,
        converged=steps.converged,
        separated=separated,
    )


def _as_columns(w: Floats) -> Floats:
    """Shape the weights of one problem as the mathematics does."""
    return w.T.copy() if len(w) > 1 else w[0]


def _separates(steps: Steps, classes: list[Ints]) -> bool:
    """Say whether the scores put every example, or whole classes, apart."""
    return steps.point.errors.max() < CLEARLY_RIGHT or (
        bool(steps.E.x0) and a_column_separates(steps.point.scores.T, classes)
    )


def _has_lost_hope(steps: Steps, n_steps: int) -> bool:
    # Softmax may be flat in a way that no single class's factor shows.
    ending = len(steps.w) > 1 and not steps.point.rough
    return ending or steps.shaky or n_steps >= HOPEFUL_STEPS
