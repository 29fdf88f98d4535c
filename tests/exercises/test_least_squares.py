"""Chapter 8's checkers accept other right answers, and no near miss."""

import numpy as np

from linmod.exercises.registry import known
from linmod.least_squares import least_squares, one_hot
from linmod.linear import augment


def status(name, answer):
    return known()[name].grade(answer).status


def test_a_regression_for_each_class_passes():
    def answer(X, y, K):
        columns = [np.linalg.pinv(augment(X)) @ (y == k) for k in range(K)]
        return np.transpose(columns).tolist()

    assert status("one_hot_weights", answer) == "passed"


def test_a_minimiser_that_is_not_the_shortest_passes():
    def answer(X, y, K):
        W = np.linalg.pinv(augment(X)) @ one_hot(y, K)
        if np.array_equal(X[:, :1], X[:, 1:]):
            W[1:] += [[5], [-5]]
        return W

    assert status("one_hot_weights", answer) == "passed"


def test_weights_that_only_predict_alike_fail():
    def answer(X, y, K):
        return 2 * np.linalg.pinv(augment(X)) @ one_hot(y, K)

    assert status("one_hot_weights", answer) == "failed"


def test_counting_the_classes_from_the_labels_fails():
    def answer(X, y, K):
        return np.linalg.pinv(augment(X)) @ one_hot(y)

    assert status("one_hot_weights", answer) == "failed"


def test_the_library_s_ridge_passes():
    def answer(X, T, alpha):
        model = least_squares(X, T, alpha=alpha)
        return [model.w, model.b]

    assert status("ridge_weights", answer) == "passed"


def test_ridge_without_centring_fails():
    def answer(X, T, alpha):
        W = np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ T)
        return W, (T - X @ W).mean(axis=0)

    assert status("ridge_weights", answer) == "failed"


def test_a_fit_for_each_left_out_example_passes():
    def answer(A, T):
        others = ~np.eye(len(A), dtype=bool)
        return [
            x @ np.linalg.lstsq(A[rows], T[rows])[0]
            for x, rows in zip(A, others, strict=True)
        ]

    assert status("scores_by_leverage", answer) == "passed"


def test_the_leverage_example_is_as_its_solution_says():
    exercise = known()["scores_by_leverage"]
    A, T = exercise.cases()[0]
    assert np.allclose(20 * np.diag(A @ np.linalg.pinv(A)), [13, 7, 7, 13])
    assert np.allclose(7 * exercise.solution(A, T)[0], [0, 9, -2])
