"""Chapter 10's lab: LDA and QDA, and logistic regression on new features."""

from functools import partial

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.lessons.generative_and_discriminative import (
    quadratic_features,
)
from linmod.exercises.views import (
    Curves,
    NotPlanarError,
    Regions,
    Scatter,
    View,
)
from linmod.language import tr, translatable
from linmod.linear import augment, sign
from linmod.logistic import newton
from linmod.losses import sigmoid, softmax

Gaussians = tuple[Floats, Floats, Floats]


def fit_gaussians(X: Floats, y: Ints, shared: bool) -> Gaussians:
    counts = np.bincount(y)
    K = len(counts)
    means = np.array([X[y == k].mean(axis=0) for k in range(K)])
    offsets = [X[y == k] - means[k] for k in range(K)]
    scatters = [D.T @ D for D in offsets]
    if shared:
        covariances = [sum(scatters) / (len(y) - K)] * K
    else:
        covariances = [scatters[k] / (counts[k] - 1) for k in range(K)]
    return counts / len(y), means, np.array(covariances)


def gaussian_posteriors(
    X: Floats, y: Ints, shared: bool, X_new: Floats
) -> Floats:
    priors, means, covariances = fit_gaussians(X, y, shared)
    S = np.empty((len(X_new), len(priors)))
    for k, Sigma in enumerate(covariances):
        D = X_new - means[k]
        squares = np.sum(D * np.linalg.solve(Sigma, D.T).T, axis=1)
        _, log_det = np.linalg.slogdet(Sigma)
        S[:, k] = np.log(priors[k]) - squares / 2 - log_det / 2
    powers = np.exp(S - S.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def bump_features(X: Floats, centres: Floats, width: float) -> Floats:
    squares = np.column_stack([np.sum((X - c) ** 2, axis=1) for c in centres])
    return np.exp(-squares / (2 * width**2))


def logistic_on_features(
    phi: Function, X: Floats, y: Ints, alpha: float, X_new: Floats
) -> Floats:
    A = np.c_[np.ones(len(X)), phi(X)]
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    w = np.zeros(A.shape[1])
    for _ in range(20):
        p = sigmoid(A @ w)
        g = A.T @ (p - (y == 1)) + penalty @ w
        H = (A.T * p * (1 - p)) @ A + penalty
        w = w - np.linalg.solve(H, g)
    return sigmoid(w[0] + phi(X_new) @ w[1:])


def _three_shapes(seed: int) -> tuple[Floats, Ints]:
    means = np.array([[-2.5, -0.5], [0, 0], [2, 1]])
    shapes = [[[1, -0.7], [-0.7, 1.5]], 0.15 * np.eye(2), [[1.5, 1], [1, 2]]]
    return datasets.gaussians(
        means, [25, 15, 40], covariance=np.array(shapes), seed=seed
    )


def _fit_cases(seed: int = 0) -> list[Case]:
    in_space = datasets.gaussians(np.eye(4, 3), [6, 9, 7, 12], seed=seed)
    return [
        (np.c_[[0.0, 2, 2, 4, 4, 8]], np.array([0, 0, 0, 0, 1, 1]), True),
        (np.c_[[-1.0, 0, 1, -2, 0, 2]], np.array([0, 0, 0, 1, 1, 1]), False),
        (*in_space, True),
        (*in_space, False),
        (*_three_shapes(seed), True),
        (*_three_shapes(seed), False),
    ]


def _posterior_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    first, second, *others = _fit_cases(seed)
    return [
        (*first, np.c_[[4.0]]),
        (*second, np.c_[[0.0, 2, -2]]),
        (*first, np.c_[[200.0]]),
        *((*fit, rng.normal(size=(5, fit[0].shape[1]))) for fit in others),
    ]


def _bump_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    in_a_row = np.array([[-2.0, 0], [0, 0], [2, 0]])
    return [
        (np.array([[0.0, 0], [1, 0], [0, 2]]), in_a_row[1:], 1.0),
        (rng.normal(size=(5, 4)), rng.normal(size=(2, 4)), 2.0),
        (rng.normal(size=(6, 2)), in_a_row, 0.7),
    ]


def bumps_on_a_grid(X: Floats) -> Floats:
    """Map the plane to 25 features; a failed check shows this name."""
    return bump_features(X, np.mgrid[-2:3, -2:3].reshape(2, -1).T, 0.7)


def _feature_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (150, 2))
    wave = X, sign(X[:, 1] - np.sin(2.5 * X[:, 0]))
    line = np.c_[[-2.0, -1, 1, 2]], np.array([1, -1, -1, 1])
    rings = datasets.circles(60, seed=seed)
    in_space = datasets.two_gaussians(40, d=3, seed=seed)
    return [
        (np.square, *line, 1.0, np.c_[[0.0, 3]]),
        (quadratic_features, *in_space, 2.0, rng.normal(size=(4, 3))),
        (np.square, *rings, 0.5, rng.normal(size=(4, 2))),
        (bumps_on_a_grid, *wave, 0.1, rng.normal(size=(4, 2))),
    ]


