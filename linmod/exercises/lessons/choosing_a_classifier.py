"""Chapter 11: preparing test rows without a leak, and deciding by cost."""

from typing import Any

import numpy as np

from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable


def fill_and_scale(train: Floats, test: Floats) -> Floats:
    median = np.nanmedian(train, axis=0)
    train = np.where(np.isnan(train), median, train)
    test = np.where(np.isnan(test), median, test)
    constant = train.min(axis=0) == train.max(axis=0)
    deviation = np.where(constant, 1.0, train.std(axis=0))
    return (test - train.mean(axis=0)) / deviation


def _filled(X: Floats, values: Floats) -> Floats:
    return np.where(np.isnan(X), values, X)


def _with_means(train: Floats, test: Floats) -> Floats:
    mean = np.nanmean(train, axis=0)
    return fill_and_scale(_filled(train, mean), _filled(test, mean))


def _unguarded(train: Floats, test: Floats) -> Floats:
    spread = np.nanmax(train, axis=0) > np.nanmin(train, axis=0)
    return fill_and_scale(train, test) / spread


def _with_sample_deviation(train: Floats, test: Floats) -> Floats:
    spread = np.nanmax(train, axis=0) > np.nanmin(train, axis=0)
    factor = np.where(spread, np.sqrt(1 - 1 / len(train)), 1)
    return fill_and_scale(train, test) * factor


def _scaling_cases(seed: int = 0) -> list[Case]:
    gap = np.nan
    cases = [
        (np.c_[[0.0, 4.0]], np.c_[[6.0, gap]]),
        (np.c_[[0.0, 1.0, gap, 10.0]], np.c_[[gap, 3.0]]),
        (np.c_[[1.0, 3.0], [5.0, 5.0]], np.c_[[2.0, 7.0], [6.0, gap]]),
    ]
    rng = np.random.default_rng(seed)
    for d in (2, 4):
        X = rng.exponential(size=(15, d))
        missing = rng.random(X.shape) < 0.2
        # A column needs two training values, or rounding is all its spread.
        X[missing & (missing[:10].sum(axis=0) <= 8)] = gap
        cases.append((X[:10], X[10:]))
    return cases


def cheapest_class(P: Floats, cost: Floats) -> Ints:
    return (P @ cost).argmin(axis=1)


def _as_cheap(got: Any, P: Floats, cost: Floats) -> bool:
    expected = P @ cost
    chosen = np.asarray(got)
    return bool(
        chosen.shape == (len(P),)
        and np.isin(chosen, range(len(cost))).all()
        and np.allclose(
            expected[np.arange(len(P)), chosen.astype(int)],
            expected.min(axis=1),
        )
    )


def _cost_cases(seed: int = 0) -> list[Case]:
    P = np.array([[0.05, 0.95], [0.2, 0.8], [0.7, 0.3]])
    cases = [(P, np.array([[0.0, 9.0], [1.0, 0.0]]))]
    cases.append((np.array([[0.5, 0.5], [0.1, 0.9]]), 1 - np.eye(2)))
    rng = np.random.default_rng(seed)
    for K in (3, 5):
        cost = rng.integers(1, 10, (K, K)) * (1 - np.eye(K))
        cases.append((rng.dirichlet(np.ones(K), 8), cost))
    return cases


EXERCISES = [
    Exercise(
        fill_and_scale,
        _scaling_cases,
        {
            translatable(
                "The test rows were scaled by their own statistics. Use "
                "those of the training rows."
            ): lambda train, test: fill_and_scale(test, test),
            translatable(
                "The test rows leak into the statistics. Compute them from "
                "the training rows alone."
            ): lambda train, test: fill_and_scale(np.r_[train, test], test),
            translatable("Fill a gap with the median, not the mean."): (
                _with_means
            ),
            translatable(
                "A constant column has a deviation of 0. Only centre it."
            ): _unguarded,
            translatable(
                "The variance here divides by N, as np.std does, and not by "
                "N - 1."
            ): _with_sample_deviation,
        },
    ),
    Exercise(
        cheapest_class,
        _cost_cases,
        {
            translatable(
                "That is the most probable class, which ignores the costs."
            ): lambda P, cost: P.argmax(axis=1),
            translatable(
                "The rows of cost are true classes and its columns are "
                "answers. You have them the other way round."
            ): lambda P, cost: cheapest_class(P, cost.T),
            translatable(
                "That is the dearest answer; take the least expected cost."
            ): lambda P, cost: cheapest_class(P, -cost),
            translatable(
                "Those are the least expected costs. Return the classes "
                "that reach them."
            ): lambda P, cost: (P @ cost).min(axis=1),
        },
        accepts=_as_cheap,
    ),
]
