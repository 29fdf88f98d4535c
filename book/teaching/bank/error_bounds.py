"""Chapter 2: a surrogate, a true error, Cover's count and the VC bound."""

from itertools import count

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from book.teaching.bank import Problem, Values
from linmod import bounds, geometry, losses
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares
from linmod.linear import Linear, sign


def tightest_squared_bound(s: Floats, y: Ints) -> Values:
    (c,) = least_squares(s[:, None], y, fit_intercept=False).w
    return {
        "c": c,
        "squared_bound": losses.squared(c * s, y).mean(),
        "entropy_bound": losses.scaled_cross_entropy(c * s, y).mean(),
    }


def _draw_scores(rng: Generator) -> Values | None:
    s = rng.integers(-35, 36, 6) / 10
    y = sign(s) * rng.permutation([-1, 1, 1, 1, 1, 1])
    if not s.all() or abs(y.sum()) > 2:
        return None
    given = {"s": s, "y": y}
    return given if 0.25 < tightest_squared_bound(s, y)["c"] < 0.8 else None


def true_error_of_a_line(mu: Floats, w: Ints, b: float) -> Values:
    def error(line: Linear) -> float:
        r = geometry.signed_distance(line, [-mu, mu])
        return ndtr(r * [1, -1]).mean()

    return {
        "error": error(Linear(w.astype(float), b)),
        "best_bias_error": error(Linear(w.astype(float))),
        "bayes_error": error(Linear(mu)),
    }


def _draw_clouds(rng: Generator) -> Values | None:
    mu, w = rng.integers(-13, 14, 2) / 10, rng.integers(-4, 5, 2)
    if not (mu.all() and w.all()):
        return None
    given: Values = {"mu": mu, "w": w, "b": rng.integers(-4, 5)}
    error, centred, bayes = true_error_of_a_line(**given).values()
    apart = min(error - centred, centred - bayes) > 0.02
    return given if apart and error < 0.4 else None


def features_within_a_guarantee(
    N: int, d: int, E_ce: float, E_sqr: float, delta: float, goal: float
) -> Values:
    too_many = next(
        more
        for more in count(d)
        if _guarantee(E_ce / np.log(2), N, more, delta) > goal
    )
    return {
        "logistic_limit": _guarantee(E_ce / np.log(2), N, d, delta),
        "linear_limit": _guarantee(E_sqr, N, d, delta),
        "most_features": too_many - 1,
    }


def _guarantee(surrogate: float, N: int, d: int, delta: float) -> float:
    return surrogate + float(bounds.vc_bound(N, d + 1, delta))


def _draw_guarantee(rng: Generator) -> Values | None:
    N, d = 500 * int(rng.integers(8, 25)), int(rng.integers(2, 6))
    E_ce, E_sqr = rng.integers(3, 13) / 100, rng.integers(12, 26) / 100
    delta, goal = rng.choice([0.01, 0.05, 0.1]), rng.integers(40, 50) / 100
    given: Values = {"N": N, "d": d, "E_ce": E_ce, "E_sqr": E_sqr}
    given |= {"delta": delta, "goal": goal}
    most = features_within_a_guarantee(**given)["most_features"]
    ends = [_guarantee(E_ce / np.log(2), N, most + i, delta) for i in (0, 1)]
    clear = min(goal - ends[0], ends[1] - goal) > 0.002
    return given if clear and most >= d + 3 else None


def separable_by_luck(N: int, d: int, level: float) -> Values:
    old, new = (bounds.growth_function(n, d) for n in (N, N + 1))
    return {
        "chance": _chance(N, d),
        "undecided": new - old,
        "N_needed": next(n for n in count(1) if _chance(n, d) < level),
    }


def _chance(N: int, d: int) -> float:
    return bounds.growth_function(N, d) / 2**N


def _draw_points(rng: Generator) -> Values | None:
    N, d = int(rng.integers(6, 18)), int(rng.integers(2, 6))
    level = rng.integers(2, 20) / 200
    if not 0.1 < _chance(N, d) < 0.9 or 2 * (d + 1) == N:
        return None
    needed = separable_by_luck(N, d, level)["N_needed"]
    # With N for N - 1 in Cover's count, the chance would be this one.
    slipped = 2 * _chance(needed + 1, d)
    above = min(_chance(needed - 1, d), slipped)
    clear = _chance(needed, d) + 0.001 < level < above - 0.001
    return {"N": N, "d": d, "level": level} if clear else None


PROBLEMS = [
    Problem(tightest_squared_bound, _draw_scores),
    Problem(true_error_of_a_line, _draw_clouds),
    Problem(features_within_a_guarantee, _draw_guarantee),
    Problem(separable_by_luck, _draw_points),
]
