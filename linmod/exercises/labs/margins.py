"""Chapter 13's lab: read a margin, and train a soft one in two ways."""

import numpy as np
from numpy.typing import ArrayLike

from linmod import datasets, palette
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.paths import path_slips
from linmod.exercises.views import Boundaries, Curves, View
from linmod.language import tr, translatable
from linmod.linear import Linear, augment
from linmod.plots import strips
from linmod.plots.svg import Panel
from linmod.svm import objective, support_vectors, svm


def read_strip(w: Floats, X: Floats, y: Floats) -> tuple[float, Ints]:
    half_width = 1 / np.linalg.norm(w[1:])
    return float(half_width), np.flatnonzero(y * (X @ w) <= 1 + 1e-6)


def hinge_subgradient(w: Floats, X: Floats, y: Floats, alpha: float) -> Floats:
    pulling = y * (X @ w) < 1
    g = -y[pulling] @ X[pulling]
    g[1:] += alpha * w[1:]
    return g / len(y)


def train_soft_margin(
    X: Floats, y: Floats, alpha: float, rates: Floats
) -> Floats:
    w = np.zeros(X.shape[1])
    path = [w]
    for eta in rates:
        for n in range(len(y)):
            g = hinge_subgradient(w, X[[n]], y[[n]], alpha / len(y))
            w = w - eta * g
        path.append(w)
    return np.array(path)


class Strips(Boundaries):
    """A path of models with their strips, and the support vectors ringed."""

    def marks(self, panel: Panel, t: int) -> str:
        if not np.isfinite(self.steps[t]).all():
            return ""
        rings = panel.highlight(self.X[self._rings(t)], palette.MUTED)
        return strips.marks(panel, self._unscaled(t)) + rings

    def ghost(self, panel: Panel, t: int) -> str:
        return "".join(
            panel.boundary(edge, width=1, dashed=True)
            for edge in strips.edges(self._unscaled(t))
        )

    def reading(self, t: int) -> str:
        if not np.isfinite(self.steps[t]).all():
            return super().reading(t)
        length = np.linalg.norm(self.steps[t, 1:])
        return tr(
            "half-width {width}; support vectors (ringed): {n}.",
            width=f"{1 / length:.3g}" if length else "∞",
            n=len(self._rings(t)),
        )

    def _unscaled(self, t: int) -> Linear:
        return Linear.from_augmented(self.steps[t])

    def _rings(self, t: int) -> Ints:
        if self.ringed is None:
            return support_vectors(self._unscaled(t), self.X, self.y)
        return super()._rings(t)


def _by_hand() -> tuple[Floats, Ints]:
    X = augment([[0, 0], [2, 0], [0, 2], [3, 2], [-1, -1]])
    return X, np.array([-1, 1, 1, 1, -1])


def _overlapping(seed: int, d: int = 2) -> tuple[Floats, Ints]:
    X, y = datasets.two_gaussians(40, d=d, distance=3, seed=seed)
    return augment(X + 0.5), y


def _fitted(X: Floats, y: Ints) -> tuple[Floats, Floats, Ints]:
    return svm(X[:, 1:], y, alpha=2.0).augmented(), X, y


def _strip_cases(seed: int = 0) -> list[Case]:
    return [
        (np.array([-1.0, 1.0, 1.0]), *_by_hand()),
        (np.array([-2.0, 0.5, 1.0]), *_by_hand()),
        (np.array([-1.0, 1.0000001, 1.0]), *_by_hand()),
        _fitted(*_overlapping(seed, d=4)),
        _fitted(*_overlapping(seed)),
    ]


def _subgradient_cases(seed: int = 0) -> list[Case]:
    w = np.random.default_rng(seed).normal(size=5)
    return [
        (np.array([-2.0, 0.5, 1.0]), *_by_hand(), 2.0),
        (np.array([-1.0, 1.0, 1.0]), *_by_hand(), 1.0),
        (w, *_overlapping(seed, d=4), 0.5),
        (np.array([0.5, 1.0, -1.0]), *_overlapping(seed), 2.0),
    ]


def _training_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 1.0, np.array([0.3, 0.2])),
        (*_overlapping(seed, d=4), 0.5, np.full(5, 0.07)),
        (*_overlapping(seed), 2.0, 0.3 / np.arange(1, 41)),
    ]


def _view_strip(read: Function, w: Floats, X: Floats, y: Ints) -> View:
    half_width, rows = read(w, X, y)
    drawn = w / (half_width * np.linalg.norm(w[1:]))
    return Strips(X[:, 1:], y, [drawn], ringed=rows)


def _training(
    path: ArrayLike, X: Floats, y: Ints, alpha: float, xlabel: str
) -> list[View]:
    walk, points = Strips(X[:, 1:], y, path), X[:, 1:]
    models: list[Linear] = [svm(points, y, alpha=alpha)]
    models += map(Linear.from_augmented, walk.steps)
    lowest, *values = (objective(m, points, y, alpha) for m in models)
    curves = {"L": values, tr("the minimum"): [lowest] * len(values)}
    return [walk, Curves(curves, xlabel, "L")]


