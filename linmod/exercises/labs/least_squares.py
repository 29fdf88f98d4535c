"""Chapter 8's lab: the pseudoinverse, masking, and a cure for masking."""

from typing import Any

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.compare import close
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import Boundaries, Curves, Regions, View
from linmod.language import tr, translatable
from linmod.least_squares import one_hot
from linmod.linear import augment
from linmod.plots.classes import class_styles


def solve_by_svd(A: Floats, T: Floats) -> Floats:
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    keep = sigma > 1e-10 * sigma.max()
    U, sigma, V = U[:, keep], sigma[keep], Vt[keep].T
    return V @ np.diag(1 / sigma) @ U.T @ T


def least_squares_scores(X: Floats, y: Ints, X_new: Floats) -> Floats:
    T = np.eye(y.max() + 1)[y]
    W = solve_by_svd(np.c_[np.ones(len(X)), X], T)
    return np.c_[np.ones(len(X_new)), X_new] @ W


def scores_with_powers(
    X: Floats, y: Ints, X_new: Floats, degree: int
) -> Floats:
    powers = range(1, degree + 1)
    Z = np.hstack([X**p for p in powers])
    Z_new = np.hstack([X_new**p for p in powers])
    return least_squares_scores(Z, y, Z_new)


def _by_hand() -> tuple[Floats, Ints]:
    return np.array([[-2.0], [-1], [1], [2]]), np.array([0, 1, 2, 2])


def _scattered(seed: int, K: int, d: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(seed)
    sizes = 8 + 2 * np.arange(K)
    return datasets.gaussians(rng.normal(1, 1.5, (K, d)), sizes, seed=rng)


def _in_a_row(seed: int) -> tuple[Floats, Ints]:
    centres = np.outer([-3, -1, 1, 3], [1, 1])
    return datasets.gaussians(centres, 25, covariance=0.12, seed=seed)


def _svd_cases(seed: int = 0) -> list[Case]:
    X, y = _scattered(seed, K=4, d=3)
    repeated = np.c_[X, X[:, 0] - 2 * X[:, 1]]
    corners = [[0, 3], [-2, 0], [3, -1]]
    samples = [
        _by_hand(),
        (np.array([[2.0], [2.0]]), np.array([0, 1])),
        (repeated, y),
        (X[:3], np.arange(3)),
        datasets.gaussians(corners, 20, covariance=0.4, seed=seed),
    ]
    return [(augment(X), one_hot(y)) for X, y in samples]


def _score_cases(seed: int = 0) -> list[Case]:
    X, y = _scattered(seed, K=4, d=3)
    return [
        (*_by_hand(), np.array([[-1.0], [0.0]])),
        (X[5:], y[5:], X[:5]),
        (*datasets.masking(30, seed=seed), np.array([[0.0, 0], [2, 3]])),
    ]


def _power_cases(seed: int = 0) -> list[Case]:
    X, y = _scattered(seed, K=3, d=3)
    return [
        (*_by_hand(), np.array([[-1.0], [0.0]]), 2),
        (X[5:], y[5:], X[:5], 1),
        (X[5:], y[5:], X[:5], 2),
        (*_in_a_row(seed), np.array([[-1.0, -1], [1, 2]]), 3),
    ]


def _view_weights(solve: Function, A: Floats, T: Floats) -> View:
    return Boundaries(A[:, 1:], T.argmax(axis=1), [solve(A, T)])


def _view_scores(
    scores: Function, X: Floats, y: Ints, _: Floats, *degree: int
) -> list[View]:
    regions = Regions(
        X, y, lambda points: np.argmax(scores(X, y, points, *degree), axis=1)
    )
    u = np.linspace(X.min(), X.max(), 60)
    along = np.transpose(scores(X, y, np.c_[u, u], *degree))
    names = (style.name for style in class_styles(y))
    curves = Curves(
        dict(zip(names, along, strict=True)), "x₁ = x₂", tr("score"), x=u
    )
    curves.key = regions.key
    return [regions, curves]


def _same_weights(got: Any, expected: Any) -> bool:
    """Take all that was divided by a rounding error for the same answer."""
    tame = [
        (np.abs(np.asarray(W, float)) < 1e8).all() for W in (got, expected)
    ]
    return close(got, expected) or not any(tame)


def _undoing(factor: Function, tolerance: float = 1e-10) -> Function:
    def solve(A: Floats, T: Floats) -> Floats:
        U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
        undo = np.where(sigma >= tolerance * sigma.max(), factor(sigma), 0)
        return (Vt.T * undo) @ U.T @ T

    return solve


def _scoring_with(features: Function) -> Function:
    return lambda X, y, X_new, degree: least_squares_scores(
        features(X, degree), y, features(X_new, degree)
    )


EXERCISES = [
    Exercise(
        solve_by_svd,
        _svd_cases,
        {
            translatable(
                "You divided by a singular value that is zero but for "
                "rounding. Leave out those below the tolerance."
            ): _undoing(lambda sigma: 1 / sigma, tolerance=0),
            translatable(
                "You multiplied by the singular values. The pseudoinverse "
                "divides by them."
            ): _undoing(lambda sigma: sigma),
            translatable(
                "Divide by each singular value once, not by its square."
            ): _undoing(lambda sigma: sigma**-2),
            translatable(
                "That is the pseudoinverse itself. Multiply it by T."
            ): lambda A, T: solve_by_svd(A, np.eye(len(A))),
        },
        same=_same_weights,
        view=_view_weights,
    ),
    Exercise(
        least_squares_scores,
        _score_cases,
        {
            translatable(
                "The biases are missing: put a column of ones in front of X."
            ): lambda X, y, X_new: X_new @ solve_by_svd(X, one_hot(y)),
            translatable("One-hot targets are 0 and 1, not -1 and +1."): (
                lambda X, y, new: 2 * least_squares_scores(X, y, new) - 1
            ),
            translatable(
                "That fits the class numbers themselves. Give each class a "
                "column of targets."
            ): lambda X, y, X_new: (
                augment(X_new) @ solve_by_svd(augment(X), y)
            ),
            translatable(
                "Those are the scores of the training inputs. Fit on X, and "
                "score X_new."
            ): lambda X, y, X_new: least_squares_scores(X, y, X),
            translatable(
                "Those are the predicted classes. Return all K scores."
            ): lambda X, y, new: least_squares_scores(X, y, new).argmax(
                axis=1
            ),
        },
        view=_view_scores,
    ),
    Exercise(
        scores_with_powers,
        _power_cases,
        {
            translatable(
                "Keep the lower powers too, not only the highest one."
            ): _scoring_with(lambda X, degree: X**degree),
            translatable(
                "The highest power is missing: range(1, degree) stops before "
                "degree."
            ): _scoring_with(
                lambda X, degree: np.hstack([X**p for p in range(degree)])
            ),
            translatable(
                "You always went up to the squares. Go up to the power degree."
            ): _scoring_with(lambda X, degree: np.c_[X, X**2]),
        },
        view=_view_scores,
    ),
]
