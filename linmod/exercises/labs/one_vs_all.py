"""Chapter 5's lab: one-vs-all, the soft rule and softmax regression."""

import numpy as np

from linmod import datasets, palette
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.lessons.linear_models import mean_gradient
from linmod.exercises.lessons.one_vs_all import row_shares
from linmod.exercises.paths import path_slips
from linmod.exercises.views import (
    Boundaries,
    Curves,
    NotPlanarError,
    Regions,
    View,
)
from linmod.language import tr, translatable
from linmod.linear import augment
from linmod.logistic import errors
from linmod.losses import sigmoid, softmax
from linmod.multiclass import claims


def train_one_vs_all(X: Floats, y: Ints, K: int, eta: float, T: int) -> Floats:
    path = np.zeros((T + 1, X.shape[1], K))
    for k in range(K):
        labels = np.where(y == k, 1, -1)
        w = np.zeros(X.shape[1])
        for t in range(1, T + 1):
            w = w - eta * mean_gradient(w, X, labels)
            path[t, :, k] = w
    return path


def soft_verdicts(W: Floats, X: Floats) -> Ints:
    return np.argmax(X @ W, axis=1)


def class_probabilities(W: Floats, X: Floats) -> Floats:
    S = X @ W
    powers = np.exp(S - S.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def train_softmax(
    X: Floats, y: Ints, K: int, alpha: float, eta: float, T: int
) -> Floats:
    targets = np.eye(K)[y]
    W = np.zeros((X.shape[1], K))
    path = [W]
    for _ in range(T):
        gradient = X.T @ (class_probabilities(W, X) - targets)
        gradient[1:] += alpha * W[1:]
        W = W - eta * gradient / len(y)
        path.append(W)
    return np.array(path)


def _by_hand() -> tuple[Floats, Ints, int]:
    return augment([[-1], [0], [1]]), np.arange(3), 3


def _in_space(seed: int) -> tuple[Floats, Ints, int]:
    X, y = datasets.gaussians(2 * np.eye(5, 3), [3, 6, 4, 5, 2], seed=seed)
    return augment(X), y, 5


def _in_a_row(seed: int) -> tuple[Floats, Ints, int]:
    X, y = datasets.masking(20, seed=seed)
    return augment(datasets.standardize(X)), y, 3


def _fitted(seed: int) -> tuple[Floats, Floats]:
    X, y, K = _in_a_row(seed)
    return train_softmax(X, y, K, 0.1, 2.0, 50)[-1], X


def _one_vs_all_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 6.0, 1),
        (*_in_space(seed), 0.5, 2),
        (*_in_a_row(seed), 2.0, 50),
    ]


def _verdict_cases(seed: int = 0) -> list[Case]:
    X, y = datasets.ring(5, 10, seed=seed)
    return [
        (
            np.array([[-1.0, -1, -1], [-2, 0, 2]]),
            augment(np.c_[[-1, 0, 0.25]]),
        ),
        (np.array([[1.0, 2, -1], [-4, -4, 0]]), augment([[0], [1]])),
        (np.array([[0.0, 0], [50, 60]]), augment([[1], [-1]])),
        (train_one_vs_all(*_in_space(seed), 1, 5)[-1], _in_space(seed)[0]),
        (train_one_vs_all(augment(X), y, 5, 1, 30)[-1], augment(X)),
    ]


def _probability_cases(seed: int = 0) -> list[Case]:
    W = np.random.default_rng(seed).normal(size=(4, 5))
    return [
        (np.log([[1, 2, 5], [1, 1, 1]]), augment([[0]])),
        (W, _in_space(seed)[0]),
        (np.array([[0.0, 0], [1000, 1001]]), augment([[1], [-1]])),
        _fitted(seed),
    ]


def _softmax_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 1.0, 3.0, 2),
        (*_in_space(seed), 2.0, 0.5, 2),
        (*_in_a_row(seed), 0.1, 2.0, 50),
    ]


def _view_one_vs_all(
    train: Function, X: Floats, y: Ints, *rest: float
) -> View:
    return Boundaries(X[:, 1:], y, train(X, y, *rest))


def _view_verdicts(predict: Function, W: Floats, X: Floats) -> View:
    y = soft_verdicts(W, X)
    return Regions(X[:, 1:], y, lambda grid: predict(W, augment(grid)))


def _view_probabilities(function: Function, W: Floats, X: Floats) -> View:
    if X.shape[1] != 3:
        raise NotPlanarError
    x = np.linspace(-2, 2, 81)
    P = np.asarray(function(W, augment(np.c_[x, x])))
    curves = {tr("class {k}", k=k): P[:, k] for k in range(W.shape[1])}
    view = Curves(curves, "x₁ = x₂", tr("probability"), x=x)
    view.key = dict(zip(curves, palette.CLASS_COLORS, strict=False))
    return view


