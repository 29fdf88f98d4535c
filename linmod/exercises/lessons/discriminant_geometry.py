"""Chapter 7: projecting onto a boundary, and the way out of a region."""

import numpy as np

from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable


def nearest_on_boundary(w: Floats, b: float, X: Floats) -> Floats:
    scores = X @ w + b
    return X - np.outer(scores, w) / (w @ w)


def _projection_cases(seed: int = 0) -> list[Case]:
    X = np.array([[1.0, 3.0], [4.0, 0.0], [2.0, 1.0]])
    cases: list[Case] = [(np.array([0.0, 2.0]), -2.0, X)]
    rng = np.random.default_rng(seed)
    for N, d in ((4, 2), (3, 3), (1, 4), (5, 1)):
        w, X = rng.normal(size=d), rng.normal(size=(N, d))
        cases.append((w, rng.normal(), X))
    return cases


def distance_to_rival(W: Floats, b: Floats, x: Floats) -> float:
    s = x @ W + b
    k = s.argmax()
    return min(
        (s[k] - s[j]) / np.linalg.norm(W[:, k] - W[:, j])
        for j in range(len(s))
        if j != k
    )


def _distance_to_runner_up(W: Floats, b: Floats, x: Floats) -> float:
    best = np.argsort(x @ W + b)[-2:]
    return distance_to_rival(W[:, best], b[best], x)


def _lead(W: Floats, b: Floats, x: Floats) -> float:
    second, first = np.sort(x @ W + b)[-2:]
    return float(first - second)


def _distance_to_zero_score(W: Floats, b: Floats, x: Floats) -> float:
    s = x @ W + b
    return float(s.max() / np.linalg.norm(W[:, s.argmax()]))


def _rival_cases(seed: int = 0) -> list[Case]:
    W, b = np.array([[1.0, 0.0, 1.0], [0.0, 0.0, 4.0]]), np.r_[1.0, 0.0, -3.0]
    cases: list[Case] = [(W, b, np.array([1.0, 0.0]))]
    on_boundary = np.array([-1.0, 0.0])
    cases.append((W, b, on_boundary))
    rng = np.random.default_rng(seed)
    for d, K in ((2, 2), (1, 3), (3, 3), (2, 5), (4, 6)):
        W, b = rng.normal(size=(d, K)), rng.normal(size=K)
        cases += [(W, b, x) for x in rng.normal(size=(2, d))]
    return cases


EXERCISES = [
    Exercise(
        nearest_on_boundary,
        _projection_cases,
        {
            translatable(
                "Divide by the length of w twice: once to turn the score "
                "into a distance, and once to make w a unit vector."
            ): lambda w, b, X: X - np.outer(X @ w + b, w) / np.linalg.norm(w),
            translatable(
                "That steps away from the boundary. Subtract the step."
            ): lambda w, b, X: 2 * X - nearest_on_boundary(w, b, X),
            translatable(
                "Keep the sign of the distance: points on the negative side "
                "must move along w, not against it."
            ): lambda w, b, X: X - np.outer(np.abs(X @ w + b), w) / (w @ w),
            translatable(
                "That projects onto the parallel hyperplane through the "
                "origin. Put b into the score."
            ): lambda w, b, X: nearest_on_boundary(w, 0.0, X),
            translatable(
                "The length of w does not include the bias."
            ): lambda w, b, X: X - np.outer(X @ w + b, w) / (w @ w + b**2),
        },
    ),
    Exercise(
        distance_to_rival,
        _rival_cases,
        {
            translatable(
                "The class with the second-highest score need not have the "
                "nearest boundary. Try every rival."
            ): _distance_to_runner_up,
            translatable(
                "That is a lead in score. Divide each lead by the length of "
                "its boundary's normal to get a distance."
            ): _lead,
            translatable(
                "A region ends where two scores are equal, not where the "
                "winning score is zero."
            ): _distance_to_zero_score,
            translatable(
                "Each class's score includes its bias b[k]."
            ): lambda W, b, x: distance_to_rival(W, 0 * b, x),
        },
    ),
]
