"""Chapter 2: the scaled cross-entropy, and Cover's count."""

from math import comb

import numpy as np

from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable


def mean_scaled_error(s: Floats, y: Floats) -> float:
    return float(np.mean(np.logaddexp(0, -y * s)) / np.log(2))


def _score_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    by_hand = [
        (np.zeros(2), np.array([1, -1])),
        (np.log([3.0, 7.0]), np.array([-1, -1])),
    ]
    drawn = [(3 * rng.normal(size=N), rng.choice([-1, 1], N)) for N in (5, 30)]
    return by_hand + drawn


def count_dichotomies(N: int, d: int) -> int:
    return 2 * sum(comb(N - 1, i) for i in range(d + 1))


def _size_cases(seed: int = 0) -> list[Case]:
    by_hand = [(4, 2), (3, 2), (3, 1), (1, 1), (2, 5)]
    if seed == 0:
        return [*by_hand, (6, 2), (10, 4), (25, 3)]
    # Small enough for the recurrence, even if it stores no results.
    rng = np.random.default_rng(seed)
    sizes = rng.choice(range(5, 25), 5, replace=False).tolist()
    return [*by_hand, *zip(sizes, range(1, 6), strict=True)]


EXERCISES = [
    Exercise(
        mean_scaled_error,
        _score_cases,
        {
            translatable(
                "That is ln, which charges only 0.693 at ys = 0. The bound "
                "needs log₂: divide by ln 2."
            ): lambda s, y: mean_scaled_error(s, y) * np.log(2),
            translatable(
                "To turn ln into log₂, divide by ln 2; you multiplied."
            ): lambda s, y: mean_scaled_error(s, y) * np.log(2) ** 2,
            translatable(
                "Only the logarithm changes its base: the power is still "
                "exp(-ys)."
            ): lambda s, y: mean_scaled_error(s * np.log(2), y),
            translatable(
                "Those are the errors of the examples; return their mean."
            ): lambda s, y: np.logaddexp(0, -y * s) / np.log(2),
            translatable(
                "The exponent is -ys: the error must fall as ys grows."
            ): lambda s, y: mean_scaled_error(-s, y),
            translatable(
                "The error depends on ys, the label times the score; you "
                "used the score alone."
            ): lambda s, y: mean_scaled_error(s, np.abs(y)),
            translatable(
                "That is the sum over the examples; divide it by N."
            ): lambda s, y: mean_scaled_error(s, y) * len(y),
        },
    ),
    Exercise(
        count_dichotomies,
        _size_cases,
        {
            translatable(
                "That counts hyperplanes through the origin. With a bias, "
                "the sum runs up to i = d inclusive."
            ): lambda N, d: count_dichotomies(N, d - 1),
            translatable(
                "Here d is the number of features, not the VC dimension: "
                "the sum stops at i = d."
            ): lambda N, d: count_dichotomies(N, d + 1),
            translatable(
                "Either side of a hyperplane can be the positive one: the "
                "factor 2 is missing."
            ): lambda N, d: count_dichotomies(N, d) // 2,
            translatable(
                "The binomial coefficients choose from N - 1, not from N."
            ): lambda N, d: count_dichotomies(N + 1, d),
            translatable(
                "That is every labelling. Hyperplanes give them all only "
                "while N is at most d + 1."
            ): lambda N, d: 2**N,
        },
    ),
]
