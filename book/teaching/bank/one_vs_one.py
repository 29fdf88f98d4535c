"""Chapter 6: a league table, costs, both schemes on a line, and a cycle."""

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import PLANE, model_with, stretches, zero_of
from linmod import geometry, multiclass
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares

_SIDES = multiclass.sides(5)


def class_that_withdraws(s: Floats, absent: int) -> Values:
    rest = np.delete(np.arange(5), absent)
    return {
        "summed": s @ _SIDES,
        "ranking": np.argsort(-multiclass.standings(s, _SIDES)),
        "ranking_after": rest[np.argsort(-_standings_without(s, absent))],
    }


def _standings_without(s: Floats, absent: int) -> Floats:
    played = _SIDES[:, absent] == 0
    return multiclass.standings(s[played], multiclass.sides(4))


def _draw_league(rng: Generator) -> Values | None:
    s = rng.choice([-1, 1], 10) * rng.integers(1, 31, 10) / 10
    absent = int(rng.integers(5))
    tables = multiclass.standings(s, _SIDES), _standings_without(s, absent)
    if min(np.diff(np.sort(table)).min() for table in tables) < 1e-6:
        return None
    summed, ranking, after = class_that_withdraws(s, absent).values()
    upset = ranking[0] not in (absent, after[0])
    keys = summed, multiclass.vote(s, _SIDES)
    needs_both = all(
        (np.argsort(-key, kind="stable") != ranking).any() for key in keys
    )
    return {"s": s, "absent": absent} if upset and needs_both else None


def cost_of_unequal_classes(duel_sizes: Ints, q: float) -> Values:
    fit = least_squares(np.abs(_SIDES), duel_sizes, fit_intercept=False)
    sizes = np.rint(fit.w).astype(int)
    all_cost = len(sizes) * (sizes.sum() / 100) ** q
    one_cost = np.sum((duel_sizes / 100) ** q)
    return {
        "sizes": sizes,
        "seconds": [all_cost, one_cost],
        "overhead": (all_cost - one_cost) / (len(duel_sizes) - len(sizes)),
    }


def _draw_sizes(rng: Generator) -> Values | None:
    sizes = 10 * rng.choice(np.arange(2, 41), 5, replace=False)
    if sizes.std() < 0.5 * sizes.mean():
        return None
    duel_sizes = [sizes[list(pair)].sum() for pair in multiclass.pairs(5)]
    return {"duel_sizes": duel_sizes, "q": rng.choice([1.5, 2.0])}


def middle_class_twice(X: Ints, y: Ints) -> Values:
    duels = multiclass.one_vs_one(least_squares, X, y).duels
    cuts = [zero_of(line) for line in multiclass.unstack(duels)]
    return {
        "cuts": cuts,
        "by_votes": [cuts[0], cuts[2]],
        "by_scores": stretches(multiclass.one_vs_all(least_squares, X, y))[1],
    }


def _draw_row(rng: Generator) -> Values | None:
    x = np.sort(rng.choice(np.arange(-7, 8), 6, replace=False))
    left = int(rng.integers(1, 3))
    X, y = x[:, None], np.repeat([0, 1, 2], [left, 3, 3 - left])
    # A mean in halves keeps the arithmetic short. Were it the mean of class 1
    # too, that class would have the score zero everywhere.
    if x.sum() % 3 or x.mean() == x[y == 1].mean():
        return None
    cuts, _, by_scores = middle_class_twice(X, y).values()
    # With the cuts in order no votes are cyclic, and class 1 is unbeaten
    # between the outer two.
    in_order = np.diff(cuts).min() > 0.2
    bounded = len(by_scores) and np.abs(by_scores).max() < 8
    return {"X": X, "y": y} if in_order and bounded else None


def triangle_of_cyclic_votes(W: Ints) -> Values:
    duels = model_with(W.T)
    tournament = multiclass.Tournament(duels, 3)
    (triangle,) = (
        cell
        for cell in geometry.cells(duels, PLANE)
        if (tournament.votes(cell.mean(axis=0)) == 1).all()
    )
    summed = multiclass.sides(3).T @ W
    crossing = np.linalg.solve(W[:2, 1:], -W[:2, 0])
    return {
        "area": geometry.area(triangle),
        "dead_heat": np.linalg.solve(summed[:2, 1:], -summed[:2, 0]),
        "bias": duels.b[2] - duels.decision_function(crossing)[2],
    }


def _draw_duels(rng: Generator) -> Values | None:
    W = rng.integers([-6, -3, -3], [7, 4, 4], (3, 3))
    _, u, v = W.T * [1, -1, 1]  # the scores 01, 20 and 12
    turns = np.cross(u, v)
    # Their normals surround the origin, so the cyclic region is bounded.
    if abs(np.sign(turns).sum()) < 3 or abs(np.linalg.det(W)) < 0.5:
        return None
    return {"W": W} if 2 < triangle_of_cyclic_votes(W)["area"] < 30 else None


PROBLEMS = [
    Problem(class_that_withdraws, _draw_league),
    Problem(cost_of_unequal_classes, _draw_sizes),
    Problem(middle_class_twice, _draw_row),
    Problem(triangle_of_cyclic_votes, _draw_duels),
]
