"""Chapter 4's lab: SGD with shuffling, decay and mini-batches; a stream."""

from collections.abc import Iterable

import numpy as np

from linmod import datasets, logistic
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.lessons.linear_models import mean_gradient
from linmod.exercises.paths import path_slips
from linmod.exercises.views import Boundaries, Curves, NotPlanarError, View
from linmod.language import tr, translatable
from linmod.linear import augment, sign
from linmod.losses import cross_entropy, sigmoid


def train_by_sgd(
    X: Floats, y: Floats, eta: float, epochs: int, seed: int
) -> Floats:
    rng = np.random.default_rng(seed)
    w = np.zeros(X.shape[1])
    path = [w]
    for _ in range(epochs):
        for n in rng.permutation(len(y)):
            s = w @ X[n]
            w = w + eta * sigmoid(-y[n] * s) * y[n] * X[n]
            path.append(w)
    return np.array(path)


def train_with_decay(
    X: Floats, y: Floats, eta: float, gamma: float, epochs: int, seed: int
) -> Floats:
    rng = np.random.default_rng(seed)
    w, t = np.zeros(X.shape[1]), 0
    path = [w]
    for _ in range(epochs):
        for n in rng.permutation(len(y)):
            rate = eta / (1 + gamma * t)
            w = w + rate * sigmoid(-y[n] * (w @ X[n])) * y[n] * X[n]
            path.append(w)
            t += 1
    return np.array(path)


def train_in_batches(
    X: Floats,
    y: Floats,
    eta: float,
    gamma: float,
    B: int,
    epochs: int,
    seed: int,
) -> Floats:
    rng = np.random.default_rng(seed)
    w, t = np.zeros(X.shape[1]), 0
    path = [w]
    for _ in range(epochs):
        order = rng.permutation(len(y))
        for first in range(0, len(y), B):
            rows = order[first : first + B]
            rate = eta / (1 + gamma * t)
            w = w - rate * mean_gradient(w, X[rows], y[rows])
            path.append(w)
            t += 1
    return np.array(path)


def learn_online(X: Floats, y: Floats, eta: float) -> Ints:
    w = np.zeros(X.shape[1])
    predictions = []
    for n in range(len(y)):
        s = w @ X[n]
        predictions.append(1 if s > 0 else -1)
        w = w + eta * sigmoid(-y[n] * s) * y[n] * X[n]
    return np.array(predictions)


def _by_hand() -> tuple[Floats, Ints]:
    return augment([[1], [-1]]), np.array([1, -1])


def _sorted(n: int, seed: int, d: int = 2) -> tuple[Floats, Ints]:
    X, y = datasets.two_gaussians(n, d=d, seed=seed)
    return augment(X[np.argsort(y, kind="stable")]), np.sort(y)


def _sgd_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 2.0, 2, seed),
        (*_sorted(15, seed, d=4), 0.1, 3, seed + 1),
        (*_sorted(80, seed), 0.3, 3, seed),
    ]


def _decay_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 2.0, 1.0, 2, seed),
        (*_sorted(15, seed, d=4), 0.5, 0.2, 3, seed + 1),
        (*_sorted(80, seed), 1.0, 0.05, 8, seed),
    ]


def _batch_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 2.0, 1.0, 2, 2, seed),
        (*_sorted(15, seed, d=4), 0.5, 0.2, 4, 3, seed + 1),
        (*_sorted(7, seed, d=3), 0.5, 0.0, 10, 2, seed),
        (*_sorted(80, seed), 1.0, 0.002, 12, 8, seed),
    ]


def _online_cases(seed: int = 0) -> list[Case]:
    X, y = datasets.two_gaussians(40, d=4, seed=seed)
    stream, labels = datasets.two_gaussians(400, distance=3, seed=seed)
    stream[200:] *= -1
    return [
        (augment([[1], [-1], [-1], [2]]), np.array([1, -1, 1, 1]), 2.0),
        (augment(X), y, 0.5),
        (augment(stream), labels, 0.1),
    ]


def _errors(path: Floats, X: Floats, y: Ints) -> Floats:
    return cross_entropy(np.asarray(path) @ X.T, y).mean(axis=1)


