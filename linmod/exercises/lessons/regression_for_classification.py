"""Chapter 3: the normal equations, and the penalised cross-entropy."""

import numpy as np

from linmod import datasets
from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment


def regress_on_labels(X: Floats, y: Floats) -> Floats:
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.solve(A.T @ A, A.T @ y)


def _regression_cases(seed: int = 0) -> list[Case]:
    by_hand = np.array([[0.0], [1.0], [2.0], [3.0]]), np.array([-1, -1, 1, 1])
    drawn = [datasets.two_gaussians(15, d=d, seed=seed + d) for d in (1, 2, 5)]
    return [by_hand, *drawn]


def penalised_objective(
    w: Floats, b: float, X: Floats, y: Floats, alpha: float
) -> float:
    errors = np.logaddexp(0, -y * (X @ w + b))
    return float(errors.sum() + alpha / 2 * (w @ w))


def _objective_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0], [1.0]]), np.array([1, -1])
    cases: list[Case] = [(np.array([2.0]), -2.0, X, y, 1.0)]
    for d, alpha in [(2, 0.0), (3, 0.5), (5, 4.0)]:
        X, y = datasets.two_gaussians(12, d=d, seed=seed + d)
        cases.append((np.linspace(-1, 2, d), 0.7, X, y, alpha))
    return cases


def _penalty(w: Floats, alpha: float) -> float:
    return float(alpha / 2 * (w @ w))


EXERCISES = [
    Exercise(
        regress_on_labels,
        _regression_cases,
        {
            translatable(
                "X is not augmented yet: put a column of ones in front, "
                "for the bias."
            ): lambda X, y: np.linalg.lstsq(X, y)[0],
            translatable(
                "The numbers are right, but the bias belongs first, not last."
            ): lambda X, y: np.roll(regress_on_labels(X, y), -1),
            translatable(
                "That is the fit to targets 0 and 1. Regress on the labels "
                "-1 and +1 as they are."
            ): lambda X, y: regress_on_labels(X, (y + 1) / 2),
            translatable(
                "That is the right-hand side of the normal equations; they "
                "still have to be solved."
            ): lambda X, y: augment(X).T @ y,
        },
    ),
    Exercise(
        penalised_objective,
        _objective_cases,
        {
            translatable("The penalty spares the bias: use w alone."): (
                lambda w, b, X, y, alpha: (
                    penalised_objective(w, b, X, y, alpha) + alpha / 2 * b**2
                )
            ),
            translatable(
                "With the cross-entropy, the penalty's factor is alpha / 2, "
                "not alpha."
            ): lambda w, b, X, y, alpha: penalised_objective(
                w, b, X, y, 2 * alpha
            ),
            translatable(
                "The penalty is added to the sum of the errors, not to "
                "their mean."
            ): lambda w, b, X, y, alpha: (
                penalised_objective(w, b, X, y, 0) / len(y)
                + _penalty(w, alpha)
            ),
            translatable(
                "The objective uses ln. Only the bound on the 0/1 error "
                "needs log₂."
            ): lambda w, b, X, y, alpha: (
                penalised_objective(w, b, X, y, 0) / np.log(2)
                + _penalty(w, alpha)
            ),
            translatable(
                "The penalty uses the squared length of w, not its length."
            ): lambda w, b, X, y, alpha: penalised_objective(
                w, b, X, y, alpha / np.linalg.norm(w)
            ),
            translatable(
                "The label multiplies the whole score, bias included: "
                "y * (X @ w + b)."
            ): lambda w, b, X, y, alpha: (
                np.logaddexp(0, b - y * (X @ w)).sum() + _penalty(w, alpha)
            ),
            translatable("The score is w @ x + b: the bias is missing."): (
                lambda w, b, X, y, alpha: penalised_objective(
                    w, 0, X, y, alpha
                )
            ),
        },
    ),
]
