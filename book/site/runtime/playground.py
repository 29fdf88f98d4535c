"""Fit the playground's points, and return decision regions as polygons.

A point is ``[x, y, class]``. A region is a class and a polygon, where the
class may also be `UNCLAIMED` or `CONTESTED`. An edge of a margin is a class,
that class's score along the edge (+1 or -1), and the edge's two ends.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from linmod import geometry
from linmod.arrays import Floats, Ints
from linmod.fisher import discriminant
from linmod.least_squares import least_squares, one_hot
from linmod.linear import Linear
from linmod.logistic import multinomial_regression, newton
from linmod.multiclass import (
    Tournament,
    against_rest,
    claims,
    one_vs_all,
    one_vs_one,
    sides,
    unstack,
)
from linmod.perceptron import pla, pocket
from linmod.svm import support_vectors, svm

ALPHA = 0.01
# Gives exactly the widest margin, unless that is too narrow to be seen.
HARD_ALPHA = 1e-4
REACH = 5
# The panel shows more than points can reach, so that none is cut by its edge.
VIEW = REACH + 0.35
BOX = (-VIEW, VIEW, -VIEW, VIEW)

Fit = Callable[[Floats, Ints], Linear]

logistic = partial(newton, alpha=ALPHA)


class Outcome(NamedTuple):
    predicted: Ints
    regions: list[tuple[int, Floats]]
    margins: Sequence[tuple[int, int, Floats]] = ()
    support: Sequence[int] = ()


class Method(NamedTuple):
    """A menu entry; ``run`` fits X, y."""

    label: str
    run: Callable[[Floats, Ints], Outcome]


def largest_score(fit: Fit) -> Callable[[Floats, Ints], Outcome]:
    def run(X: Floats, y: Ints) -> Outcome:
        model = fit(X, y)
        # A single score predicts -1 for class 0.
        predicted = np.maximum(model.predict(X), 0)
        return Outcome(predicted, regions_of(model))

    return run


def regions_of(model: Linear) -> list[tuple[int, Floats]]:
    return list(enumerate(geometry.regions(model, BOX)))


def any_classes(fit: Fit) -> Fit:
    """Extend a binary method by one-vs-all, where there is need to."""
    return lambda X, y: (
        fit(X, 2 * y - 1) if y.max() == 1 else one_vs_all(fit, X, y)
    )


def nearest_mean(X: Floats, y: Ints) -> Linear:
    """Fisher's rule, blind to the classes' shapes and to their sizes."""
    K = y.max() + 1
    return discriminant(X, y, shrinkage=1.0, priors=np.full(K, 1 / K))


def tidy_svm(X: Floats, y: Ints, alpha: float) -> Linear:
    """Fit the SVM, and clear its rounding errors where the best w is 0.

    That is usual for a class between others, and the errors would draw lines.
    """
    model = svm(X, y, alpha=alpha)
    flat = np.linalg.norm(model.w) < 1e-4
    return Linear(np.zeros(2), round(float(model.b), 3)) if flat else model


def with_margins(alpha: float, X: Floats, y: Ints) -> Outcome:
    """Fit the SVM, and find the margin and support of each of its scores."""
    model = any_classes(partial(tidy_svm, alpha=alpha))(X, y)
    if y.max() == 1:
        scores, levels = [Linear(-model.w, -model.b), model], [1]
    else:
        scores, levels = unstack(model), [1, -1]
    margins = [
        (k, level, geometry.boundary(Linear(s.w, s.b - level), BOX))
        for k, s in enumerate(scores)
        for level in levels
    ]
    support = [
        support_vectors(s, X, against_rest(y, k)) for k, s in enumerate(scores)
    ]
    # Support vectors tie with a flat score, and the first class wins a tie.
    table = np.array([s.decision_function(X) for s in scores]).round(5)
    return Outcome(
        table.argmax(axis=0),
        regions_of(model),
        margins,
        np.unique(np.concatenate(support)).tolist(),
    )


def by_cell(
    cells: list[Floats], rule: Callable[[Floats], Ints], X: Floats
) -> Outcome:
    """Apply a rule that is constant on each of the cells."""
    labels = rule(np.array([cell.mean(axis=0) for cell in cells]))
    return Outcome(rule(X), list(zip(labels, cells, strict=True)))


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
    return Outcome(tournament.predict(X), regions)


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
    "svm": Method("SVM, soft margin (α = 1)", partial(with_margins, 1.0)),
    "widest": Method("SVM, widest margin", partial(with_margins, HARD_ALPHA)),
    "claims": Method("One-vs-all logistic, hard", hard_claims),
    "ova": Method(
        "One-vs-all logistic, largest score",
        largest_score(any_classes(logistic)),
    ),
    "votes": Method("One-vs-one logistic, votes alone", votes_alone),
    "ovo": Method("One-vs-one logistic, ties broken", ties_broken),
}


def fit(points: list[list[float]], methods: list[str]) -> list[Any]:
    """Return each method's regions, mistakes, margins and support vectors.

    With fewer than two classes there is nothing to fit, and each is None.
    """
    table = np.reshape(points, (-1, 3)).astype(float)
    classes, y = np.unique(table[:, 2], return_inverse=True)
    if len(classes) < 2:
        return [None for _ in methods]
    fits = []
    for name in methods:
        outcome = METHODS[name].run(table[:, :2], y)
        regions = [
            [int(classes[k] if k >= 0 else k), polygon.round(5).tolist()]
            for k, polygon in outcome.regions
            if len(polygon)
        ]
        margins = [
            [int(classes[k]), level, ends.round(3).tolist()]
            for k, level, ends in outcome.margins
            if len(ends)
        ]
        fits.append(
            {
                "regions": regions,
                "wrong": np.flatnonzero(outcome.predicted != y).tolist(),
                "margins": margins,
                "support": list(outcome.support),
            }
        )
    return fits
