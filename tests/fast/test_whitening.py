import numpy as np
import pytest
from numpy.testing import assert_allclose

from linmod._fast.whitening import Whitened, moments, spread_of
from linmod.linear import Linear, Run


def correlated(N=200, d=4):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, d)) + rng.normal(size=(N, 1)) + 3
    return X * np.logspace(-6, 6, d)


@pytest.mark.parametrize("d", [4, 300])
def test_merged_weighted_moments_are_numpys(d):
    X, v = correlated(d=d), np.arange(200.0) % 5 + 1
    both = spread_of(X[70:], v[70:], before=spread_of(X[:70], v[:70]))
    mean, deviation = moments(both, about_mean=True)
    assert_allclose(mean, np.average(X, axis=0, weights=v))
    assert_allclose(deviation**2, np.cov(X.T, aweights=v, ddof=0).diagonal())


def test_whitening_keeps_one_axis_for_each_independent_column():
    X = correlated(20_000)
    X = np.c_[X, np.full(len(X), 0.1), 3 * X[:, 1], X[:, 2] - X[:, 3] / 1e4]
    Z = Whitened(X, spread_of(X), 0.0, True).Z
    Z = Z[:, Z.any(axis=0)]
    assert_allclose(Z.T @ Z / len(Z), np.eye(5), atol=1e-9)


@pytest.mark.parametrize("d", [4, 500])
@pytest.mark.parametrize("alpha", [0.0, 2.0])
def test_a_model_scores_and_costs_alike_in_both_coordinates(d, alpha):
    X = correlated(d=d) / np.logspace(-5, 5, d)
    data = Whitened(X, spread_of(X), alpha, True)
    model = Linear(1 / X[:2].T, np.array([1.0, 2.0]))
    inside = data.express(model)
    assert_allclose(data.Z @ inside.augmented(), model.decision_function(X))
    assert_allclose(data.alpha @ inside.w**2, alpha * (model.w**2).sum(axis=0))
    run = Run(inside.w, inside.b, n_updates=0, converged=True)
    restored = data.restore(run, Linear(0 * model.w, 0 * model.b))
    assert_allclose(restored.augmented(), model.augmented())