class _Contours(Scatter):
    """The points, under each Gaussian's contour at two standard deviations."""

    def __init__(self, X: Floats, y: Ints, fitted: Gaussians) -> None:
        super().__init__(X, y, "x₁", "x₂")
        priors, means, covariances = fitted
        self.priors = np.reshape(priors, len(self.key))
        turn = np.linspace(0, 2 * np.pi, 61)
        circle = 2 * np.c_[np.cos(turn), np.sin(turn)]
        self.lines = [
            means[k] + circle @ np.linalg.cholesky(covariances[k]).T
            for k in range(len(self.priors))
        ]

    def reading(self, t: int) -> str:
        priors = ", ".join(f"{prior:.3g}" for prior in self.priors)
        return tr("the priors are {priors}.", priors=priors)


def _view_fit(fit: Function, X: Floats, y: Ints, shared: bool) -> View:
    return _Contours(X, y, fit(X, y, shared))


def _row_for_row(function: Function, Z: Floats) -> Floats:
    # Checked first, since a wrong answer for a whole grid can be huge.
    if len(answer := function(Z)) != len(Z):
        raise ValueError("Each input needs one row.")
    return np.asarray(answer)


def _view_posteriors(
    posteriors: Function, X: Floats, y: Ints, shared: bool, _: Floats
) -> list[View]:
    fitted = partial(_row_for_row, partial(posteriors, X, y, shared))
    regions = Regions(X, y, lambda Z: np.argmax(fitted(Z), axis=1))
    line = np.linspace([-5, 0], [5, 0], 201)
    P = fitted(line).T.round(4)
    labels = tr("x₁, along the line x₂ = 0"), tr("probability")
    curves = Curves(
        dict(zip(regions.key, P, strict=True)), *labels, x=line[:, 0]
    )
    curves.key = regions.key
    return [regions, curves]


def _view_bumps(
    bumps: Function, X: Floats, centres: Floats, width: float
) -> View:
    if X.shape[1] != 2:
        raise NotPlanarError
    line = np.linspace([-4, 0], [4, 0], 161)
    features = np.transpose(bumps(line, centres, width)).round(4)
    names = ["φ₁", "φ₂", "φ₃"][: len(centres)]
    curves = dict(zip(names, features, strict=True))
    return Curves(curves, tr("x₁, along the line x₂ = 0"), "φ", x=line[:, 0])


def _view_features(
    fit: Function, phi: Function, X: Floats, y: Ints, alpha: float, _: Floats
) -> View:
    fitted = partial(_row_for_row, partial(fit, phi, X, y, alpha))
    return Regions(X, y, lambda Z: sign(fitted(Z) - 0.5))


def _dividing_by_counts(*when_shared: bool) -> Function:
    def fit(X: Floats, y: Ints, shared: bool) -> Gaussians:
        priors, means, covariances = fit_gaussians(X, y, shared)
        if shared in when_shared:
            lost = len(priors) / len(y) if shared else 1 / np.bincount(y)
            covariances *= np.reshape(1 - lost, (-1, 1, 1))
        return priors, means, covariances

    return fit


def _pooling_by(pool: Function) -> Function:
    def fit(X: Floats, y: Ints, shared: bool) -> Gaussians:
        priors, means, covariances = fit_gaussians(X, y, False)
        if shared:
            covariances[:] = pool(X, covariances)
        return priors, means, covariances

    return fit


