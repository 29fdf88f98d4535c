import numpy as np
import pytest
from numpy.testing import assert_allclose

from linmod._fast.statistics import statistics
from linmod.scatter import class_statistics


def in_one_pass(X, y, sample_weight=None):
    return statistics(X, y, sample_weight, y.max() + 1)


both_ways = pytest.mark.parametrize(
    "summarise", [class_statistics, in_one_pass]
)


def sample(N, d, K=3):
    rng = np.random.default_rng(N)
    y = rng.permutation(np.arange(N) % (K + 1) % K)
    return rng.normal(size=(N, d)) + rng.normal(size=(K, d))[y], y


def assert_describes(stats, X, y):
    classes = [X[y == k] for k in range(y.max() + 1)]
    within = sum(len(C) * np.cov(C.T, ddof=0) for C in classes)
    assert stats.counts.tolist() == [len(C) for C in classes]
    assert_allclose(stats.means, [C.mean(axis=0) for C in classes])
    assert_allclose(stats.mean, X.mean(axis=0))
    assert_allclose(stats.within, within, atol=1e-8)
    total = len(X) * np.cov(X.T, ddof=0)
    assert_allclose(stats.between, total - within, atol=1e-8)


@pytest.mark.parametrize("shape", [(12, 40), (40, 3), (900, 5), (9000, 4)])
@pytest.mark.parametrize("collinear", [False, True])
@both_ways
def test_statistics_follow_their_definitions(summarise, shape, collinear):
    X, y = sample(*shape)
    if collinear:
        X = np.c_[X, X[:, 0] - X[:, 1], np.ones(len(X))]
    assert_describes(summarise(X, y), X, y)


@pytest.mark.parametrize("N", [40, 9000])
@both_ways
def test_a_weight_repeats_a_row(summarise, N):
    X, y = sample(N, 3)
    repeats = np.arange(N) % 3
    stats = summarise(X, y, sample_weight=repeats)
    assert_describes(stats, X.repeat(repeats, axis=0), y.repeat(repeats))


def test_merged_batches_describe_the_whole_in_constant_space():
    X, y = sample(200, 3)
    X, y = X[y.argsort()], np.sort(y)
    stats = class_statistics(X[:1], y[:1], n_classes=3)
    for rows in np.array_split(np.arange(1, 200), 30):
        stats = stats.merge(class_statistics(X[rows], y[rows], n_classes=3))
    assert_describes(stats, X, y)
    assert stats.within_root.shape == (3, 3)
    assert stats.n_rows == 200


def test_pooled_classes():
    X, y = sample(60, 3, K=4)
    groups = np.array([1, 0, 1, 1])
    assert_describes(class_statistics(X, y).relabel(groups, 2), X, groups[y])


@pytest.mark.parametrize("N", [40, 9000])
@pytest.mark.parametrize("power", [8, 16, 22, 30])
@both_ways
def test_a_huge_mean_does_not_cancel_the_scatter(summarise, N, power):
    X, y = sample(N, 3)
    X = np.round(X * 64) / 64  # so that the shift is exact
    assert_allclose(
        summarise(X + 2.0**power, y).within,
        summarise(X, y).within,
        atol=1e-8 * N,
    )


@pytest.mark.parametrize("late", [1e9, np.nan])
@both_ways
def test_trouble_after_the_first_rows_is_noticed(summarise, late):
    X, y = sample(9000, 3)
    y[:3000], y[3000:] = 0, 1
    X = np.round(X * 64) / 64
    expected = summarise(X, y).within
    X[3000:] += late
    if np.isnan(late):
        with pytest.raises(ValueError, match=r"NaN at index \[3000, 0\]"):
            summarise(X, y)
    else:
        assert_allclose(summarise(X, y).within, expected, atol=1e-2)


def test_only_like_statistics_merge():
    with pytest.raises(ValueError, match=r"\(3, 2\) and \(3, 4\)"):
        class_statistics(*sample(9, 2)).merge(class_statistics(*sample(9, 4)))