def _excess(path: Floats, X: Floats, y: Ints) -> Floats:
    best = logistic.newton(X[:, 1:], y).augmented()
    return _errors(path, X, y) - _errors(best[None], X, y)


def _view_sgd(train: Function, X: Floats, y: Ints, *rest: float) -> list[View]:
    path = train(X, y, *rest)
    curves = {tr("SGD"): _errors(path, X, y)}
    return [
        Boundaries(X[:, 1:], y, path),
        Curves(curves, tr("steps"), tr("cross-entropy")),
    ]


def _view_decay(
    train: Function, X: Floats, y: Ints, eta: float, gamma: float, *rest: int
) -> list[View]:
    paths = {g: train(X, y, eta, g, *rest) for g in (0.0, gamma)}
    boundaries = Boundaries(X[:, 1:], y, paths[gamma])
    curves = {f"γ = {g:g}": _excess(path, X, y) for g, path in paths.items()}
    return [
        boundaries,
        Curves(curves, tr("steps"), tr("excess error"), log=True),
    ]


def _view_batches(
    train: Function,
    X: Floats,
    y: Ints,
    eta: float,
    gamma: float,
    B: int,
    epochs: int,
    seed: int,
) -> list[View]:
    paths = {
        size: train(X, y, eta, gamma, size, epochs, seed)
        for size in (1, B, len(y))
    }
    boundaries = Boundaries(X[:, 1:], y, paths[B])
    curves = {}
    for size, path in paths.items():
        epoch_ends = np.linspace(0, len(path) - 1, epochs + 1).round()
        curves[f"B = {size}"] = _excess(path, X, y)[epoch_ends.astype(int)]
    return [
        boundaries,
        Curves(curves, tr("epochs"), tr("excess error"), log=True),
    ]


def _view_online(learn: Function, X: Floats, y: Ints, eta: float) -> View:
    if X.shape[1] != 3:
        raise NotPlanarError
    mistakes = np.cumsum(np.reshape(learn(X, y, eta), y.shape) != y)
    curves = {tr("SGD"): np.r_[0, mistakes]}
    return Curves(curves, tr("examples seen"), tr("mistakes so far"))


def _walk(
    X: Floats, y: Floats, batches: Iterable[Ints], rate: Function
) -> list[Floats]:
    """Step through the batches, at ``rate(steps so far, rows so far, B)``."""
    path, seen = [w := np.zeros(X.shape[1])], 0
    for t, rows in enumerate(batches):
        gradient = mean_gradient(w, X[rows], y[rows])
        path.append(w := w - rate(t, seen, len(rows)) * gradient)
        seen += len(rows)
    return path


def _batches(N: int, B: int, epochs: int, seed: int) -> list[Ints]:
    rng = np.random.default_rng(seed)
    orders = [rng.permutation(N) for _ in range(epochs)]
    return [rows for o in orders for rows in np.split(o, range(B, N, B))]


def _sgd_in_order(order: Function) -> Function:
    return lambda X, y, eta, epochs, seed: _walk(
        X,
        y,
        np.reshape(
            order(np.random.default_rng(seed), len(y), epochs), (-1, 1)
        ),
        lambda *_: eta,
    )


def _decay_counting(count: Function) -> Function:
    return lambda X, y, eta, gamma, epochs, seed: _walk(
        X,
        y,
        _batches(len(y), 1, epochs, seed),
        lambda t, *_: eta / (1 + gamma * count(t, len(y))),
    )


def _batches_at(share: Function, keep_short: bool = True) -> Function:
    return lambda X, y, eta, gamma, B, epochs, seed: _walk(
        X,
        y,
        [
            rows
            for rows in _batches(len(y), B, epochs, seed)
            if keep_short or len(rows) == B
        ],
        lambda t, seen, size: eta * share(gamma, t, seen, size, B),
    )


def _online_path(X: Floats, y: Floats, eta: float) -> list[Floats]:
    return _walk(X, y, np.arange(len(y))[:, None], lambda *_: eta)


def _online_in_hindsight(X: Floats, y: Floats, eta: float) -> Ints:
    return sign(X @ _online_path(X, y, eta)[-1])