def _view_subgradient(
    subgradient: Function, w: Floats, X: Floats, y: Ints, alpha: float
) -> list[View]:
    path = [w]
    for t in range(40):
        g = np.reshape(subgradient(w, X, y, alpha), w.shape)
        path.append(w := w - g / (1 + t / 20))
    return _training(path, X, y, alpha, tr("steps"))


def _view_training(
    train: Function, X: Floats, y: Ints, alpha: float, rates: Floats
) -> list[View]:
    return _training(train(X, y, alpha, rates), X, y, alpha, tr("epochs"))


def _subgradient_where(pulls: Function) -> Function:
    def subgradient(w: Floats, X: Floats, y: Floats, alpha: float) -> Floats:
        pull = (pulls(y * (X @ w)) * y) @ X
        return (alpha * np.r_[0, w[1:]] - pull) / len(y)

    return subgradient


def _training_with(step: Function) -> Function:
    """Train with a step that takes w, label times row, eta and a share."""

    def train(X: Floats, y: Floats, alpha: float, rates: Floats) -> Floats:
        path = [w := np.zeros(X.shape[1])]
        for eta in rates:
            shrink = np.r_[0, np.full(len(w) - 1, eta * alpha / len(y))]
            for x, label in zip(X, y, strict=True):
                w = step(w, label * x, eta, shrink)
            path.append(w)
        return np.array(path)

    return train


_BIAS = translatable("The penalty spares the bias, which is w[0].")

EXERCISES = [
    Exercise(
        read_strip,
        _strip_cases,
        {
            translatable(
                "Leave the bias out of the length: the weights are w[1:]."
            ): lambda w, X, y: (1 / np.linalg.norm(w), read_strip(w, X, y)[1]),
            translatable(
                "That is the width of the whole strip. The margin is half."
            ): lambda w, X, y: (
                2 * read_strip(w, X, y)[0],
                read_strip(w, X, y)[1],
            ),
            translatable(
                "Examples on the edge of the strip are support vectors too. "
                "Allow for rounding: test ys <= 1 + 1e-6."
            ): lambda w, X, y: (
                read_strip(w, X, y)[0],
                np.flatnonzero(y * (X @ w) < 1),
            ),
            translatable(
                "Your test misses examples that rounding has put just outside "
                "the strip: use ys <= 1 + 1e-6."
            ): lambda w, X, y: (
                read_strip(w, X, y)[0],
                np.flatnonzero(y * (X @ w) <= 1),
            ),
            translatable(
                "An example beyond the strip, on the wrong side, is a support "
                "vector too. Test ys, not the absolute score."
            ): lambda w, X, y: (
                read_strip(w, X, y)[0],
                np.flatnonzero(np.abs(X @ w) <= 1 + 1e-6),
            ),
            translatable(
                "Return the numbers of the rows, not True or False for each "
                "row. np.flatnonzero turns the one into the other."
            ): lambda w, X, y: (
                read_strip(w, X, y)[0],
                y * (X @ w) <= 1 + 1e-6,
            ),
        },
        view=_view_strip,
    ),
    Exercise(
        hinge_subgradient,
        _subgradient_cases,
        {
            _BIAS: lambda w, X, y, alpha: (
                hinge_subgradient(w, X, y, 0) + alpha * w / len(y)
            ),
            translatable(
                "Every example with ys < 1 pulls, even if it is classified "
                "correctly. Pulling on mistakes alone is the perceptron."
            ): _subgradient_where(lambda ys: ys <= 0),
            translatable(
                "At the corner, ys = 1, this lab takes the slope 0: "
                "test ys < 1."
            ): _subgradient_where(lambda ys: ys <= 1),
            translatable("Divide the penalty's gradient by N too."): (
                lambda w, X, y, alpha: hinge_subgradient(
                    w, X, y, alpha * len(y)
                )
            ),
            translatable("That is a subgradient of L. Divide it by N."): (
                lambda w, X, y, alpha: (
                    len(y) * hinge_subgradient(w, X, y, alpha)
                )
            ),
        },
        view=_view_subgradient,
    ),
    Exercise(
        train_soft_margin,
        _training_cases,
        {
            **path_slips(train_soft_margin),
            translatable(
                "Each example carries only its share of the penalty, "
                "alpha / N."
            ): lambda X, y, alpha, rates: train_soft_margin(
                X, y, alpha * len(y), rates
            ),
            _BIAS: _training_with(
                lambda w, yx, eta, shrink: (
                    (1 - shrink[1]) * w + eta * (w @ yx < 1) * yx
                )
            ),
            translatable(
                "Shrink the weights at every step, even when the example "
                "does not pull."
            ): _training_with(
                lambda w, yx, eta, shrink: (
                    w + (w @ yx < 1) * (eta * yx - shrink * w)
                )
            ),
            translatable(
                "Compute ys first, with the weights as they were before "
                "this step shrank them."
            ): _training_with(
                lambda w, yx, eta, shrink: (
                    (v := w - shrink * w) + eta * (v @ yx < 1) * yx
                )
            ),
        },
        view=_view_training,
    ),
]
