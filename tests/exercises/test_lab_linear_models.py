"""Chapter 1's lab builds the library's methods, and its text is true."""

import numpy as np

from linmod import logistic, perceptron
from linmod.exercises import exercises


def showcase(name):
    step = exercises()[name]
    case = step.cases()[-1]
    return case, step.solution(*case), step.view(step.solution, *case)


def test_pla_takes_the_librarys_path():
    (X, y, _), path, _ = showcase("train_pla")
    run = perceptron.pla(X[:, 1:], y, record=True)
    assert run.converged
    assert np.allclose(path, [model.augmented() for model in run.path])


def test_the_pocket_is_the_librarys_and_its_error_never_rises():
    (X, y, T, seed), path, (_, curve) = showcase("train_pocket")
    run = perceptron.pocket(X[:, 1:], y, max_updates=T, seed=seed)
    assert np.allclose(path[-1], run.augmented())
    assert np.allclose(curve.values[0], np.minimum.accumulate(run.errors))


def test_descent_slows_and_newton_passes_it_in_three_steps():
    *_, (_, descent) = showcase("train_by_descent")
    (X, y, _), path, (_, newton) = showcase("train_by_newton")
    falls = np.diff(descent.values[0])
    assert (falls < 0).all() and (np.diff(falls) > 0).all()
    assert newton.values[0, 3] < descent.values[0, -1] < newton.values[0, 2]
    assert np.allclose(path[-1], logistic.newton(X[:, 1:], y).augmented())


def test_a_generator_of_copies_passes():
    def answer(X, y, epochs):
        w = np.zeros(X.shape[1])
        yield w.copy()
        for n in list(range(len(y))) * epochs:
            if (X[n] @ w > 0) != (y[n] > 0):
                w += y[n] * X[n]
                yield w.copy()

    assert exercises()["train_pla"].grade(answer).status == "passed"
