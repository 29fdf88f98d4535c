"""Chapter 13: the best bias for a direction, and leaving one out."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.svm import support_vectors, svm


def centre_the_line(w: Floats, X: Floats, y: Floats) -> tuple[float, float]:
    lowest = (X[y == 1] @ w).min()
    highest = (X[y == -1] @ w).max()
    b = -(lowest + highest) / 2
    return b, (lowest - highest) / (2 * np.linalg.norm(w))


def _undivided(w: Floats, X: Floats, y: Floats) -> tuple[float, float]:
    b, _ = centre_the_line(w, X, y)
    return b, (y * (X @ w + b)).min()


def _between_the_means(w: Floats, X: Floats, y: Floats) -> tuple[float, float]:
    b = -(X[y == 1].mean(axis=0) + X[y == -1].mean(axis=0)) @ w / 2
    return b, (y * (X @ w + b)).min() / np.linalg.norm(w)


def _over_the_augmented_length(
    w: Floats, X: Floats, y: Floats
) -> tuple[float, float]:
    b, _ = centre_the_line(w, X, y)
    return b, (y * (X @ w + b)).min() / np.linalg.norm([b, *w])


def _separable(
    n: int, d: int, seed: int, margin: float = 0.05
) -> tuple[Floats, Ints]:
    """Draw until each label occurs at least twice, as the tasks promise."""
    rng = np.random.default_rng(seed)
    while True:
        X, y = datasets.separable(n, d=d, margin=margin, seed=rng)
        if 2 <= np.sum(y == 1) <= n - 2:
            return X, y


def _direction_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0], [2.0], [6.0], [9.0]]), np.r_[-1, -1, 1, 1]
    cases = [(np.array([2.0]), X, y)]
    for d in (2, 4):
        sample = _separable(20, d, seed + d, margin=0.2)
        cases.append((3 * datasets.target(d).w, *sample))
    overlapping = datasets.two_gaussians(30, seed=seed)
    return [*cases, (np.array([1.0, 2.0]), *overlapping)]


def count_left_out_mistakes(X: Floats, y: Floats) -> int:
    model = svm(X, y, alpha=1e-6)
    mistakes = 0
    for n in support_vectors(model, X, y):
        others = np.arange(len(y)) != n
        without = svm(X[others], y[others], alpha=1e-6)
        mistakes += int(without.predict(X[n]) != y[n])
    return mistakes


def _left_out_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[0.0], [1.0], [3.0], [9.0]]), np.r_[-1, -1, 1, 1]
    twice = np.repeat(X, 2, axis=0), np.repeat(y, 2)
    # Three small counts would often be the seen ones by chance.
    sizes = dict.fromkeys(range(2, 7), 8) if seed else {2: 8, 3: 12, 5: 20}
    drawn = [_separable(n, d, seed + d) for d, n in sizes.items()]
    return [(X, y), twice, *drawn]


EXERCISES = [
    Exercise(
        centre_the_line,
        _direction_cases,
        {
            translatable(
                "That is the width of the whole strip. The margin is half."
            ): lambda *case: np.multiply(centre_the_line(*case), [1, 2]),
            translatable(
                "A score is not a distance yet: divide by the length of w."
            ): _undivided,
            translatable(
                "The midpoint must score 0, so the bias is minus the midpoint."
            ): lambda *case: np.multiply(centre_the_line(*case), [-1, 1]),
            translatable(
                "Only the tightest example of each class matters, not the "
                "class means."
            ): _between_the_means,
            translatable(
                "The geometric margin divides by the length of w alone, "
                "without the bias."
            ): _over_the_augmented_length,
        },
    ),
    Exercise(
        count_left_out_mistakes,
        _left_out_cases,
        {
            translatable(
                "The model that judges an example must be trained without "
                "that example."
            ): lambda X, y: 0,
            translatable(
                "That is the number of support vectors, which is only an "
                "upper bound. Refit without each, and test it."
            ): lambda X, y: len(support_vectors(svm(X, y, alpha=1e-6), X, y)),
            translatable("Return the number of mistakes, not their share."): (
                lambda X, y: count_left_out_mistakes(X, y) / len(y)
            ),
        },
    ),
]