def _online_too_late(X: Floats, y: Floats, eta: float) -> Ints:
    return sign(np.sum(_online_path(X, y, eta)[1:] * X, axis=1))


def _online_scores(X: Floats, y: Floats, eta: float) -> Floats:
    return np.sum(_online_path(X, y, eta)[:-1] * X, axis=1)


EXERCISES = [
    Exercise(
        train_by_sgd,
        _sgd_cases,
        {
            **path_slips(train_by_sgd),
            translatable(
                "You visit the rows as they stand, and they are sorted by "
                "label. Shuffle them with rng.permutation(N)."
            ): _sgd_in_order(lambda rng, N, epochs: [range(N)] * epochs),
            translatable(
                "Every epoch has the same order. Make rng once, before the "
                "loops, and call rng.permutation(N) in each epoch."
            ): _sgd_in_order(
                lambda rng, N, epochs: [rng.permutation(N)] * epochs
            ),
            translatable(
                "Those are uniform draws, which may repeat a row. Here an "
                "epoch visits each row once: use rng.permutation(N)."
            ): _sgd_in_order(
                lambda rng, N, epochs: rng.integers(N, size=N * epochs)
            ),
            translatable(
                "Record the weights after every step, not after every epoch."
            ): lambda X, *rest: train_by_sgd(X, *rest)[:: len(X)],
            translatable(
                "These steps go uphill: add the pull of the example, which "
                "is minus its gradient."
            ): lambda X, y, eta, *rest: train_by_sgd(X, y, -eta, *rest),
        },
        view=_view_sgd,
    ),
    Exercise(
        train_with_decay,
        _decay_cases,
        {
            **path_slips(train_with_decay),
            translatable(
                "Your rate jumps back up in each epoch. The count t runs on "
                "from one epoch to the next."
            ): _decay_counting(lambda t, N: t % N),
            translatable("Here t counts the steps, not the epochs."): (
                _decay_counting(lambda t, N: t // N)
            ),
            translatable(
                "The first step has t = 0, so its rate is eta itself."
            ): _decay_counting(lambda t, N: t + 1),
            translatable(
                "Your rate never falls. Divide eta by 1 + gamma * t, and add "
                "1 to t after each step."
            ): _decay_counting(lambda t, N: 0),
            translatable(
                "You overwrite eta, so the divisions pile up. Compute each "
                "step's rate from the original eta."
            ): lambda X, y, eta, gamma, epochs, seed: _walk(
                X,
                y,
                _batches(len(y), 1, epochs, seed),
                lambda t, *_: eta / np.prod(1 + gamma * np.arange(t + 1)),
            ),
        },
        view=_view_decay,
    ),
    Exercise(
        train_in_batches,
        _batch_cases,
        {
            **path_slips(train_in_batches),
            translatable(
                "Follow the mean gradient of a batch, not the sum."
            ): _batches_at(lambda g, t, seen, size, B: size / (1 + g * t)),
            translatable(
                "The last batch may be short: divide by its own size, not "
                "by B."
            ): _batches_at(lambda g, t, seen, size, B: size / B / (1 + g * t)),
            translatable(
                "The rows that are left over form a last, shorter batch. "
                "Do not drop them."
            ): _batches_at(lambda g, t, *_: 1 / (1 + g * t), keep_short=False),
            translatable(
                "A batch is one step, so t grows by 1, however many "
                "examples the batch holds."
            ): _batches_at(lambda g, t, seen, *_: 1 / (1 + g * seen)),
        },
        view=_view_batches,
    ),
    Exercise(
        learn_online,
        _online_cases,
        {
            translatable(
                "You learn from an example before you predict it, so the "
                "model has seen the answer. Predict first."
            ): _online_too_late,
            translatable(
                "Those predictions all use the final weights. Predict each "
                "example with the weights at the time when it arrives."
            ): _online_in_hindsight,
            translatable(
                "The first score is exactly 0, which predicts -1. "
                "np.sign would give 0."
            ): lambda *case: np.sign(_online_scores(*case)),
            translatable("Return the predicted labels, not the scores."): (
                _online_scores
            ),
        },
        view=_view_online,
    ),
]
