"""Chapter 3's lab builds the library's methods, and its text is true."""

import numpy as np
import pytest

from linmod import logistic, perceptron
from linmod.exercises import exercises
from linmod.least_squares import least_squares
from linmod.linear import Linear


def showcase(name):
    step = exercises()[name]
    case = step.cases()[-1]
    return case, step.solution(*case), step.view(step.solution, *case)


def ridge_by_extra_rows(X, y, alpha):
    rows = np.sqrt(alpha) * np.eye(X.shape[1])[1:]
    return np.linalg.lstsq(np.r_[X, rows], np.r_[y, np.zeros(len(rows))])[0]


def library_ridge(X, y, alpha):
    return least_squares(X[:, 1:], y, alpha=alpha).augmented()


def library_warm_pla(X, y, factor, epochs):
    start = Linear.from_augmented(factor * library_ridge(X, y, 0))
    run = perceptron.pla(
        X[:, 1:], y, init=start, max_epochs=epochs, record=True
    )
    return [model.augmented() for model in run.path]


def library_descent(X, y, alpha, eta, T):
    options = {"alpha": alpha, "learning_rate": eta, "max_iter": T, "tol": 0}
    run = logistic.gradient_descent(X[:, 1:], y, record=True, **options)
    return [model.augmented() for model in run.path]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("regress_with_penalty", ridge_by_extra_rows),
        ("regress_with_penalty", library_ridge),
        ("train_warm_pla", library_warm_pla),
        ("descend_with_penalty", library_descent),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_other_right_answers_pass(name, answer, seed):
    step = exercises()[name]
    assert step.grade(answer, step.cases(seed)).status == "passed"


def test_penalising_the_bias_costs_mistakes_far_from_the_origin():
    (X, y, alpha), w, _ = showcase("regress_with_penalty")
    charged = least_squares(X, y, alpha=alpha, fit_intercept=False)
    assert charged.error(X, y) > Linear(w).error(X, y)


def test_the_long_start_is_repaired_and_the_short_one_thrown_away():
    _, path, (_, curves) = showcase("train_warm_pla")
    long, short = curves.values
    assert long[0] == short[0] == 2 and long[1] == short[-1] == 0
    assert short.max() > 2 * long.max()
    assert len(path) < len(short) / 2


def test_only_the_penalised_weights_settle():
    (X, y, alpha, *_), path, (_, curves) = showcase("descend_with_penalty")
    best = logistic.newton(X[:, 1:], y, alpha=alpha).augmented()
    assert np.allclose(path[-1], best, atol=0.01)
    penalised, free = np.diff(curves.values)
    assert (free > 0).all() and free[-1] > 100 * abs(penalised[-1])