def _view_softmax(
    train: Function, X: Floats, y: Ints, *rest: float
) -> list[View]:
    path = train(X, y, *rest)
    boundaries = Boundaries(X[:, 1:], y, path)
    curves = {
        tr("multinomial logistic"): [errors(X @ W, y).mean() for W in path]
    }
    return [boundaries, Curves(curves, tr("steps"), tr("cross-entropy"))]


def _one_vs_all_labelled(labels: Function) -> Function:
    def train(X: Floats, y: Ints, K: int, eta: float, T: int) -> list[Floats]:
        Y = labels(np.eye(K)[y])
        path = [W := np.zeros((X.shape[1], K))]
        for _ in range(T):
            slopes = -Y * sigmoid(-Y * (X @ W))
            path.append(W := W - eta * X.T @ slopes / len(y))
        return path

    return train


def _softmax_with(
    probabilities: Function = softmax,
    bias: float = 0,
    penalty: Function = lambda alpha, N: alpha / N,
) -> Function:
    def train(
        X: Floats, y: Ints, K: int, alpha: float, eta: float, T: int
    ) -> list[Floats]:
        penalised = np.r_[bias, np.ones(X.shape[1] - 1)][:, None]
        path = [W := np.zeros((X.shape[1], K))]
        for _ in range(T):
            fit = X.T @ (probabilities(X @ W) - np.eye(K)[y]) / len(y)
            shrink = penalty(alpha, len(y)) * penalised * W
            path.append(W := W - eta * (fit + shrink))
        return path

    return train


EXERCISES = [
    Exercise(
        train_one_vs_all,
        _one_vs_all_cases,
        {
            **path_slips(train_one_vs_all),
            translatable(
                "The rest must have the label -1. With the label 0, its "
                "examples add nothing to the gradient."
            ): _one_vs_all_labelled(lambda targets: targets),
            translatable(
                "Every sign is reversed. Label class k as +1 and the rest "
                "as -1, and subtract the gradient."
            ): _one_vs_all_labelled(lambda targets: 1 - 2 * targets),
            translatable(
                "The steps come first and the classes last: path[t, :, k] "
                "holds the weights of class k after t steps."
            ): lambda *case: train_one_vs_all(*case).transpose(2, 0, 1),
        },
        view=_view_one_vs_all,
    ),
    Exercise(
        soft_verdicts,
        _verdict_cases,
        {
            translatable(
                "That is the hard rule. The soft rule takes the largest "
                "score, however many are positive."
            ): lambda W, X: claims(X @ W),
            translatable(
                "Compare the scores themselves, not their signs."
            ): lambda W, X: np.argmax(X @ W > 0, axis=1),
            translatable(
                "Return the class with the largest score, not that score: "
                "use argmax."
            ): lambda W, X: np.max(X @ W, axis=1),
            translatable(
                "That is the best example for each class. Choose a class "
                "for each example, with axis=1."
            ): lambda W, X: np.argmax(X @ W, axis=0),
            translatable(
                "θ rounds to exactly 1 on large scores, which makes false "
                "ties. Compare the scores without θ."
            ): lambda W, X: np.argmax(sigmoid(X @ W), axis=1),
        },
        view=_view_verdicts,
    ),
    Exercise(
        class_probabilities,
        _probability_cases,
        {
            translatable(
                "Those are the separate probabilities of one-vs-all. Softmax "
                "divides exp of each score by the sum over the row."
            ): lambda W, X: sigmoid(X @ W),
            translatable(
                "The probabilities must sum to 1 over the classes (axis=1), "
                "not over the examples."
            ): lambda W, X: softmax((X @ W).T).T,
            translatable(
                "The formula is right, but exp overflows on large scores. "
                "First subtract each row's largest score."
            ): lambda W, X: row_shares(np.exp(X @ W)),
            translatable(
                "Subtract each row's own largest score. With one maximum for "
                "the whole array, a row of low scores becomes 0/0."
            ): lambda W, X: row_shares(np.exp(X @ W - np.max(X @ W))),
        },
        view=_view_probabilities,
    ),
    Exercise(
        train_softmax,
        _softmax_cases,
        {
            **path_slips(train_softmax),
            translatable(
                "The penalty is missing: add alpha / N times the weights to "
                "the gradient."
            ): _softmax_with(penalty=lambda alpha, N: 0),
            translatable(
                "Row 0 of W holds the biases, which the penalty spares."
            ): _softmax_with(bias=1),
            translatable(
                "Your penalty is N times too strong: divide alpha by N, "
                "as you do the rest of the gradient."
            ): _softmax_with(penalty=lambda alpha, N: alpha),
            translatable(
                "With θ(s) for the probabilities, that is the gradient of "
                "one-vs-all. Use the softmax of each row."
            ): _softmax_with(sigmoid),
        },
        view=_view_softmax,
    ),
]
