"""Chapter 5's lab builds the library's methods, and its text is true."""

from functools import partial

import numpy as np
import pytest
from scipy.special import expit, logsumexp

from linmod import logistic, multiclass
from linmod.exercises import exercises
from tests.exercises.test_lab_linear_models import showcase


def test_one_vs_all_is_the_librarys():
    (X, y, _, eta, T), path, _ = showcase("train_one_vs_all")
    fit = partial(logistic.gradient_descent, learning_rate=eta, max_iter=T)
    model = multiclass.one_vs_all(fit, X[:, 1:], y)
    assert np.allclose(path[-1], model.augmented())


def test_softmax_regression_reaches_the_librarys_minimum():
    (X, y, K, *_), _, _ = showcase("train_softmax")
    W = exercises()["train_softmax"].solution(X, y, K, 5.0, 1.0, 500)[-1]
    best = logistic.multinomial_regression(X[:, 1:], y, alpha=5.0)
    assert np.allclose(W, best.augmented(), atol=1e-5)


def test_the_middle_class_gets_its_region_sooner_under_softmax():
    (X, y, *_), separate, _ = showcase("train_one_vs_all")
    _, coupled, _ = showcase("train_softmax")
    late, soon = (
        np.all((X[y == 1] @ path).argmax(axis=2) == 1, axis=1).argmax()
        for path in (separate, coupled)
    )
    assert 0 < 2 * soon < late
    assert (X[y == 1] @ separate[-1] < 0).all()


def test_the_middle_probability_rises_and_falls():
    *_, curves = showcase("class_probabilities")
    middle = curves.values[1]
    assert max(middle[0], middle[-1]) < 0.1 < 0.8 < middle.max()


def all_classes_at_once(X, y, K, eta, T):
    yield (W := np.zeros((X.shape[1], K)))
    for _ in range(T):
        yield (W := W - eta * X.T @ (expit(X @ W) - np.eye(K)[y]) / len(y))


def row_by_row(W, X):
    return [list(s).index(max(s)) for s in X @ W]


def by_logarithms(W, X):
    return np.exp(X @ W - logsumexp(X @ W, axis=1, keepdims=True))


def by_shrinking(X, y, K, alpha, eta, T):
    yield (W := np.zeros((X.shape[1], K))).copy()
    for _ in range(T):
        slopes = by_logarithms(W, X)
        slopes[range(len(y)), y] -= 1
        W[1:] *= 1 - eta * alpha / len(y)
        W -= eta * X.T @ slopes / len(y)
        yield W.copy()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("train_one_vs_all", all_classes_at_once),
        ("soft_verdicts", row_by_row),
        ("class_probabilities", by_logarithms),
        ("train_softmax", by_shrinking),
    ],
)
def test_another_right_answer_passes(name, answer):
    assert exercises()[name].grade(answer).status == "passed"
