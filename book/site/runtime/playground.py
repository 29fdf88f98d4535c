"""Fit the playground's points, and return decision regions as polygons.

A point is ``[x, y, class]``. A region is a class and a polygon, where the
class may also be `UNCLAIMED` or `CONTESTED`.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from linmod import geometry
from linmod.arrays import Floats, Ints
from linmod.fisher import discriminant
from linmod.least_squares import least_squares, one_hot
from linmod.linear import Linear
from linmod.logistic import multinomial_regression, newton
from linmod.multiclass import Tournament, claims, one_vs_all, one_vs_one, sides
from linmod.perceptron import pla, pocket

ALPHA = 0.01
REACH = 5
# The panel shows more than points can reach, so that none is cut by its edge.
VIEW = REACH + 0.35
BOX = (-VIEW, VIEW, -VIEW, VIEW)

Fit = Callable[[Floats, Ints], Linear]
Outcome = tuple[Ints, list[tuple[int, Floats]]]

logistic = partial(newton, alpha=ALPHA)


class Method(NamedTuple):
    """A menu entry; ``run`` maps X, y to predictions and regions."""

    label: str
    run: Callable[[Floats, Ints], Outcome]


def largest_score(fit: Fit) -> Callable[[Floats, Ints], Outcome]:
    def run(X: Floats, y: Ints) -> Outcome:
        model = fit(X, y)
        # A single score predicts -1 for class 0.
        predicted = np.maximum(model.predict(X), 0)
        return predicted, list(enumerate(geometry.regions(model, BOX)))

    return run


def any_classes(fit: Fit) -> Fit:
    """Extend a binary method by one-vs-all, where there is need to."""
    return lambda X, y: (
        fit(X, 2 * y - 1) if y.max() == 1 else one_vs_all(fit, X, y)
    )


def nearest_mean(X: Floats, y: Ints) -> Linear:
    """Fisher's rule, blind to the classes' shapes and to their sizes."""
    K = y.max() + 1
    return discriminant(X, y, shrinkage=1.0, priors=np.full(K, 1 / K))


def by_cell(
    cells: list[Floats], rule: Callable[[Floats], Ints], X: Floats
) -> Outcome:
    """Apply a rule that is constant on each of the cells."""
    labels = rule(np.array([cell.mean(axis=0) for cell in cells]))
    return rule(X), list(zip(labels, cells, strict=True))


def hard_claims(X: Floats, y: Ints) -> Outcome:
    model = one_vs_all(logistic, X, y)
    cells = geometry.cells(model, BOX)
    return by_cell(cells, lambda x: claims(model.decision_function(x)), X)


# The slowest step, which both panels may ask for with the same points.
@lru_cache(maxsize=1)
def play(
    coordinates: tuple[float, ...], y: tuple[int, ...]
) -> tuple[Tournament, list[Floats]]:
    tournament = one_vs_one(logistic, np.reshape(coordinates, (-1, 2)), y)
    return tournament, geometry.cells(tournament.duels, BOX)


def votes_alone(X: Floats, y: Ints) -> Outcome:
    tournament, cells = play(tuple(X.flat), tuple(y))
    return by_cell(cells, tournament.hard_predict, X)


def ties_broken(X: Floats, y: Ints) -> Outcome:
    """Cut each tied cell again, where two summed scores are equal."""
    tournament, cells = play(tuple(X.flat), tuple(y))
    duels, players = tournament.duels, sides(tournament.n_classes)
    w, b = duels.w @ players, duels.b @ players
    tallies = tournament.votes([cell.mean(axis=0) for cell in cells])
    regions = []
    for cell, votes in zip(cells, tallies, strict=True):
        leaders = np.flatnonzero(votes == votes.max())
        for k in leaders:
            part = cell
            for j in leaders[leaders != k]:
                lead = Linear(w[:, k] - w[:, j], b[k] - b[j])
                part = geometry.clip(part, lead)
            regions.append((int(k), part))
    return tournament.predict(X), regions


METHODS = {
    "squares": Method(
        "least squares",
        largest_score(lambda X, y: least_squares(X, one_hot(y))),
    ),
    "logistic": Method(
        "logistic regression",
        largest_score(partial(multinomial_regression, alpha=ALPHA)),
    ),
    "fisher": Method("Fisher’s discriminant", largest_score(discriminant)),
    "means": Method("Nearest mean", largest_score(nearest_mean)),
    "pla": Method(
        "Perceptron (PLA)",
        largest_score(any_classes(partial(pla, max_updates=200))),
    ),
    "pocket": Method(
        "pocket",
        largest_score(any_classes(partial(pocket, max_updates=100, seed=0))),
    ),
    "claims": Method("One-vs-all logistic, hard", hard_claims),
    "ova": Method(
        "One-vs-all logistic, largest score",
        largest_score(any_classes(logistic)),
    ),
    "votes": Method("One-vs-one logistic, votes alone", votes_alone),
    "ovo": Method("One-vs-one logistic, ties broken", ties_broken),
}


def fit(points: list[list[float]], methods: list[str]) -> list[Any]:
    """Return each method's regions and the indices of its mistakes.

    With fewer than two classes there is nothing to fit, and each is None.
    """
    table = np.reshape(points, (-1, 3)).astype(float)
    classes, y = np.unique(table[:, 2], return_inverse=True)
    if len(classes) < 2:
        return [None for _ in methods]
    fits = []
    for name in methods:
        predicted, regions = METHODS[name].run(table[:, :2], y)
        drawn = [
            [int(classes[k] if k >= 0 else k), polygon.round(3).tolist()]
            for k, polygon in regions
            if len(polygon)
        ]
        wrong = np.flatnonzero(predicted != y).tolist()
        fits.append({"regions": drawn, "wrong": wrong})
    return fits
