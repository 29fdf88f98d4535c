"""Chapter 13: SGD on the hinge, the hard and soft margins, and surrogates."""

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from book.teaching.bank import Problem, Values
from linmod import geometry, losses, svm
from linmod.arrays import Floats, Ints
from linmod.linear import Linear, augment

# The margins drawn here exceed 0.7, so this penalty gives the hard margin.
HARD = 0.25


def two_logged_steps(log: Floats, eta: float, N: int) -> Values:
    before, after, last = (Linear.from_augmented(row) for row in log)
    shrink = last.w[0] / after.w[0]
    y = int(np.sign(after.b - before.b))
    x = (after.w - shrink * before.w) / (eta * y)
    scores = [model.decision_function(x) for model in (before, after)]
    return {
        "alpha": (1 - shrink) * N / eta,
        "x": x,
        "hinges": losses.hinge(scores, y),
    }


def _draw_log(rng: Generator) -> Values | None:
    w, x = rng.integers(-15, 16, 3) / 10, rng.integers(-4, 5, 2) / 2
    y, eta = rng.choice([-1, 1]), rng.choice([0.1, 0.2, 0.4])
    shrink = np.append(1, np.full(2, rng.choice([0.7, 0.8, 0.9])))
    after = shrink * w + eta * y * augment(x)
    inside = max(y * augment(x) @ w, y * augment(x) @ after) < 0.9
    if not (inside and w.all() and x.all()) or np.abs(after).min() < 0.1:
        return None
    log = np.round([w, after, shrink * after], 4)
    return {"log": log, "eta": eta, "N": rng.integers(5, 21)}


def widest_without_one(X: Ints, y: Ints, left_out: int) -> Values:
    others = np.arange(len(y)) != left_out
    whole = svm.svm(X, y, alpha=HARD)
    rest = svm.svm(X[others], y[others], alpha=HARD)
    return {
        "w": whole.augmented(),
        "margins": [_margin(whole, X, y), _margin(rest, X[others], y[others])],
        "held_out": rest.decision_function(X[left_out]),
    }


def _margin(model: Linear, X: Ints, y: Ints) -> float:
    return float(np.min(y * geometry.signed_distance(model, X)))


def _draw_five_points(rng: Generator) -> Values | None:
    normal = rng.choice([-1, 1], 2) * rng.permutation(rng.integers(1, [2, 4]))
    tangent = np.array([-normal[1], normal[0]])
    grid = np.mgrid[-5:6, -5:6].reshape(2, -1).T
    lone = grid[rng.integers(len(grid))]
    up, along = (grid - lone) @ normal, (grid - lone) @ tangent
    width = rng.integers(5, 13)
    # Two support vectors face the lone one, on either side of its foot. The
    # last two points are off the strip, and the very last turns the refit.
    edge = up == width
    choices = [edge & (along < 0), edge & (along > 0), up > width + 1, up < -1]
    if not all(choice.any() for choice in choices):
        return None
    rows = [rng.choice(np.flatnonzero(choice)) for choice in choices]
    if along[rows[0]] <= along[rows[3]] <= along[rows[1]]:
        return None
    X = np.vstack([lone, grid[rows]])
    y = rng.choice([-1, 1]) * np.array([-1, 1, 1, 1, -1])
    order = rng.permutation(5)
    return {"X": X[order], "y": y[order], "left_out": order.argmin()}


def scores_of_a_free_model(s_squared: float, power: int) -> Values:
    q = (1 + s_squared) / 2
    log_odds, y, chances = logit(q), [1, -1], np.array([q, 1 - q])
    errors = [
        losses.squared(s_squared, y),
        losses.cross_entropy(log_odds, y),
        losses.hinge(np.sign(s_squared), y),
    ]
    return {
        "least": np.array(errors) @ chances,
        "r_flip": (1 - q) / q,
        "s_power": np.tanh(log_odds / (2 * (power - 1))),
    }


def _draw_free_score(rng: Generator) -> Values | None:
    s_squared = rng.choice([-1, 1]) * rng.integers(100, 426) / 500
    return {"s_squared": s_squared, "power": rng.integers(3, 6)}


def best_width_of_a_strip(X: Ints, y: Ints, w: Floats, alpha: int) -> Values:
    model = Linear.from_augmented(w)
    # The factor is the one weight of an SVM whose feature is the score.
    best = svm.svm(
        np.c_[model.decision_function(X)],
        y,
        alpha=alpha * float(model.w @ model.w),
        fit_intercept=False,
    )
    return {
        "margin": _margin(model, X, y),
        "L": svm.objective(model, X, y, alpha),
        "factor": best.w[0],
    }


def _draw_strip(rng: Generator) -> Values | None:
    X, w = rng.integers(-3, 4, (5, 2)), rng.integers(-9, 10, 3) / 10
    s = (augment(X) @ w).round(1)
    y = np.sign(s).astype(int)
    y[np.abs(s).argmin()] *= -1
    ys = np.sort(y * s)
    # One mistake, one example inside the strip, and some beyond it.
    varied = ys[0] < -0.15 and ys[1] < 1 < ys[3] and 1 not in ys
    if not (varied and w.all()) or abs(y.sum()) > 1 or len(set(ys)) < 5:
        return None
    if abs(w[0]) < 0.3:  # the margin of chapter 1 would pass for this one
        return None
    return {"X": X, "y": y, "w": w, "alpha": rng.integers(2, 9)}


PROBLEMS = [
    Problem(two_logged_steps, _draw_log),
    Problem(widest_without_one, _draw_five_points),
    Problem(scores_of_a_free_model, _draw_free_score),
    Problem(best_width_of_a_strip, _draw_strip),
]
