"""Chapter 4: an epoch of SGD, by single examples and by mini-batches."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment
from linmod.losses import sigmoid


def sgd_epoch(w: Floats, X: Floats, y: Floats, eta: float) -> Floats:
    for x, label in zip(X, y, strict=True):
        w = w + eta * sigmoid(-label * (w @ x)) * label * x
    return w


def _on_mistakes_only(w: Floats, X: Floats, y: Floats, eta: float) -> Floats:
    for n in range(len(y)):
        if y[n] * (w @ X[n]) <= 0:
            w = sgd_epoch(w, X[[n]], y[[n]], eta)
    return w


def _epoch_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0, 2.0], [1.0, -0.5]]), np.r_[1, -1]
    cases = [(np.zeros(2), X[:1], y[:1], 1.0), (np.zeros(2), X, y, 1.0)]
    for d in (1, 3, 5):
        X, y = datasets.two_gaussians(12, d=d, seed=seed + d)
        cases.append((np.linspace(-1, 2, d + 1), augment(X), y, d / 10))
    return cases


def minibatch_epoch(
    w: Floats, X: Floats, y: Floats, eta: float, B: int
) -> Floats:
    for first in range(0, len(y), B):
        rows, labels = X[first : first + B], y[first : first + B]
        pulls = sigmoid(-labels * (rows @ w)) * labels
        w = w + eta * pulls @ rows / len(labels)
    return w


def _short_batch_over_full_size(
    w: Floats, X: Floats, y: Floats, eta: float, B: int
) -> Floats:
    padding = -len(y) % B
    X, y = np.pad(X, [(0, padding), (0, 0)]), np.pad(y, (0, padding))
    return minibatch_epoch(w, X, y, eta, B)


def _batch_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0, 2.0], [1.0, -2.0], [1.0, 0.0]]), np.r_[1, -1, 1]
    cases = [(np.zeros(2), X[:n], y[:n], 1.0, 2) for n in (2, 3)]
    for d, B in ((1, 1), (3, 4), (2, 5), (5, 20)):
        X, y = datasets.two_gaussians(12, d=d, seed=seed + d)
        cases.append((np.linspace(-1, 2, d + 1), augment(X), y, d / 10, B))
    return cases


EXERCISES = [
    Exercise(
        sgd_epoch,
        _epoch_cases,
        {
            translatable(
                "These steps go uphill: add the pull of the example, which "
                "is minus its gradient."
            ): lambda w, X, y, eta: sgd_epoch(w, X, y, -eta),
            translatable(
                "Each example must be scored with the weights that the "
                "previous one left."
            ): lambda w, X, y, eta: w + eta * (sigmoid(-y * (X @ w)) * y) @ X,
            translatable(
                "Unlike PLA, SGD updates on every example, right or wrong."
            ): _on_mistakes_only,
            translatable(
                "A step of SGD uses one example, so there is no N to "
                "divide by."
            ): lambda w, X, y, eta: sgd_epoch(w, X, y, eta / len(y)),
            translatable("The learning rate eta is missing from the step."): (
                lambda w, X, y, eta: sgd_epoch(w, X, y, 1.0)
            ),
        },
    ),
    Exercise(
        minibatch_epoch,
        _batch_cases,
        {
            translatable(
                "Follow the mean gradient of a batch, not the sum."
            ): lambda w, X, y, eta, B: _short_batch_over_full_size(
                w, X, y, eta * B, B
            ),
            translatable(
                "The last batch may be short: divide by its own size, not "
                "by B."
            ): _short_batch_over_full_size,
            translatable(
                "The rows that are left over form a last, shorter batch. "
                "Do not drop them."
            ): lambda w, X, y, eta, B: minibatch_epoch(
                w, X, y[: len(y) // B * B], eta, B
            ),
            translatable(
                "Score all the examples of a batch with the same weights, "
                "then take one step."
            ): lambda w, X, y, eta, B: sgd_epoch(w, X, y, eta),
        },
    ),
]
