"""Chapter 8: two identities, the pseudoinverse, masking and an outlier."""

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import examples_with, stretches, zero_of
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares, one_hot, pseudoinverse_solution
from linmod.linear import Linear


def lost_biases(
    counts: Ints, means: Floats, w_0: Floats, w_1: Floats, x_new: Floats
) -> Values:
    shares = counts / counts.sum()
    W = np.column_stack([w_0, w_1, -w_0 - w_1])
    model = Linear(W, shares - shares @ means @ W)
    return {"biases": model.b, "scores": model.decision_function(x_new)}


def _draw_lost_biases(rng: Generator) -> Values | None:
    counts = 5 * (2 + rng.multinomial(14, [1 / 3] * 3))
    means = rng.integers(-3, 8, (3, 2))
    mean = counts @ means / counts.sum()
    if len(set(counts)) < 3 or np.abs(mean).min() < 1:
        return None
    # The weights come from a real fit, so that they suit the means.
    S_W = np.diag(rng.uniform(50, 150, 2))
    X, y = examples_with(counts, means, S_W)
    W = least_squares(X, one_hot(y)).w.round(2)
    if np.abs(W).min() < 0.02:
        return None
    given = {"counts": counts, "means": means, "w_0": W[:, 0], "w_1": W[:, 1]}
    return given | {"x_new": rng.integers(-6, 11, 2)}


def redundant_column(w: Floats, c: Ints) -> Values:
    # Each row of A gives one old weight in terms of the four new ones.
    A, noise = np.column_stack([np.eye(3), c]), np.array(1e-10)
    return {
        "w_without": pseudoinverse_solution(A * [1, 0, 1, 1], w, 0.0, noise),
        "w_shortest": pseudoinverse_solution(A, w, 0.0, noise),
    }


def _draw_redundant_column(rng: Generator) -> Values | None:
    w, c = rng.integers(-15, 16, 3) / 10, rng.integers(-3, 4, 3)
    telling = w.all() and c.all() and abs(w @ c) >= 1
    return {"w": w, "c": c} if telling else None


def squeezed_middle(counts: Ints, means: Floats, squares: float) -> Values:
    S_W = np.array([[squares - counts @ means**2]])
    X, y = examples_with(counts, means[:, None], S_W)
    model = least_squares(X, one_hot(y))
    return {"W": model.augmented(), "interval": stretches(model)[1]}


def _draw_squeezed_middle(rng: Generator) -> Values | None:
    first, last = rng.integers(4, 8, 2)
    counts = np.array([first, 20 - first - last, last])
    means = (rng.integers(-5, 6) + rng.integers(8, 17) * np.arange(-1, 2)) / 10
    means = (means + rng.integers(-2, 3, 3) / 10).round(1)
    if not 1 <= counts[1] - max(first, last) <= 3 or first == last:
        return None
    squares = np.ceil(counts @ means**2) + rng.integers(1, 3)
    given = {"counts": counts, "means": means, "squares": squares}
    # Scores of nearly equal slope would cross at a place that rounding moves.
    slopes = squeezed_middle(counts, means, squares)["W"][1]
    return given if np.diff(slopes).min() > 0.15 else None


def runaway_example(negatives: Ints, positives: Ints, far: int) -> Values:
    x, y = np.r_[negatives, positives], np.repeat([-1, 1], 3)

    def fit(u: float) -> Linear:
        return least_squares(np.c_[np.append(x, u)], np.append(y, 1))

    # The classes were equal in size, so this product is affine in u.
    at_0, at_1 = (
        fit(u).decision_function([positives.min()]) * np.append(x, u).var()
        for u in (0, 1)
    )
    return {
        "before": zero_of(least_squares(np.c_[x], y)),
        "after": zero_of(fit(far)),
        "critical": at_0 / (at_0 - at_1),
    }


def _draw_runaway_example(rng: Generator) -> Values | None:
    x = np.sort(rng.choice(np.arange(-7, 9), 6, replace=False))
    if x.mean() == x[2:4].mean():
        return None
    # The threshold climbs from the mean of all towards that of the positives.
    if not x.mean() + 0.5 <= x[3] <= x[3:].mean() - 2 or x.mean() <= x[2]:
        return None
    return {
        "negatives": x[:3],
        "positives": x[3:],
        "far": rng.integers(20, 41),
    }


PROBLEMS = [
    Problem(lost_biases, _draw_lost_biases),
    Problem(redundant_column, _draw_redundant_column),
    Problem(squeezed_middle, _draw_squeezed_middle),
    Problem(runaway_example, _draw_runaway_example),
]
