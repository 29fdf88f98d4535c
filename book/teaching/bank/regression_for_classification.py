"""Chapter 3: a far example, ridge, a warm start and quasi-separation."""

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import logit

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import zero_of
from linmod import logistic, losses, perceptron
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares
from linmod.linear import Linear, augment, sign


def pull_of_a_far_example(X: Ints, y: Ints, x_far: int) -> Values:
    line = least_squares(X, y)
    pulled = least_squares(np.vstack([X, [x_far]]), [*y, 1])
    return {
        "cut": zero_of(line),
        "cut_after": zero_of(pulled),
        "x_harmless": zero_of(Linear(line.w, line.b - 1)),
    }


def _draw_far_example(rng: Generator) -> Values | None:
    x = np.sort(rng.choice(np.arange(-5, 6), 5, replace=False))
    side = rng.choice([-1, 1])
    X, y = side * x[:, None], np.array([-1, -1, rng.choice([-1, 1]), 1, 1])
    given: Values = {"X": X, "y": y, "x_far": side * rng.integers(12, 21)}
    cut, after, _ = pull_of_a_far_example(**given).values()
    moved = side * (after - cut) > 0.3
    return given if moved and least_squares(X, y).error(X, y) == 0 else None


def penalty_for_a_slope(X: Ints, y: Ints, share: float) -> Values:
    wanted = share * least_squares(X, y).w[0]
    alpha = brentq(
        lambda a: wanted / least_squares(X, y, alpha=a).w[0] - 1, 0, 1000
    )
    all_penalised = least_squares(
        augment(X), y, alpha=alpha, fit_intercept=False
    )
    return {
        "alpha": alpha,
        "w_ridge": least_squares(X, y, alpha=alpha).augmented(),
        "w_all": all_penalised.w,
    }


def _draw_slope(rng: Generator) -> Values | None:
    X = rng.choice(8, (5, 1), replace=False)
    y = rng.permutation([-1, -1, rng.choice([-1, 1]), 1, 1])
    if abs(least_squares(X, y).w[0]) < 0.25:
        return None
    return {"X": X, "y": y, "share": rng.choice([0.4, 0.6, 0.7, 0.75, 0.8])}


def length_of_a_warm_start(X: Ints, y: Ints, w: Floats) -> Values:
    start = Linear.from_augmented(w)
    run = perceptron.pla(X, y, init=start, max_updates=1)
    before, after = start.decision_function(X), run.decision_function(X)
    # From the start c w, the update leaves the scores c before + change.
    turning, right = (before - after) / before, start.predict(X) == y
    return {
        "scores": after,
        "c_low": turning[right].max(),
        "c_high": turning[~right].min(),
    }


def _draw_start(rng: Generator) -> Values | None:
    X, w = rng.integers(-3, 4, (4, 2)), rng.integers(-7, 8, 3) / 10
    s = (augment(X) @ w).round(1)
    y = sign(s)
    y[np.abs(s).argmin()] *= -1
    if not (s.all() and w.all()) or y.sum() or len(np.unique(X, axis=0)) < 4:
        return None
    _, low, high = length_of_a_warm_start(X, y, w).values()
    return {"X": X, "y": y, "w": w} if 2 < 1.5 * low < high else None


def rare_symptom(ill: int, healthy: int, marked: int, p: float) -> Values:
    X, y = np.array([[0], [0], [1]]), np.array([1, -1, 1])
    counts = np.array([ill, healthy, marked], dtype=float)

    def slope(w: float) -> Linear:
        return logistic.gradient(Linear(np.array([w]), logit(p)), X, y, counts)

    # A growing weight takes the marked patients' errors to zero. The others
    # are fitted best by their own log-odds.
    unmarked = losses.cross_entropy(np.log(ill / healthy), y[:2])
    w = brentq(lambda w: slope(w).b, 0, 10)
    return {
        "floor": counts[:2] @ unmarked,
        "w": w,
        "alpha": -counts.sum() * slope(w).w[0] / w,
    }


def _draw_patients(rng: Generator) -> Values | None:
    ill, healthy, marked = rng.integers([4, 14, 3], [13, 31, 9])
    p = np.round(ill / (ill + healthy) + rng.integers(2, 10) / 100, 2)
    doubt = (p * (ill + healthy) - ill) / marked
    given = {"ill": ill, "healthy": healthy, "marked": marked, "p": p}
    return given if 0.1 < doubt < 0.4 and p < 0.45 else None


PROBLEMS = [
    Problem(pull_of_a_far_example, _draw_far_example),
    Problem(penalty_for_a_slope, _draw_slope),
    Problem(length_of_a_warm_start, _draw_start),
    Problem(rare_symptom, _draw_patients),
]
