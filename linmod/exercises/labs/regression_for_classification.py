"""Chapter 3's lab: ridge regression, a warm start, and a penalised descent."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.lessons.linear_models import mean_gradient
from linmod.exercises.paths import path_slips
from linmod.exercises.views import Boundaries, Curves, View
from linmod.language import tr, translatable
from linmod.linear import Seed, augment, sign


def regress_with_penalty(X: Floats, y: Floats, alpha: float) -> Floats:
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    return np.linalg.solve(X.T @ X + alpha * D, X.T @ y)  # type: ignore[return-value]


def train_warm_pla(X: Floats, y: Floats, factor: float, epochs: int) -> Floats:
    w = factor * regress_with_penalty(X, y, 0)
    path = [w]
    for _ in range(epochs):
        updates_before = len(path)
        for x, label in zip(X, y, strict=True):
            if (w @ x > 0) != (label > 0):
                w = w + label * x
                path.append(w)
        if len(path) == updates_before:
            break
    return np.array(path)


def descend_with_penalty(
    X: Floats, y: Floats, alpha: float, eta: float, T: int
) -> Floats:
    w = np.zeros(X.shape[1])
    path = [w]
    for _ in range(T):
        gradient = mean_gradient(w, X, y)
        gradient[1:] += alpha * w[1:] / len(y)
        w = w - eta * gradient
        path.append(w)
    return np.array(path)


def _by_hand() -> tuple[Floats, Ints]:
    return augment([[0], [1], [2], [3]]), np.array([-1, -1, 1, 1])


def _separable(N: int, seed: Seed, d: int = 2) -> tuple[Floats, Ints]:
    X, y = datasets.separable(N, d=d, seed=seed)
    return augment(X), y


def _lopsided(seed: int, d: int = 2) -> tuple[Floats, Ints]:
    """Draw separable data on which a few far points mislead least squares."""
    rng = np.random.default_rng(seed)
    while True:
        X, y = _separable(50, rng, d)
        X[np.flatnonzero(y > 0)[:4], -1] += 2.5
        w = regress_with_penalty(X, y.astype(float), 0)
        if np.any(sign(X @ w) != y):
            return X, y


def _ridge_cases(seed: int = 0) -> list[Case]:
    X, y = datasets.two_gaussians(60, distance=3, seed=seed)
    return [
        (*_by_hand(), 0.0),
        (*_by_hand(), 3.0),
        (*_separable(4, seed, d=6), 0.5),
        (augment(X + 3), y, 10.0),
    ]


def _warm_cases(seed: int = 0) -> list[Case]:
    one_far = augment([[0], [1], [2], [9]]), np.array([-1, 1, 1, 1])
    return [
        (*one_far, 1.0, 5),
        (*_lopsided(seed, d=4), 3.0, 2),
        (*_lopsided(seed), 10.0, 50),
    ]


def _descent_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 2.0, 1.0, 3),
        (*_separable(20, seed, d=4), 0.5, 0.5, 10),
        (*_separable(30, seed), 1.0, 2.0, 50),
    ]


def _view_ridge(fit: Function, X: Floats, y: Ints, alpha: float) -> View:
    return Boundaries(X[:, 1:], y, [fit(X, y, alpha)])


def _view_warm(
    train: Function, X: Floats, y: Ints, factor: float, epochs: int
) -> list[View]:
    boundaries = Boundaries(X[:, 1:], y, train(X, y, factor, epochs))
    paths = {
        tr("start × {factor:g}", factor=c): np.asarray(train(X, y, c, epochs))
        for c in (factor, 1.0)
    }
    t = np.arange(max(map(len, paths.values())))
    curves = {
        name: np.sum(sign(path @ X.T) != y, axis=1).take(t, mode="clip")
        for name, path in paths.items()
    }
    return [boundaries, Curves(curves, tr("updates"), tr("mistakes"))]


def _view_descent(
    train: Function, X: Floats, y: Ints, alpha: float, *rest: float
) -> list[View]:
    boundaries = Boundaries(X[:, 1:], y, train(X, y, alpha, *rest))
    paths = {a: np.asarray(train(X, y, a, *rest)) for a in (alpha, 0.0)}
    curves = {
        f"α = {a:g}": np.linalg.norm(path[:, 1:], axis=1)
        for a, path in paths.items()
    }
    return [boundaries, Curves(curves, tr("steps"), tr("length of w"))]


def _descent_charging_the_bias(
    X: Floats, y: Floats, alpha: float, eta: float, T: int
) -> Floats:
    return descend_with_penalty(np.c_[0 * y, X], y, alpha, eta, T)[:, 1:]


def _descent_with_alpha_times(factor: Function) -> Function:
    return lambda X, y, alpha, *rest: descend_with_penalty(
        X, y, alpha * factor(len(y)), *rest
    )


_SPARE_THE_BIAS = translatable(
    "You penalised the bias too. It is entry 0, and the penalty leaves it out."
)

EXERCISES = [
    Exercise(
        regress_with_penalty,
        _ridge_cases,
        {
            _SPARE_THE_BIAS: lambda X, y, alpha: np.linalg.solve(
                X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y
            ),
            translatable(
                "This penalty is alpha times the squared length, with no "
                "half. So the matrix gains alpha * D."
            ): lambda X, y, alpha: regress_with_penalty(X, y, alpha / 2),
            translatable(
                "The squared errors are summed, so N appears nowhere in "
                "the equations."
            ): lambda X, y, alpha: regress_with_penalty(X, y, alpha * len(y)),
            translatable(
                "Add alpha to the diagonal alone. M + alpha adds it to "
                "every entry of M."
            ): lambda X, y, alpha: np.linalg.solve(X.T @ X + alpha, X.T @ y),
        },
        view=_view_ridge,
    ),
    Exercise(
        train_warm_pla,
        _warm_cases,
        {
            **{
                advice: slip
                for advice, slip in path_slips(train_warm_pla).items()
                if "all zero" not in advice
            },
            translatable(
                "Row 0 of the path is the start: the regression weights "
                "times the factor."
            ): lambda *case: train_warm_pla(*case)[1:],
            translatable(
                "That is PLA from zero. Start from the regression weights."
            ): lambda X, y, factor, epochs: train_warm_pla(X, y, 0, epochs),
            translatable("Multiply the regression weights by the factor."): (
                lambda X, y, factor, epochs: train_warm_pla(X, y, 1, epochs)
            ),
            translatable(
                "The factor multiplies the start alone. The updates keep "
                "their usual size."
            ): lambda X, y, factor, epochs: (
                factor * train_warm_pla(X, y, 1, epochs)
            ),
        },
        view=_view_warm,
    ),
    Exercise(
        descend_with_penalty,
        _descent_cases,
        {
            **path_slips(descend_with_penalty),
            _SPARE_THE_BIAS: _descent_charging_the_bias,
            translatable(
                "We descend on L / N, so divide the penalty's gradient by N "
                "too."
            ): _descent_with_alpha_times(lambda N: N),
            translatable(
                "The derivative of the square cancels the half: the "
                "penalty's gradient is alpha * w."
            ): _descent_with_alpha_times(lambda N: 0.5),
            translatable(
                "Your penalty lengthens the weights. Add its gradient to "
                "the error's, and then subtract the sum."
            ): _descent_with_alpha_times(lambda N: -1),
        },
        view=_view_descent,
    ),
]
