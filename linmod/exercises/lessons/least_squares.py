"""Chapter 8: least squares on one-hot targets, and with a penalty."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.compare import close
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment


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


def ridge_weights(X: Floats, T: Floats, alpha: float) -> tuple[Floats, Floats]:
    x_mean, t_mean = X.mean(axis=0), T.mean(axis=0)
    C = X - x_mean
    G = C.T @ C + alpha * np.eye(X.shape[1])
    W = np.linalg.solve(G, C.T @ (T - t_mean))
    return W, t_mean - x_mean @ W


def _penalising_bias(
    X: Floats, T: Floats, alpha: float
) -> tuple[Floats, Floats]:
    A = augment(X)
    G = A.T @ A + alpha * np.eye(A.shape[1])
    W = np.asarray(np.linalg.solve(G, A.T @ T), float)
    return W[1:], W[0]


def _ridge_cases(seed: int = 0) -> list[Case]:
    cases: list[Case] = [(np.array([[0.0], [2.0]]), np.eye(2), 2.0)]
    rng = np.random.default_rng(seed)
    for K, d, alpha in ((3, 2, 0.5), (2, 3, 10.0), (3, 12, 3.0)):
        means = rng.normal(size=(K, d))
        X, y = datasets.gaussians(means, 2 + np.arange(K), seed=seed)
        cases.append((X, np.eye(K)[y], alpha))
    return cases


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
        ridge_weights,
        _ridge_cases,
        {
            translatable(
                "That penalises the biases too. Centre the data, and find "
                "the biases afterwards."
            ): _penalising_bias,
            translatable(
                "Those biases fit the centred inputs. Subtract the mean "
                "input times W."
            ): lambda X, T, alpha: (ridge_weights(X, T, alpha)[0], T.mean(0)),
            translatable(
                "The squared errors are summed, not averaged: use C.T @ C, "
                "not the covariance."
            ): lambda X, T, alpha: ridge_weights(X, T, alpha * len(X)),
            translatable(
                "The factor 2 in the gradient cancels: add alpha to the "
                "diagonal, not 2 * alpha."
            ): lambda X, T, alpha: ridge_weights(X, T, 2 * alpha),
        },
    ),
]
