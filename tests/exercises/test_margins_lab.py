"""Chapter 13's lab agrees with the library, and with what its text says."""

import numpy as np
import pytest

from linmod.exercises import exercises
from linmod.exercises.labs import margins as lab
from linmod.linear import Linear
from linmod.svm import objective, support_vectors, svm


def value(w, X, y, alpha):
    return objective(Linear.from_augmented(w), X[:, 1:], y, alpha)


@pytest.mark.parametrize("seed", range(3))
def test_the_subgradient_stays_below_the_objective(seed):
    rng = np.random.default_rng(seed)
    for w, *data in exercises()["hinge_subgradient"].cases(seed):
        g = len(data[1]) * lab.hinge_subgradient(w, *data)
        for step in rng.normal(scale=0.01, size=(50, len(w))):
            assert value(w + step, *data) >= value(w, *data) + g @ step - 1e-12


def test_sgd_ends_near_the_model_of_the_first_step():
    X, y, alpha, rates = exercises()["train_soft_margin"].cases()[-1]
    exact, *data = exercises()["read_strip"].cases()[-1]
    assert np.array_equal(data[0], X)
    last = lab.train_soft_margin(X, y, alpha, rates)[-1]
    assert 1 <= value(last, X, y, alpha) / value(exact, X, y, alpha) < 1.01
    assert np.abs(last - exact).max() < 0.1


def test_the_first_picture_has_support_vectors_on_its_edges():
    w, X, y = exercises()["read_strip"].cases()[-1]
    model = svm(X[:, 1:], y, alpha=2.0)
    rows = lab.read_strip(w, X, y)[1]
    assert rows.tolist() == support_vectors(model, X[:, 1:], y).tolist()
    assert np.isclose((y * (X @ w))[rows], 1).sum() >= 2


def test_descent_comes_down_to_the_minimum():
    step = exercises()["hinge_subgradient"]
    strips, curves = step.view(step.solution, *step.cases()[-1])
    values, lowest = curves.values
    assert values[-1] < 1.05 * lowest[-1] < values[0] / 2
    _, X, y, _ = step.cases()[-1]
    pulling = np.mean(y * (strips.steps @ X.T) < 1, axis=1)
    assert pulling[0] > 0.5 > pulling[-1]


def written_out(X, y, alpha, rates):
    w = np.zeros(X.shape[1])
    yield w.copy()
    for eta in rates:
        for x, label in zip(X, y, strict=True):
            inside = label * np.dot(x, w) < 1
            w[1:] *= 1 - eta * alpha / len(X)
            w += eta * label * x * inside
        yield w.copy()


def every_example_left_out(X, y):
    return sum(
        svm(np.delete(X, n, 0), np.delete(y, n), alpha=1e-6).error(
            X[[n]], y[[n]]
        )
        for n in range(len(y))
    )


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("train_soft_margin", written_out),
        ("count_left_out_mistakes", every_example_left_out),
    ],
)
def test_an_answer_written_another_way_passes(name, answer):
    assert exercises()[name].grade(answer).status == "passed"
