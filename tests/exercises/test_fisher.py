import numpy as np
import pytest

from linmod import fisher
from linmod.exercises.registry import known
from linmod.exercises.solved import add_best_features, merge_scatters
from linmod.least_squares import least_squares
from linmod.scatter import class_statistics


def outer_products(X, y):
    total = 0
    for x, label in zip(X, y, strict=True):
        deviation = x - X[y == label].mean(axis=0)
        total = total + np.outer(deviation, deviation)
    return total.tolist()


def by_total_covariance(X, y):
    m1, m2 = class_statistics(X, y).means
    return list(np.linalg.inv(np.cov(X.T)) @ (m1 - m2))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("within_scatter", outer_products),
        ("within_scatter", lambda X, y: class_statistics(X, y).within),
        ("fisher_direction", fisher.direction),
        ("fisher_direction", by_total_covariance),
        ("fisher_direction", lambda X, y: 1e-9 * least_squares(X, y).w),
    ],
)
def test_other_right_answers_pass(name, answer):
    assert known()[name].grade(answer).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("within_scatter", lambda X, y: outer_products(X[y < 2], y[y < 2])),
        ("within_scatter", lambda X, y: class_statistics(X, y).between),
        ("fisher_direction", lambda X, y: np.zeros(X.shape[1])),
        ("fisher_direction", lambda X, y: np.linalg.lstsq(X, y)[0]),
    ],
)
def test_other_wrong_answers_fail(name, answer):
    assert known()[name].grade(answer).status == "failed"


def test_covariance_for_scatter_is_named():
    def direction(X, y):
        first, second = X[y == -1], X[y == 1]
        summed = np.cov(first.T) + np.cov(second.T)
        return np.linalg.solve(summed, first.mean(0) - second.mean(0))

    verdict = known()["fisher_direction"].grade(direction)
    assert "added the classes' covariances" in verdict.message


def test_merged_batches_have_the_mean_and_scatter_of_all_their_rows():
    X = np.random.default_rng(0).normal(size=(11, 3))
    batches = class_statistics(X, np.arange(11) > 3)
    m, S = merge_scatters(
        *(4, batches.means[0], 3 * np.cov(X[:4].T)),
        *(7, batches.means[1], 6 * np.cov(X[4:].T)),
    )
    assert np.allclose(m, X.mean(axis=0)) and np.allclose(S, 10 * np.cov(X.T))


def test_each_added_feature_gives_the_librarys_largest_criterion():
    rng = np.random.default_rng(0)
    X, y = (
        rng.normal(size=(30, 6)) @ rng.normal(size=(6, 6)),
        np.arange(30) % 2,
    )
    stats = class_statistics(X, y)
    order = add_best_features(stats.within, np.subtract(*stats.means), 6)
    for n in range(5):
        sets = [X[:, [*order[:n], i]] for i in order[n:]]
        J = [fisher.criterion(fisher.direction(Z, y), Z, y) for Z in sets]
        assert np.argmax(J) == 0


def test_the_first_inputs_are_as_the_solutions_say():
    m, S = merge_scatters(*known()["merge_scatters"].cases()[0])
    assert np.allclose(m, [1, 1]) and np.allclose(S, [[2, 1], [1, 2]])
    S_W, delta, r = known()["add_best_features"].cases()[0]
    assert (delta**2 / np.diag(S_W)).tolist() == [1 / 2, 0, 1 / 4]
    assert add_best_features(S_W, delta, r) == [0, 1]
