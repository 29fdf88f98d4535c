"""Chapter 1: one PLA update, and the gradient of the cross-entropy."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment, sign
from linmod.losses import sigmoid


def pla_update(w: Floats, b: float, x: Floats, y: int) -> tuple[Floats, float]:
    prediction = 1 if w @ x + b > 0 else -1
    if prediction == y:
        return w, b
    return w + y * x, b + y


def _update_cases(seed: int = 0) -> list[Case]:
    w, x = np.array([1.0, -1.0]), np.array([1.0, 2.0])
    by_hand = [(w, b, x, y) for b in (0.0, 3.0, 1.0) for y in (1, -1)]
    rng = np.random.default_rng(seed)
    drawn = [
        (rng.normal(size=4), rng.normal(), rng.normal(size=4), y)
        for y in (1, -1) * 5
    ]
    return by_hand + drawn


def mean_gradient(w: Floats, X: Floats, y: Floats) -> Floats:
    weights = sigmoid(-y * (X @ w))
    return -(weights * y) @ X / len(y)


def _gradient_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.0]]), np.r_[1, -1, 1]
    cases = [(np.zeros(2), X, y), (np.array([0.0, 1.0]), X, y)]
    for d in (1, 3, 5):
        X, y = datasets.two_gaussians(12, d=d, seed=seed + d)
        cases.append((np.linspace(-1, 2, d + 1), augment(X), y))
    return cases


EXERCISES = [
    Exercise(
        pla_update,
        _update_cases,
        {
            translatable(
                "The bias is a weight too, on the constant feature 1: "
                "a mistake changes it by y."
            ): lambda w, b, x, y: (pla_update(w, b, x, y)[0], b),
            translatable("Return the weights first, then the bias."): (
                lambda w, b, x, y: pla_update(w, b, x, y)[::-1]
            ),
            translatable("The score is w @ x + b: the bias is missing."): (
                lambda w, b, x, y: (
                    (w, b) if sign(w @ x) == y else (w + y * x, b + y)
                )
            ),
            translatable(
                "PLA leaves the weights alone when the prediction is right."
            ): lambda w, b, x, y: (w + y * x, b + y),
            translatable(
                "A score of exactly 0 predicts -1: it is a mistake when "
                "y = +1, and only then."
            ): lambda w, b, x, y: (
                (w, b) if y * (w @ x + b) > 0 else (w + y * x, b + y)
            ),
            translatable(
                "A score of exactly 0 predicts -1, so with y = +1 it needs "
                "an update. Otherwise PLA would never leave w = 0."
            ): lambda w, b, x, y: (
                (w, b) if y * (w @ x + b) >= 0 else (w + y * x, b + y)
            ),
        },
    ),
    Exercise(
        mean_gradient,
        _gradient_cases,
        {
            translatable(
                "That is the sum over the examples; divide it by N."
            ): lambda w, X, y: mean_gradient(w, X, y) * len(y),
            translatable(
                "Divide by the number of examples, len(y), not by the "
                "number of weights."
            ): lambda w, X, y: mean_gradient(w, X, y) * len(y) / len(w),
            translatable(
                "That is the direction of descent; the gradient points the "
                "opposite way."
            ): lambda w, X, y: -mean_gradient(w, X, y),
            translatable(
                "An example's weight is θ(-ys), not θ(ys): wrong examples "
                "must count the most."
            ): lambda w, X, y: mean_gradient(-w, X, y),
            translatable(
                "θ(s) - y is the residual for labels 0 and 1; here the "
                "labels are -1 and +1."
            ): lambda w, X, y: (sigmoid(X @ w) - y) @ X / len(y),
        },
    ),
]
