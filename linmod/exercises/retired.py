"""Exercises that the book no longer sets, and `check` still knows.

Readers' saved code and assignments that were handed out call them by name.
"""

from typing import Any

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.compare import close, parallel
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment

_COVARIANCES = translatable(
    "You added the classes' covariances. S_W adds their scatters, which are "
    "not divided by the number of examples."
)
_MEAN_PRODUCTS = translatable(
    "You divided each class's scatter by its size, which makes it a "
    "covariance. S_W adds the scatters as they are."
)
_UNCENTRED = translatable(
    "Subtract from each example the mean of its class before you multiply."
)


def within_scatter(X: Floats, y: Ints) -> Floats:
    deviations = np.concatenate(
        [X[y == k] - X[y == k].mean(axis=0) for k in np.unique(y)]
    )
    return deviations.T @ deviations


def fisher_direction(X: Floats, y: Ints) -> Floats:
    delta = X[y == 1].mean(axis=0) - X[y == -1].mean(axis=0)
    return np.linalg.solve(within_scatter(X, y), delta)


def _direction_cases(seed: int = 0) -> list[Case]:
    """Give the classes unequal sizes and shapes, where covariances mislead."""
    X = np.array([[-1.0, 0], [1, 0], [-1, 0], [1, 0], [2, 1], [2, 3]])
    cases = [(X, np.array([-1, -1, -1, -1, 1, 1]))]
    for d in (2, 3, 5):
        means = [np.ones(d), np.linspace(2, -1, d)]
        shapes = [np.eye(d) + 2, np.diag(np.arange(1.0, d + 1))]
        X, y = datasets.gaussians(
            means, [7, 15], covariance=shapes, seed=seed + d
        )
        cases.append((X, 2 * y - 1))
    return cases


def _scatter_cases(seed: int = 0) -> list[Case]:
    two_classes = [(X, (y + 1) // 2) for X, y in _direction_cases(seed)]
    return [
        *two_classes,
        datasets.masking([3, 5, 8], seed=seed),
        datasets.ring(5, 4, seed=seed),
    ]


def _same_direction(got: Any, expected: Floats) -> bool:
    # On some data, np.linalg.eig gives a real vector a complex type.
    return parallel(np.real_if_close(got), expected)


def _summed_covariances(X: Floats, y: Ints, ddof: int) -> Floats:
    classes = (X[y == label].T for label in np.unique(y))
    return np.sum([np.cov(rows, ddof=ddof) for rows in classes], axis=0)


def _delta(X: Floats, y: Ints) -> Floats:
    return within_scatter(X, y) @ fisher_direction(X, y)


def one_hot_weights(X: Floats, y: Ints, K: int) -> Floats:
    A = np.c_[np.ones(len(X)), X]
    T = np.eye(K)[y]
    return np.asarray(np.linalg.lstsq(A, T)[0], float)


def _same_scores(W: Floats, X: Floats, y: Ints, K: int) -> bool:
    return close(augment(X) @ W, augment(X) @ one_hot_weights(X, y, K))


def _by_inverse(X: Floats, y: Ints, K: int) -> Floats:
    A = augment(X)
    return np.linalg.inv(A.T @ A) @ A.T @ np.eye(K)[y]


def _one_hot_cases(seed: int = 0) -> list[Case]:
    x, y = np.array([[-1.0], [0.0], [1.0]]), np.arange(3)
    cases: list[Case] = [(x, y, 3)]
    rng = np.random.default_rng(seed)
    for K, d in ((2, 3), (3, 2), (5, 4)):
        means = rng.normal(size=(K, d))
        cases.append((*datasets.gaussians(means, 4, seed=seed), K))
    return [*cases, (np.c_[x, x], y, 3), (x, y, 4)]


EXERCISES = [
    Exercise(
        one_hot_weights,
        _one_hot_cases,
        {
            translatable(
                "The biases are missing: put a column of ones in front of X."
            ): lambda X, y, K: np.linalg.lstsq(X, np.eye(K)[y])[0],
            translatable(
                "The biases belong in the first row, not the last."
            ): lambda X, y, K: np.roll(one_hot_weights(X, y, K), -1, axis=0),
            translatable(
                "One-hot targets are 0 and 1, not -1 and +1."
            ): lambda X, y, K: np.linalg.lstsq(
                augment(X), 2 * np.eye(K)[y] - 1
            )[0],
            translatable(
                "That fits the class numbers themselves. Give each class a "
                "column of targets."
            ): lambda X, y, K: np.linalg.lstsq(augment(X), y)[0],
            translatable(
                "With a repeated column, the inverse does not exist. Use "
                "np.linalg.lstsq or the pseudoinverse."
            ): _by_inverse,
        },
        accepts=_same_scores,
    ),
    Exercise(
        within_scatter,
        _scatter_cases,
        {
            _COVARIANCES: lambda X, y: _summed_covariances(X, y, 1),
            _MEAN_PRODUCTS: lambda X, y: _summed_covariances(X, y, 0),
            translatable(
                "That is the pooled covariance, S_W / (N - K). Do not divide."
            ): lambda X, y: within_scatter(X, y) / (len(y) - len(set(y))),
            translatable("That is S_W / N. A scatter is a sum, not a mean."): (
                lambda X, y: within_scatter(X, y) / len(y)
            ),
            translatable(
                "That is the total scatter. Centre each example on the mean "
                "of its own class, not on the mean of all the data."
            ): lambda X, y: within_scatter(X, 0 * y),
            translatable(
                "np.cov divides by N_k - 1, so multiply by that, not by N_k."
            ): lambda X, y: sum(
                np.sum(y == k) * np.cov(X[y == k].T) for k in np.unique(y)
            ),
            _UNCENTRED: lambda X, y: X.T @ X,
        },
    ),
    Exercise(
        fisher_direction,
        _direction_cases,
        {
            _COVARIANCES: lambda X, y: np.linalg.solve(
                _summed_covariances(X, y, 1), _delta(X, y)
            ),
            _MEAN_PRODUCTS: lambda X, y: np.linalg.solve(
                _summed_covariances(X, y, 0), _delta(X, y)
            ),
            translatable(
                "That is the difference of the means. It ignores the shape "
                "of the classes: apply the inverse of S_W to it."
            ): _delta,
            translatable("You multiplied by S_W, not by its inverse."): (
                lambda X, y: within_scatter(X, y) @ _delta(X, y)
            ),
            translatable(
                "You used only the diagonal of S_W. The other entries say "
                "how the classes lean."
            ): lambda X, y: _delta(X, y) / np.diag(within_scatter(X, y)),
            _UNCENTRED: lambda X, y: np.linalg.solve(X.T @ X, _delta(X, y)),
        },
        same=_same_direction,
    ),
]
