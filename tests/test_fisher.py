import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from linmod import FisherDiscriminant
from linmod.fisher import axes, criterion, direction, discriminant


def sample(sizes, d):
    rng = np.random.default_rng(d)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = rng.normal(size=(len(y), d)) + rng.normal(size=(len(sizes), d))[y]
    return X @ rng.normal(size=(d, d)), y


def scatters(X, y, shrinkage=0.0):
    means = np.array([X[y == k].mean(axis=0) for k in np.unique(y)])
    inside, across = X - means[y], means[y] - X.mean(axis=0)
    within, d = inside.T @ inside, X.shape[1]
    sphere = np.trace(within) / d * np.eye(d)
    return means, within + shrinkage * (sphere - within), across.T @ across


@pytest.mark.parametrize("shrinkage", [0.0, 0.3, 1.0])
def test_direction_inverts_the_within_class_scatter(shrinkage):
    X, y = sample([10, 40], 4)
    means, within, _ = scatters(X, y, shrinkage)
    w = np.linalg.solve(within, means[1] - means[0])
    for labels in (y, 2 * y - 1):
        found = direction(X, labels, shrinkage=shrinkage)
        assert_allclose(found, w / np.linalg.norm(w))


def test_criterion_of_many_directions_and_of_degenerate_ones():
    X, y = [[0, 0, 1], [2, 0, 1], [5, 1, 1], [9, 1, 1]], [0, 0, 1, 1]
    assert_allclose(criterion(7 * np.eye(3), X, y), [3.6, np.inf, 0])


@pytest.mark.parametrize(
    ("sizes", "d", "shrinkage"),
    [
        ([10, 20, 40], 5, 0.0),
        ([10, 20, 40], 5, 0.2),
        ([9, 8, 7, 20, 30], 2, 0.0),
        ([300, 200, 100, 400], 6, 0.0),
        ([4, 5, 6], 40, 0.1),
    ],
)
def test_axes_solve_the_generalised_eigenproblem(sizes, d, shrinkage):
    X, y = sample(sizes, d)
    means, within, between = scatters(X, y, shrinkage)
    r = min(len(sizes) - 1, d)
    values, vectors = eigh(between, within)
    values, vectors = values[::-1][:r], vectors[:, ::-1][:, :r]
    vectors *= -np.sign((means[0] - X.mean(axis=0)) @ vectors)
    found = axes(X, y, shrinkage=shrinkage)
    assert_allclose(found.eigenvalues, values)
    assert_allclose(found.explained_variance_ratio, values / values.sum())
    assert_allclose(found.scalings, vectors * np.sqrt(len(X) - len(sizes)))
    assert_allclose(found.transform(X).mean(axis=0), 0, atol=1e-12)


@pytest.mark.parametrize("priors", [None, [0.7, 0.2, 0.1]])
@pytest.mark.parametrize("shrinkage", [0.0, 0.4])
def test_scores_give_the_posterior_of_bayes_rule(priors, shrinkage):
    X, y = sample([10, 20, 40], 3)
    means, within, _ = scatters(X, y, shrinkage)
    joint = np.transpose(
        [multivariate_normal(m, within / (70 - 3)).pdf(X) for m in means]
    ) * (priors or np.bincount(y))
    model = discriminant(X, y, priors=priors, shrinkage=shrinkage)
    assert_allclose(
        softmax(model.decision_function(X), axis=1),
        joint / joint.sum(axis=1, keepdims=True),
    )


@pytest.mark.parametrize("shrinkage", [0.0, 0.25])
def test_log_odds_are_scikit_learns_but_for_the_divisor(shrinkage):
    X, y = load_wine(return_X_y=True)
    y = np.where(y == 1, 1, -1)
    peer = LinearDiscriminantAnalysis("lsqr", shrinkage).fit(X, y)
    model = discriminant(X, y, shrinkage=shrinkage)
    assert_allclose(model.w, peer.coef_[0] * (178 - 2) / 178, rtol=1e-6)


def test_collinear_means_leave_the_last_axis_zero():
    cloud = np.array([[1, 0], [-1, 0], [0, 2], [0, -2]])
    X = np.vstack([cloud, cloud + 3, cloud - 3])
    found = axes(X, np.repeat([0, 1, 2], 4))
    assert found.explained_variance_ratio.tolist() == [1, 0]
    assert not found.scalings[:, 1].any()
    # Class 0 is at the origin, so class 1 fixes the sign.
    assert found.transform([3, 3])[0] < 0


@pytest.mark.parametrize("gap", [1e-6, 1e-9, 1e-11])
def test_rounding_in_nearly_collinear_columns_adds_no_axis(gap):
    X, y = sample([20] * 7, 2)
    squeezed = np.c_[X[:, 0], X[:, 0] + gap * X[:, 1]]
    assert_allclose(
        axes(squeezed, y).eigenvalues, axes(X, y).eigenvalues, rtol=1e-3
    )


def test_classes_a_million_spreads_apart_keep_their_fine_structure():
    X, y = sample([30, 30, 30, 30], 4)
    X[y == 0, 0] += 1e6
    X[y == 1, 1] += 1e5
    _, within, between = scatters(X, y)
    expected = eigh(between, within, eigvals_only=True)[:0:-1]
    assert_allclose(axes(X, y).eigenvalues, expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: direction([[0], [2], [1]], [0, 0, 1]), "means are equal"),
        (lambda: direction([[0], [1], [2]], [0, 1, 2]), "two classes, not 3"),
        (lambda: direction([[0], [1]], [-1, -1]), "only one class"),
        (lambda: criterion([1, 2], [[0], [1]], [0, 1]), "w must have shape"),
        (lambda: axes([[0], [1]], [0, 1], shrinkage=2), "shrinkage"),
        (lambda: discriminant([[0], [1]], [0, 1], priors=[1, 1]), "sum to 1"),
        (lambda: discriminant([[0], [1]], [0, 1], priors=[1]), "2 positive"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("shrinkage", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("copies", [1, 3])
def test_single_points_are_split_by_their_bisector(shrinkage, copies):
    X, y = [[-3, -0.3], [3, 0.3]] * copies, [-1, 1] * copies
    estimator = FisherDiscriminant(shrinkage=shrinkage).fit(X, y)
    for model in (discriminant(X, y, shrinkage=shrinkage), estimator._model()):
        assert_allclose(model.augmented() / model.w[0], [0, 1, 0.1], atol=1e-9)
        assert 0 < model.w[0] < 1
