"""LeastSquaresClassifier and FisherDiscriminant."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.utils import estimator_checks

from linmod import FisherDiscriminant, LeastSquaresClassifier, OneVsAll

X, y = load_wine(return_X_y=True)

closed_forms = pytest.mark.parametrize(
    "model",
    [
        LeastSquaresClassifier(),
        LeastSquaresClassifier(3.0, fit_intercept=False),
        FisherDiscriminant(),
        FisherDiscriminant(shrinkage=0.2, priors=[0.2, 0.3, 0.5]),
    ],
    ids=repr,
)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_two_classes_regress_on_signs(fit_intercept):
    options = {"alpha": 5.0, "fit_intercept": fit_intercept}
    model = LeastSquaresClassifier(**options).fit(X, y == 1)
    peer = RidgeClassifier(**options).fit(X, y == 1)
    assert_allclose(model.coef_, peer.coef_.reshape(1, 13), strict=True)
    assert_allclose(model.intercept_, peer.intercept_)


def test_more_classes_regress_on_one_hot_targets():
    X, y = load_digits(return_X_y=True)
    model = LeastSquaresClassifier().fit(X, y)
    peer = LinearRegression().fit(X, np.eye(10)[y])
    assert_allclose(model.coef_, peer.coef_, atol=1e-10, strict=True)
    assert_allclose(model.intercept_, peer.intercept_, strict=True)


def test_fisher_is_scikit_learns_but_for_the_divisor():
    X, y = load_digits(return_X_y=True)
    model = FisherDiscriminant(4).fit(X, y)
    peer = LinearDiscriminantAnalysis(n_components=4).fit(X, y)
    ratio = (len(X) - 10) / len(X)
    assert_allclose(model.coef_, peer.coef_ * ratio, atol=1e-9)
    assert_allclose(
        np.abs(model.transform(X)), np.abs(peer.transform(X)) * ratio**0.5
    )
    assert_allclose(
        model.explained_variance_ratio_, peer.explained_variance_ratio_
    )
    assert_allclose(model.means_, peer.means_, atol=1e-12)
    assert_allclose(model.priors_, peer.priors_)


def test_fewer_axes_do_not_change_the_predictions():
    assert_array_equal(
        FisherDiscriminant(1).fit(X, y).predict_proba(X),
        FisherDiscriminant().fit(X, y).predict_proba(X),
    )
    with pytest.raises(ValueError, match="n_components=3.*only.* 2 axes"):
        FisherDiscriminant(3).fit(X, y)


def test_two_class_probabilities_are_the_sigmoid_even_in_the_tails():
    model = FisherDiscriminant().fit([[0], [2], [4], [6]], [0, 0, 1, 1])
    s = np.array([-200.0, 0.0, 1.0, 200.0])
    expected = 1 / (1 + np.exp(np.c_[s, -s]))
    assert_allclose(model.predict_proba(3 + s[:, None] / 2), expected)
    assert_allclose(model.predict_log_proba([[5003]]), [[-1e4, 0]])


@pytest.mark.parametrize("total", [1e-6, 1.0, 3.01, 100.0])
def test_fishers_weights_may_be_fractions(total):
    weights = np.full(len(X), total / len(X))
    assert_allclose(
        FisherDiscriminant().fit(X, y, weights).coef_,
        FisherDiscriminant().fit(X, y).coef_,
    )


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_set_output_transform,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_get_feature_names_out_error,
    ],
)
def test_fisher_names_its_output(check):
    check("FisherDiscriminant", FisherDiscriminant())


@closed_forms
def test_a_weighted_stream_continues_a_fit_exactly(model):
    weights = 1 + np.arange(len(X)) % 3
    whole = clone(model).fit(X.repeat(weights, axis=0), y.repeat(weights))
    model = clone(model).fit(X[::2], y[::2], weights[::2])
    for rows in np.array_split(np.arange(1, len(X), 2), 20):
        model.partial_fit(X[rows], y[rows], sample_weight=weights[rows])
    assert_allclose(model.coef_, whole.coef_)
    assert_allclose(model.intercept_, whole.intercept_)


@closed_forms
def test_a_long_stream_neither_grows_nor_drifts(model):
    X, y = load_iris(return_X_y=True)
    X = np.c_[X, X[:, 0] + X[:, 1], np.full(150, 0.1)]
    model = clone(model).partial_fit(X, y, classes=[0, 1, 2])
    sizes = {len(pickle.dumps(model.partial_fit(X, y))) for _ in range(99)}
    assert max(sizes) - min(sizes) < 16
    whole = clone(model).fit(np.tile(X, (100, 1)), np.tile(y, 100))
    assert_allclose(model.coef_, whole.coef_, atol=1e-8)


def test_fisher_gives_an_unseen_class_no_probability():
    seen = y != 1
    model = FisherDiscriminant().partial_fit(X[seen], y[seen], [0, 1, 2])
    two = FisherDiscriminant().fit(X[seen], y[seen]).predict_proba(X)
    assert_allclose(model.predict_proba(X), np.insert(two, 1, 0, axis=1))


@closed_forms
def test_a_fit_needs_less_memory_than_its_data(model):
    X = np.random.default_rng(0).normal(size=(40_000, 50))
    model = clone(model).fit(X[:9], np.arange(9) % 3)
    tracemalloc.start()
    model.fit(X, np.arange(len(X)) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


def test_a_copy_inside_a_wrapper_does_not_silently_start_afresh():
    inner = OneVsAll(LeastSquaresClassifier()).fit(X, y).estimators_[0]
    with pytest.raises(ValueError, match="kept no statistics"):
        inner.partial_fit(X, y == 0)


def test_a_stream_may_drop_the_penalty_that_it_began_with():
    """So a penalised fit must measure dependent columns just as well."""
    one_hot = np.eye(7)[np.random.default_rng(0).integers(7, size=len(X))]
    Z = np.c_[X, one_hot, X[:, 0] + 1e-9 * (y == 1) * X[:, 1]]
    model = LeastSquaresClassifier(100.0).fit(Z[:-5], y[:-5])
    model.set_params(alpha=0.0).partial_fit(Z[-5:], y[-5:])
    expected = clone(model).fit(Z, y).decision_function(Z)
    assert_allclose(model.decision_function(Z), expected, atol=1e-4)


def test_wide_rows_that_threads_share_give_the_ridge_solution():
    X, y = np.random.default_rng(0).normal(size=(200, 4001)), np.arange(200)
    model = LeastSquaresClassifier(1.0).fit(X, y % 2)
    peer = RidgeClassifier(1.0).fit(X, y % 2)
    assert_allclose(model.coef_.ravel(), peer.coef_.ravel(), atol=1e-12)
