"""Chapter 4: the noise of a batch, a step read backwards, and safe rates."""

from math import ceil

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from linmod import logistic, sgd
from linmod.arrays import Floats, Ints
from linmod.linear import Linear, augment


def where_a_batch_lands(
    X: Ints, y: Ints, w: Floats, eta: float, B: int, share: float
) -> Values:
    gradient, variance = _mean_and_variance(X, y, w)
    return {
        "w_mean": w - eta * gradient,
        "spread": eta * np.sqrt(variance / B),
        "B_needed": ceil(_batch_needed(gradient, variance, share)),
    }


def _mean_and_variance(X: Ints, y: Ints, w: Floats) -> tuple[Floats, float]:
    g = sgd.example_gradients(Linear.from_augmented(w), X, y)
    return g.mean(axis=0), g.var(axis=0).sum()


def _batch_needed(gradient: Floats, variance: float, share: float) -> float:
    return float(variance / (share**2 * gradient @ gradient))


def _draw_batch(rng: Generator) -> Values | None:
    X = rng.choice(np.arange(-3, 4), (4, 1), replace=False)
    y, w = rng.permutation([-1, -1, 1, 1]), rng.integers(-9, 10, 2) / 10
    share = rng.choice([0.2, 0.25, 0.3])
    gradient, variance = _mean_and_variance(X, y, w)
    if not w.all() or gradient @ gradient < 0.1:
        return None
    needed = _batch_needed(gradient, variance, share)
    if not (10 < needed < 80 and 0.2 < needed % 1 < 0.8):
        return None
    eta, B = rng.choice([0.5, 0.8, 1.5]), rng.choice([2, 3, 5])
    return {"X": X, "y": y, "w": w, "eta": eta, "B": B, "share": share}


def step_read_backwards(
    w_before: Floats,
    w_after: Floats,
    t: int,
    gamma: float,
    x_next: Ints,
    y_next: int,
) -> Values:
    step = w_after - w_before
    x, y = step[1:] / step[0], np.sign(step[0])
    (g,) = sgd.example_gradients(Linear.from_augmented(w_before), [x], [y])
    eta_0 = -step[0] / g[0] * (1 + gamma * t)
    run = sgd.sgd(
        [x_next],
        [y_next],
        init=Linear.from_augmented(w_after),
        learning_rate=eta_0 / (1 + gamma * (t + 1)),
        max_updates=1,
    )
    return {"x": x, "eta_0": eta_0, "w_next": run.augmented()}


def _draw_log(rng: Generator) -> Values | None:
    X, y = rng.integers(-3, 4, (2, 2)), rng.choice([-1, 1], 2)
    before = rng.integers(-9, 10, 3) / 10
    step = rng.integers(10, 41) / 100 * y[0] * augment(X[0])
    after = (before + step).round(2)
    first, second = y * np.sum(augment(X) * [before, after], axis=1)
    if not (X.all() and 0.3 < abs(first) < 1.2 and -2 < second < 0.5):
        return None
    return {
        "w_before": before,
        "w_after": after,
        "t": rng.integers(2, 5),
        "gamma": rng.choice([0.25, 0.5, 0.75]),
        "x_next": X[1],
        "y_next": y[1],
    }


def rates_near_the_minimum(
    X: Floats, y: Ints, w_star: float, eta: float, B: int, excess: float
) -> Values:
    best = Linear(np.array([w_star]))
    eta_limit = 2 / logistic.hessian(best, X)[1, 1]
    variance = sgd.example_gradients(best, X, y)[:, 1].var()
    return {
        "eta_limit": eta_limit,
        "c_limit": np.sqrt(eta_limit / eta),
        "eta_quiet": 4 * B * excess / variance,
    }


def _draw_valley(rng: Generator) -> Values | None:
    agreement = rng.permutation(rng.integers(1, 6, 4) * [-1, 1, 1, 1])
    y = rng.permutation([-1, -1, 1, 1])
    X = (rng.choice([-1, 1]) * y * agreement / 2)[:, None]
    if agreement.sum() < 4 or len(np.unique(X)) < len(X):
        return None
    (w_star,) = logistic.newton(X, y, fit_intercept=False).w
    given: Values = {
        "X": X,
        "y": y,
        "w_star": w_star.round(4),
        "eta": rng.choice([0.05, 0.1, 0.2]),
        "B": rng.choice([4, 5, 8]),
        "excess": rng.integers(4, 10) / 1000,
    }
    limit, _, quiet = rates_near_the_minimum(**given).values()
    # The variance is often close to the curvature, and must not pass for it.
    from_curvature = 2 * given["B"] * given["excess"] * limit
    return given if abs(quiet - from_curvature) > 0.015 else None


PROBLEMS = [
    Problem(where_a_batch_lands, _draw_batch),
    Problem(step_read_backwards, _draw_log),
    Problem(rates_near_the_minimum, _draw_valley),
]
