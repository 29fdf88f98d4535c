"""Chapter 11: a pipeline, costs, the size of a test, and a penalty."""

from math import floor, sqrt

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from book.teaching.bank import Problem, Values
from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.lessons.choosing_a_classifier import (
    cheapest_class,
    fill_and_scale,
)
from linmod.least_squares import least_squares
from linmod.losses import sigmoid, squared


def pipeline_in_plain_units(known: Ints, gaps: int, w: Floats) -> Values:
    column = np.append(known, np.full(gaps, np.nan))
    new = np.array([0, 1, np.nan])
    at_0, at_1, at_gap = w[1] * fill_and_scale(np.c_[column], np.c_[new])[:, 0]
    towns = w[0] + w[2:]
    return {
        "slope": at_1 - at_0,
        "cuts": -(at_0 + towns) / (at_1 - at_0),
        "p_gap": sigmoid(at_gap + towns[1]),
    }


def _draw_pipeline(rng: Generator) -> Values | None:
    known = rng.choice(np.arange(1, 14), 5, replace=False)
    w = rng.integers([-9, 12, -9, -9], [10, 30, 10, 10]) / 10
    skewed = abs(known.mean() - np.median(known)) >= 1
    if not skewed or not w.all() or w[2] == w[3]:
        return None
    return {"known": known, "gaps": rng.choice([3, 5]), "w": w}


def costs_of_trusting(
    stated: Floats, sizes: Ints, positives: Ints, miss: int, fee: float
) -> Values:
    counts = np.column_stack([sizes - positives, positives])
    # A row for each true class; the answers are negative, positive, expert.
    cost = np.array([[0, 1, fee], [miss, 0, fee]])
    trusting = cheapest_class(
        np.column_stack([1 - stated, stated]), cost[:, :2]
    )
    totals = counts @ cost
    return {
        "confusion": counts.T @ np.eye(2, dtype=int)[trusting],
        "least_cost": totals[:, :2].min(axis=1).sum(),
        "with_expert": totals.min(axis=1).sum(),
    }


def _draw_groups(rng: Generator) -> Values | None:
    stated = rng.integers([2, 8, 18, 40, 75], [6, 15, 31, 61, 96]) / 100
    sizes = 10 * rng.integers(3, 10, 5)
    # The model is too sure: the true log-odds are half of its own.
    shares = sigmoid(logit(stated) / 2)
    positives = rng.binomial(sizes, shares)
    miss, fee = rng.integers(2, 7), rng.choice([0.5, 0.6, 0.7])
    threshold, observed = 1 / (1 + miss), positives / sizes
    misled = ((stated > threshold) != (observed > threshold + 0.01)).any()
    referred = np.minimum(miss * observed, 1 - observed) > fee + 0.02
    near_tie = np.abs(np.r_[stated, observed] - threshold).min() < 0.015
    moved = ((stated > threshold) != (stated > 0.5)).any()
    if near_tie or not (misled and moved and 1 <= referred.sum() <= 3):
        return None
    given = {"stated": stated, "sizes": sizes, "positives": positives}
    return given | {"miss": miss, "fee": fee}


def enough_evidence(N: int, wrong: Ints, promise: float) -> Values:
    lead, (p_1, p_2) = wrong[0] - wrong[1], wrong / N
    differ = p_1 * (1 - p_2) + p_2 * (1 - p_1)
    return {
        "allowed": floor(_mistakes_at_the_limit(N, promise)),
        "shared": floor((wrong.sum() - lead**2 / 4) / 2) + 1,
        "size": 4 * differ / (p_1 - p_2) ** 2,
    }


def _mistakes_at_the_limit(N: int, p: float) -> float:
    """Return the count whose Wilson interval ends at p, for z = 2."""
    return N * p - 2 * sqrt(N * p * (1 - p))


def _draw_evidence(rng: Generator) -> Values | None:
    N, fewer = int(rng.choice([200, 250, 400, 500])), rng.integers(20, 61)
    # An odd lead keeps the paired comparison clear of equality.
    wrong = np.array([fewer + rng.choice([7, 9, 11, 13]), fewer])
    promise = rng.integers(10, 26) / 100
    clear = 0.2 < _mistakes_at_the_limit(N, promise) % 1 < 0.8
    if not clear or enough_evidence(N, wrong, promise)["size"] > 1800:
        return None
    return {"N": N, "wrong": wrong, "promise": promise}


def penalty_by_three_folds(folds: Ints, alpha: int) -> Values:
    y, scores = np.tile([-1, 1], 3), _held_out(folds, alpha)
    # On 4 standardised rows, a penalty a multiplies each score by 4 / (4 + a).
    (factor,) = least_squares(np.c_[scores], y, fit_intercept=False).w
    return {
        "scores": scores.reshape(3, 2),
        "error": squared(scores, y).mean(),
        "best_alpha": (4 + alpha) / factor - 4,
    }


def _held_out(folds: Ints, alpha: float) -> Floats:
    scores = []
    for k in range(3):
        X = np.delete(folds, k, axis=0).reshape(4, 1)
        Z = datasets.standardize(np.r_[X, np.c_[folds[k]]], like=X)
        model = least_squares(Z[:4], [-1, 1, -1, 1], alpha=alpha)
        scores.append(model.decision_function(Z[4:]))
    return np.concatenate(scores)


def _draw_folds(rng: Generator) -> Values | None:
    x = np.sort(rng.choice(13, 6, replace=False))
    folds = np.column_stack([rng.permutation(x[:3]), rng.permutation(x[3:])])
    alpha = int(rng.choice([1, 2, 4]))
    best = penalty_by_three_folds(folds, alpha)["best_alpha"]
    telling = 0.3 < best < 8 and abs(best - alpha) > 0.2
    return {"folds": folds, "alpha": alpha} if telling else None


PROBLEMS = [
    Problem(pipeline_in_plain_units, _draw_pipeline),
    Problem(costs_of_trusting, _draw_groups),
    Problem(enough_evidence, _draw_evidence),
    Problem(penalty_by_three_folds, _draw_folds),
]
