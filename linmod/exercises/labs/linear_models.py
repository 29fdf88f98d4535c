"""Chapter 1's lab: PLA, the pocket, gradient descent and Newton's method."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.lessons.linear_models import mean_gradient
from linmod.exercises.paths import path_slips
from linmod.exercises.views import Boundaries, Curves, View
from linmod.language import tr, translatable
from linmod.linear import augment, sign
from linmod.losses import sigmoid


def train_pla(X: Floats, y: Floats, epochs: int) -> Floats:
    w = np.zeros(X.shape[1])
    path = [w]
    for _ in range(epochs):
        updates_before = len(path)
        for n in range(len(y)):
            prediction = 1 if w @ X[n] > 0 else -1
            if prediction != y[n]:
                w = w + y[n] * X[n]
                path.append(w)
        if len(path) == updates_before:
            break
    return np.array(path)


def find_mistakes(w: Floats, X: Floats, y: Floats) -> Ints:
    predictions = np.where(X @ w > 0, 1, -1)
    return np.flatnonzero(predictions != y)


def train_pocket(X: Floats, y: Floats, T: int, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    w = best = np.zeros(X.shape[1])
    path = [best]
    for _ in range(T):
        mistakes = find_mistakes(w, X, y)
        if len(mistakes) == 0:
            break
        n = rng.choice(mistakes)
        w = w + y[n] * X[n]
        if len(find_mistakes(w, X, y)) < len(find_mistakes(best, X, y)):
            best = w
        path.append(best)
    return np.array(path)


def train_by_descent(X: Floats, y: Floats, eta: float, T: int) -> Floats:
    w = np.zeros(X.shape[1])
    path = [w]
    for _ in range(T):
        w = w - eta * mean_gradient(w, X, y)
        path.append(w)
    return np.array(path)


def train_by_newton(X: Floats, y: Floats, T: int) -> Floats:
    w = np.zeros(X.shape[1])
    path = [w]
    for _ in range(T):
        s = X @ w
        H = (X.T * sigmoid(s) * sigmoid(-s)) @ X / len(y)
        w = w - np.linalg.solve(H, mean_gradient(w, X, y))
        path.append(w)
    return np.array(path)


def _by_hand() -> tuple[Floats, Ints]:
    X = augment([[-1, -1], [2, 1], [1, -1], [0, 2]])
    return X, np.array([-1, 1, -1, 1])


def _separable(seed: int, d: int = 2) -> tuple[Floats, Ints]:
    X, y = datasets.separable(30, d=d, seed=seed)
    return augment(X), y


def _overlapping(seed: int, d: int = 2) -> tuple[Floats, Ints]:
    X, y = datasets.two_gaussians(60, d=d, seed=seed)
    return augment(X), y


def _pla_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 5),
        (*_overlapping(seed), 2),
        (*_separable(seed, d=4), 50),
        (*_separable(seed), 50),
    ]


def _mistake_cases(seed: int = 0) -> list[Case]:
    w = np.random.default_rng(seed).normal(size=5)
    return [
        (np.array([0.0, 1.0, 0.0]), *_by_hand()),
        (np.array([1.0, 0.0, 1.0]), *_by_hand()),
        (w, *_overlapping(seed, d=4)),
        (np.array([0.2, 1.0, 0.5]), *_overlapping(seed)),
    ]


def _pocket_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 10, seed),
        (*_overlapping(seed), 12, seed + 1),
        (*_overlapping(seed, d=4), 40, seed),
        (*_overlapping(seed + 1), 40, seed),
    ]


def _descent_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 0.5, 3),
        (*_overlapping(seed, d=4), 0.1, 10),
        (*_overlapping(seed), 1.0, 30),
    ]


def _newton_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 2),
        (*_overlapping(seed, d=4), 3),
        (*_overlapping(seed), 6),
    ]


def _view_pla(train: Function, X: Floats, y: Ints, epochs: int) -> View:
    return Boundaries(X[:, 1:], y, train(X, y, epochs))


def _view_mistakes(find: Function, w: Floats, X: Floats, y: Ints) -> View:
    return Boundaries(X[:, 1:], y, [w], ringed=find(w, X, y))


def _view_pocket(
    train: Function, X: Floats, y: Ints, *rest: int
) -> list[View]:
    path = np.asarray(train(X, y, *rest))
    errors = np.mean(sign(path @ X.T) != y, axis=1)
    return [
        Boundaries(X[:, 1:], y, path),
        Curves({tr("pocket"): errors}, tr("updates"), tr("in-sample error")),
    ]


def _view_logistic(
    train: Function, X: Floats, y: Ints, *rest: float
) -> list[View]:
    path = np.asarray(train(X, y, *rest))
    errors = np.logaddexp(0, -y * (path @ X.T)).mean(axis=1)
    curves = {tr("logistic regression"): errors}
    return [
        Boundaries(X[:, 1:], y, path),
        Curves(curves, tr("updates"), tr("cross-entropy")),
    ]


def _pla_updating_when(wrong: Function) -> Function:
    def train(X: Floats, y: Floats, epochs: int) -> list[Floats]:
        path = [np.zeros(X.shape[1])]
        for x, label in list(zip(X, y, strict=True)) * epochs:
            if wrong(path[-1] @ x, label):
                path.append(path[-1] + label * x)
        return path

    return train


def _pocket_keeping(better: Function, from_pocket: bool = False) -> Function:
    def train(X: Floats, y: Floats, T: int, seed: int) -> list[Floats]:
        rng, w = np.random.default_rng(seed), np.zeros(X.shape[1])
        path = [w]
        while len(path) <= T and len(find_mistakes(w, X, y)):
            n = rng.choice(find_mistakes(w, X, y))
            w = w + y[n] * X[n]
            new, old = (len(find_mistakes(v, X, y)) for v in (w, path[-1]))
            path.append(w if better(new, old) else path[-1])
            w = path[-1] if from_pocket else w
        return path

    return train


def _newton_with(hessian: Function) -> Function:
    def train(X: Floats, y: Floats, T: int) -> list[Floats]:
        path = [w := np.zeros(X.shape[1])]
        for _ in range(T):
            H = hessian(X, sigmoid(X @ w) * sigmoid(-X @ w))
            path.append(w := w - np.linalg.solve(H, mean_gradient(w, X, y)))
        return path

    return train


_ZERO = translatable(
    "A score of exactly 0 predicts -1: it is a mistake when "
    "y = +1, and only then."
)

EXERCISES = [
    Exercise(
        train_pla,
        _pla_cases,
        {
            **path_slips(train_pla),
            _ZERO: _pla_updating_when(lambda s, y: y * s <= 0),
            translatable(
                "A score of exactly 0 predicts -1, so with y = +1 it needs "
                "an update. Otherwise PLA would never leave w = 0."
            ): _pla_updating_when(lambda s, y: y * s < 0),
            translatable(
                "That is one epoch. Go through the examples again, until an "
                "epoch has no mistake or the budget is spent."
            ): lambda X, y, epochs: train_pla(X, y, 1),
        },
        view=_view_pla,
    ),
    Exercise(
        find_mistakes,
        _mistake_cases,
        {
            _ZERO: lambda w, X, y: np.flatnonzero(y * (X @ w) <= 0),
            translatable(
                "Return the numbers of the rows, not True or False for each "
                "row. np.flatnonzero turns the one into the other."
            ): lambda w, X, y: sign(X @ w) != y,
            translatable("Those are the rows that w classifies correctly."): (
                lambda w, X, y: find_mistakes(w, X, -y)
            ),
        },
        view=_view_mistakes,
    ),
    Exercise(
        train_pocket,
        _pocket_cases,
        {
            **path_slips(train_pocket),
            translatable(
                "Those are PLA's latest weights. Record the best so far."
            ): _pocket_keeping(lambda new, old: True),
            translatable(
                "On a tie the pocket keeps the weights that it has."
            ): _pocket_keeping(np.less_equal),
            translatable(
                "PLA goes on from its latest weights, even when they are "
                "worse. The pocket only watches."
            ): _pocket_keeping(np.less, from_pocket=True),
        },
        view=_view_pocket,
    ),
    Exercise(
        train_by_descent,
        _descent_cases,
        {
            **path_slips(train_by_descent),
            translatable(
                "Your error rises: the gradient points uphill, so subtract it."
            ): lambda X, y, eta, T: train_by_descent(X, y, -eta, T),
            translatable("Multiply the gradient by the learning rate eta."): (
                lambda X, y, eta, T: train_by_descent(X, y, 1, T)
            ),
        },
        view=_view_logistic,
    ),
    Exercise(
        train_by_newton,
        _newton_cases,
        {
            **path_slips(train_by_newton),
            translatable(
                "The gradient is a mean, so the Hessian must be one too: "
                "divide it by N."
            ): _newton_with(lambda X, c: (X.T * c) @ X),
            translatable(
                "The Hessian changes with w: compute it afresh at each step."
            ): _newton_with(lambda X, c: X.T @ X / (4 * len(X))),
        },
        view=_view_logistic,
    ),
]
