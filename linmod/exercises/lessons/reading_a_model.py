"""Chapter 12: an interval for any odds ratio, and a step of the lasso."""

import numpy as np

from linmod.arrays import Floats
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable


def odds_ratio_interval(w: Floats, V: Floats, u: Floats) -> Floats:
    change = u @ w
    std_err = np.sqrt(u @ V @ u)
    return np.exp([change - 1.96 * std_err, change + 1.96 * std_err])


def _interval_cases(seed: int = 0) -> list[Case]:
    w, V = np.array([0.0, 1.0, 2.0]), np.diag([1.0, 0.25, 0.25])
    V[1, 2] = V[2, 1] = 0.125
    cases = [(w, V, np.array(u)) for u in ([0.0, 1, 0], [0.0, -1, 1])]
    rng = np.random.default_rng(seed)
    for size in (2, 5):
        A = rng.normal(size=(size, size)) / size
        u = np.append(0, rng.normal(size=size - 1))
        cases.append((rng.normal(size=size), A @ A.T, u))
    return cases


def lasso_step(w: Floats, g: Floats, eta: float, alpha: float) -> Floats:
    moved = w - eta * g
    shrunk = np.sign(moved) * np.maximum(np.abs(moved) - eta * alpha, 0)
    shrunk[0] = moved[0]
    return shrunk


def _without_stopping(w: Floats, g: Floats, eta: float, a: float) -> Floats:
    moved = w - eta * g
    return moved - eta * a * np.append(0, np.sign(moved[1:]))


def _lasso_cases(seed: int = 0) -> list[Case]:
    cases: list[Case] = [
        (np.array([1.0, 3.0, -0.5]), np.array([0.0, 2.0, 0.0]), 0.5, 2.0)
    ]
    rng = np.random.default_rng(seed)
    for alpha in (0.0, 3.0, 8.0):
        cases.append((*rng.normal(size=(2, 6)), 0.1, alpha))
    return cases


EXERCISES = [
    Exercise(
        odds_ratio_interval,
        _interval_cases,
        {
            translatable(
                "That is the interval for the change in the score. Take the "
                "exponential of both ends."
            ): lambda w, V, u: np.log(odds_ratio_interval(w, V, u)),
            translatable(
                "The weights vary together, so the entries of V off its "
                "diagonal count too."
            ): lambda w, V, u: odds_ratio_interval(w, np.diag(np.diag(V)), u),
            translatable(
                "u @ V @ u is a variance. The standard error is its square "
                "root."
            ): lambda w, V, u: odds_ratio_interval(w, V * (u @ V @ u), u),
        },
    ),
    Exercise(
        lasso_step,
        _lasso_cases,
        {
            translatable("The L1 penalty spares the bias, which is w[0]."): (
                lambda w, g, eta, alpha: lasso_step(
                    np.append(0, w), np.append(0, g), eta, alpha
                )[1:]
            ),
            translatable(
                "A weight has been pushed past zero. It should stop there."
            ): _without_stopping,
            translatable(
                "Each weight moves towards zero by eta * alpha, not by alpha."
            ): lambda w, g, eta, alpha: lasso_step(w, g, eta, alpha / eta),
        },
    ),
]
