import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from linmod.algebra import centre


def test_centre_gives_the_weighted_mean_and_a_root_of_the_scatter():
    rng = np.random.default_rng(0)
    X, v = rng.normal(size=(9, 3)), rng.uniform(0.1, 3, 9)
    mean, D = centre(X, v)
    assert_allclose(mean, np.average(X, axis=0, weights=v))
    assert_allclose(D.T @ D / v.sum(), np.cov(X.T, aweights=v, ddof=0))


def test_a_constant_column_centres_to_exactly_zero():
    mean, D = centre(np.full((7, 1), 0.1), np.arange(1.0, 8.0) / 3)
    assert mean[0] == 0.1
    assert_array_equal(D, 0)
