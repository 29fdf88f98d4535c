"""Chapter 8: scores with one example left out, and ridge regression."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment


def scores_by_leverage(A: Floats, T: Floats) -> Floats:
    H = A @ np.linalg.pinv(A)
    h = np.diag(H)[:, None]
    return (H @ T - h * T) / (1 - h)


def _leverages(A: Floats) -> Floats:
    return np.diag(A @ np.linalg.pinv(A))[:, None]


def _fitted(A: Floats, T: Floats) -> Floats:
    return A @ np.linalg.pinv(A) @ T


def _leverage_cases(seed: int = 0) -> list[Case]:
    cases: list[Case] = [
        (augment(np.c_[[-2.0, -1, 1, 2]]), np.eye(3)[[0, 1, 2, 2]])
    ]
    rng = np.random.default_rng(seed)
    for K, d in ((2, 1), (3, 2), (4, 5)):
        X, y = datasets.gaussians(rng.normal(size=(K, d)), 4, seed=seed)
        cases.append((augment(X), np.eye(K)[y]))
    return cases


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
        scores_by_leverage,
        _leverage_cases,
        {
            translatable(
                "Those are the scores of the fit to all the examples, in "
                "which each example has seen its own target."
            ): _fitted,
            translatable(
                "That sets the example's target to zero, but keeps the "
                "example in the fit. Divide by 1 - h as well."
            ): lambda A, T: _fitted(A, T) - _leverages(A) * T,
            translatable(
                "Subtract the share of the example's own target, h times t, "
                "before you divide."
            ): lambda A, T: _fitted(A, T) / (1 - _leverages(A)),
            translatable(
                "Those are the residuals. Add the targets to get the scores."
            ): lambda A, T: scores_by_leverage(A, T) - T,
            translatable(
                "Those are the targets minus the scores. Subtract them from "
                "the targets to get the scores."
            ): lambda A, T: T - scores_by_leverage(A, T),
        },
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
