"""Chapter 10: quadratic features, and the log-odds of two Gaussians."""

from itertools import product
from typing import Any

import numpy as np

from linmod.arrays import Floats
from linmod.exercises.compare import close
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment


def quadratic_features(X: Floats) -> Floats:
    i, j = np.triu_indices(X.shape[1])
    return np.c_[X, X[:, i] * X[:, j]]


def _feature_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    drawn = [(rng.normal(size=(5, d)),) for d in (1, 3, 4)]
    return [(np.array([[2.0, 3.0], [-1.0, 5.0]]),), *drawn]


def _same_columns(got: Any, expected: Floats) -> bool:
    """Compare two matrices, whatever the order of their columns."""
    columns = (sorted(np.transpose(A).tolist()) for A in (got, expected))
    return close(*columns)


def _ordered_products(X: Floats) -> Floats:
    return np.column_stack([X, *(u * v for u, v in product(X.T, repeat=2))])


def _cross_products(X: Floats) -> Floats:
    i, j = np.triu_indices(X.shape[1], 1)
    return np.c_[X, X[:, i] * X[:, j]]


def gaussian_log_odds(
    mu1: Floats, mu2: Floats, Sigma: Floats, prior: float
) -> tuple[Floats, float]:
    w = np.linalg.solve(Sigma, mu2 - mu1).astype(float)
    b = -w @ (mu1 + mu2) / 2 + np.log(prior / (1 - prior))
    return w, b


def _odds_cases(seed: int = 0) -> list[Case]:
    by_hand = np.zeros(2), np.array([4.0, 2.0]), np.diag([2.0, 1.0])
    cases: list[Case] = [(*by_hand, 0.5), (*by_hand, 0.8)]
    rng = np.random.default_rng(seed)
    for d, prior in (1, 0.1), (3, 0.3), (5, 0.95):
        A = rng.normal(size=(d, d))
        cases.append((*rng.normal(size=(2, d)), A @ A.T + np.eye(d), prior))
    return cases


def _prior_in_bits(
    mu1: Floats, mu2: Floats, Sigma: Floats, prior: float
) -> tuple[Floats, float]:
    w, b = gaussian_log_odds(mu1, mu2, Sigma, 0.5)
    return w, b + np.log2(prior / (1 - prior))


def _without_half(
    mu1: Floats, mu2: Floats, Sigma: Floats, prior: float
) -> tuple[Floats, float]:
    w, b = gaussian_log_odds(mu1, mu2, Sigma, prior)
    return w, b - float(w @ (mu1 + mu2)) / 2


EXERCISES = [
    Exercise(
        quadratic_features,
        _feature_cases,
        {
            translatable(
                "The products of two different features are missing; "
                "XOR needs them."
            ): lambda X: np.c_[X, X**2],
            translatable(
                "The squares are missing: take i ≤ j, not i < j."
            ): _cross_products,
            translatable(
                "Each product of two different features appears twice: "
                "take only i ≤ j."
            ): _ordered_products,
            translatable("Keep the original features beside the products."): (
                lambda X: quadratic_features(X)[:, X.shape[1] :]
            ),
            translatable(
                "Leave out the column of ones: the model has its own bias."
            ): lambda X: augment(quadratic_features(X)),
        },
        same=_same_columns,
    ),
    Exercise(
        gaussian_log_odds,
        _odds_cases,
        {
            translatable("The bias lacks the logarithm of the prior odds."): (
                lambda u, v, S, p: gaussian_log_odds(u, v, S, 0.5)
            ),
            translatable(
                "The prior odds are upside down: prior belongs to the "
                "second class."
            ): lambda u, v, S, p: gaussian_log_odds(u, v, S, 1 - p),
            translatable(
                "That is the log-odds of the first class. A positive score "
                "must mean the second."
            ): lambda u, v, S, p: gaussian_log_odds(v, u, S, 1 - p),
            translatable("You multiplied by Sigma, not by its inverse."): (
                lambda u, v, S, p: gaussian_log_odds(u, v, np.linalg.inv(S), p)
            ),
            translatable(
                "The bias uses the midpoint of the means: a factor of 1/2 "
                "is missing."
            ): _without_half,
            translatable(
                "Take the natural logarithm of the prior odds, not log₂."
            ): _prior_in_bits,
        },
    ),
]