def _posteriors_with(
    prior: float = 1,
    det: float = 0.5,
    half: float = 0.5,
    last: Function = softmax,
) -> Function:
    """Return a step 2 with other factors on its three terms, or last line."""

    def posteriors(X: Floats, y: Ints, shared: bool, X_new: Floats) -> Floats:
        priors, means, covariances = fit_gaussians(X, y, shared)
        D = X_new[:, None] - means
        squares = np.einsum(
            "nki,kij,nkj->nk", D, np.linalg.inv(covariances), D
        )
        log_dets = np.linalg.slogdet(covariances)[1]
        S = prior * np.log(priors) - det * log_dets - half * squares
        return np.asarray(last(S))

    return posteriors


def _logistic_with_penalised_bias(
    phi: Function, X: Floats, y: Ints, alpha: float, X_new: Floats
) -> Floats:
    model = newton(augment(phi(X)), y, alpha=alpha, fit_intercept=False)
    return sigmoid(model.decision_function(augment(phi(X_new))))


def _logistic_without_bias(
    phi: Function, X: Floats, y: Ints, alpha: float, X_new: Floats
) -> Floats:
    model = newton(phi(X), y, alpha=alpha, fit_intercept=False)
    return sigmoid(model.decision_function(phi(X_new)))


EXERCISES = [
    Exercise(
        fit_gaussians,
        _fit_cases,
        {
            translatable(
                "Divide the pooled scatter by N - K, and a class's own "
                "scatter by its count less 1."
            ): _dividing_by_counts(True, False),
            translatable(
                "The pooled covariance divides by N - K, not by N."
            ): _dividing_by_counts(True),
            translatable(
                "A class's own covariance divides by its count less 1."
            ): _dividing_by_counts(False),
            translatable(
                "That is the covariance of all the data. Measure each row "
                "from the mean of its own class."
            ): _pooling_by(lambda X, _: np.cov(X.T)),
            translatable(
                "A larger class must count for more. Add the scatter "
                "matrices, and then divide by N - K."
            ): _pooling_by(lambda _, covariances: covariances.mean(axis=0)),
            translatable(
                "When shared is true, every class gets the pooled covariance."
            ): lambda X, y, shared: fit_gaussians(X, y, False),
        },
        view=_view_fit,
    ),
    Exercise(
        gaussian_posteriors,
        _posterior_cases,
        {
            translatable("Add the logarithm of each class's prior."): (
                _posteriors_with(prior=0)
            ),
            translatable(
                "The term with the determinant is missing. It cancels only "
                "when the classes share a covariance."
            ): _posteriors_with(det=0),
            translatable("The quadratic term needs its factor of 1/2."): (
                _posteriors_with(half=1)
            ),
            translatable(
                "Far from the data every density rounds to 0, and 0/0 is "
                "nan. Work with logarithms, and subtract each row's largest "
                "before np.exp."
            ): _posteriors_with(
                last=lambda S: np.exp(S) / np.exp(S).sum(axis=1)[:, None]
            ),
        },
        view=_view_posteriors,
    ),
    Exercise(
        bump_features,
        _bump_cases,
        {
            translatable(
                "The denominator is 2 * width**2: the 2 is missing."
            ): (
                lambda X, centres, width: bump_features(X, centres, width) ** 2
            ),
            translatable("Square the width in the denominator."): (
                lambda X, centres, width: bump_features(X, centres, width**0.5)
            ),
            translatable("Square the distance to each centre."): (
                lambda X, centres, width: np.exp(
                    -np.linalg.norm(X[:, None] - centres, axis=2)
                    / (2 * width**2)
                )
            ),
            translatable(
                "Give a row to each input and a column to each centre."
            ): lambda X, centres, width: bump_features(centres, X, width),
        },
        view=_view_bumps,
    ),
    Exercise(
        logistic_on_features,
        _feature_cases,
        {
            translatable(
                "That model is linear in x. Apply phi to the training "
                "inputs and to the new ones."
            ): lambda phi, X, y, alpha, X_new: logistic_on_features(
                np.asarray, X, y, alpha, X_new
            ),
            translatable(
                "The penalty must spare the bias: its first diagonal entry "
                "is 0."
            ): _logistic_with_penalised_bias,
            translatable(
                "The model has no bias. Put a column of ones before phi(X)."
            ): _logistic_without_bias,
            translatable(
                "The penalty is N times too strong. Here the errors are "
                "summed, so do not divide them by N."
            ): lambda phi, X, y, alpha, X_new: logistic_on_features(
                phi, X, y, alpha * len(y), X_new
            ),
        },
        view=_view_features,
    ),
]
