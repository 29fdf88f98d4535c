import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC

from linmod import datasets, losses
from linmod.svm import objective, rounded_hinge, support_vectors, svm

X, y = datasets.two_gaussians(200)


def test_the_rounded_hinge_lies_just_above_and_has_its_derivatives():
    ys, h = np.linspace(-3, 5, 33), 1e-6
    error, slope, curvature = rounded_hinge(ys, 0.3)
    excess = error - losses.hinge(ys)
    assert excess.min() > 0
    assert_allclose(excess.max(), 0.15)
    ahead, behind = (np.array(rounded_hinge(ys + e, 0.3)) for e in (h, -h))
    changes = (ahead - behind)[:2] / (2 * h)
    assert_allclose(changes, [slope, curvature], rtol=1e-5)


@pytest.mark.parametrize("alpha", [0.1, 1, 30])
@pytest.mark.parametrize("v", [None, 1.0 + np.arange(200) % 3])
def test_it_finds_the_model_and_the_support_vectors_of_libsvm(alpha, v):
    peer = SVC(kernel="linear", C=1 / alpha, tol=1e-9).fit(X, y, v)
    run = svm(X, y, alpha=alpha, sample_weight=v)
    assert run.converged
    assert_allclose(run.w, peer.coef_[0], rtol=1e-4)
    assert_array_equal(support_vectors(run, X, y), np.sort(peer.support_))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("alpha", [1e-6, 1e-12])
def test_a_tiny_penalty_gives_the_widest_margin(seed, alpha):
    X, y, *_ = datasets.separable(100, seed=seed)
    run = svm(X, y, alpha=alpha)
    assert_allclose(np.min(y * run.decision_function(X)), 1, rtol=1e-8)
    angles = np.linspace(0, 2 * np.pi, 20_000)
    along = X @ [np.cos(angles), np.sin(angles)]
    widest = np.max(along[y == 1].min(axis=0) - along[y == -1].max(axis=0)) / 2
    assert widest <= 1 / np.linalg.norm(run.w) + 1e-9 < widest + 1e-3
    rows = support_vectors(run, X, y)
    assert len(rows) in (2, 3)
    assert_allclose(svm(X[rows], y[rows], alpha=alpha).w, run.w, rtol=1e-6)


def test_each_rounding_brings_the_objective_within_its_bound():
    run = svm(X, y, record=True)
    values = np.array([objective(model, X, y) for model in run.path])[1:]
    r = 0.1 ** np.arange(len(values))
    assert np.all(values - objective(run, X, y) <= len(X) * r / 2)
    assert values[0] > values[-1] + 0.01


def test_without_an_intercept_it_is_the_model_of_mirrored_data():
    run = svm(X + 1, y, fit_intercept=False)
    mirrored = svm(np.r_[X + 1, -X - 1], np.r_[y, -y], alpha=2)
    assert run.b == 0
    assert_allclose(run.w, mirrored.w, rtol=1e-6)


@pytest.mark.parametrize("X", [[[1.0, 2.0]] * 2, [[0.0, 0.0], [1e-9, 0.0]]])
def test_two_points_in_one_place(X):
    run = svm(X, [-1, 1])
    assert run.converged
    assert_allclose(objective(run, X, [-1, 1]), 2)


def test_slips_are_named():
    with pytest.raises(ValueError, match="alpha must be a finite number > 0"):
        svm(X, y, alpha=0)
    with pytest.raises(ValueError, match="only one class"):
        svm(X, y, sample_weight=y > 0)
