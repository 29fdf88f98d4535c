"""Perceptron, Pocket and the two logistic regressions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.exceptions import ConvergenceWarning

from linmod import (
    LeastSquaresClassifier,
    LogisticRegression,
    OneVsAll,
    OneVsOne,
    Perceptron,
    Pocket,
    SGDLogisticRegression,
)
from linmod.logistic import gradient_descent
from linmod.perceptron import pla, pocket
from linmod.sgd import sgd

each = pytest.mark.parametrize
may_not_converge = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)
STEPWISE = [
    Perceptron(order="shuffled", max_epochs=3, random_state=5),
    Pocket(max_updates=40, init="zeros", random_state=5),
    SGDLogisticRegression(learning_rate=0.1, max_epochs=3, random_state=5),
    SGDLogisticRegression(max_epochs=3, random_state=5),
]


def draw(K=2, N=200, d=3):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, d))
    S = 2 * X @ rng.normal(size=(d, K)) / np.sqrt(d)
    return X, np.argmax(S + rng.gumbel(size=(N, K)), axis=1)


def weights(model):
    return np.c_[model.intercept_, model.coef_]


@may_not_converge
def test_estimators_take_the_steps_of_the_functions():
    X, y = draw()
    signs, three = 2 * y - 1, {"order": "shuffled", "max_epochs": 3, "seed": 5}
    descent = LogisticRegression(solver="gd", learning_rate=0.1, max_iter=9)
    for estimator, run in [
        (STEPWISE[0], pla(X, signs, **three)),
        (STEPWISE[1], pocket(X, signs, max_updates=40, seed=5)),
        (STEPWISE[2], sgd(X, signs, **three)),
        (descent, gradient_descent(X, signs, max_iter=9)),
    ]:
        assert_array_equal(
            weights(clone(estimator).fit(X, y)), [[run.b, *run.w]]
        )


@may_not_converge
@each("estimator", STEPWISE)
def test_many_classes_are_one_vs_all(estimator):
    X, y = draw(3)
    model, wrapped = clone(estimator).fit(X, y), OneVsAll(estimator).fit(X, y)
    assert_allclose(weights(model), weights(wrapped))
    assert model.n_updates_ == sum(e.n_updates_ for e in wrapped.estimators_)


@may_not_converge
@each("K", [2, 3])
@each(
    "estimator",
    [
        Perceptron(max_epochs=1),
        SGDLogisticRegression(learning_rate=0.1, order="cyclic", max_epochs=1),
    ],
)
def test_a_stream_equals_one_pass(estimator, K):
    X, y = draw(K)
    streamed, whole = clone(estimator), clone(estimator).fit(X, y)
    for rows in np.split(np.arange(200), [1, 2, 50]):
        streamed.partial_fit(X[rows], y[rows], classes=range(K))
    assert_array_equal(weights(streamed), weights(whole))
    assert streamed.n_updates_ == whole.n_updates_


@each("K", [2, 3])
def test_every_kind_of_init(K):
    X, y = draw(K)
    regression = LeastSquaresClassifier().fit(X, y)
    start = Pocket(max_updates=0, init="least_squares").fit(X, y)
    assert_array_equal(start.predict(X), regression.predict(X))
    given = Pocket(max_updates=0, init=weights(regression)).fit(X, y)
    assert_array_equal(weights(given), weights(regression))
    unbiased = Pocket(max_updates=0, init=regression.coef_).fit(X, y)
    assert_array_equal(unbiased.coef_, regression.coef_)
    assert not unbiased.intercept_.any()
    with pytest.raises(ValueError, match="init must be"):
        Pocket(init=np.zeros(7)).fit(X, y)


@each("load", [load_wine, load_breast_cancer])
def test_default_pocket_does_well_on_unscaled_data(load):
    X, y = load(return_X_y=True)
    assert Pocket(random_state=0).fit(X, y).score(X, y) > 0.96


@may_not_converge
@each("load", [load_wine, load_breast_cancer])
def test_default_sgd_is_within_a_point_on_real_data(load):
    X, y = load(return_X_y=True)
    best = LogisticRegression().fit(X, y).score(X, y)
    assert (
        SGDLogisticRegression(random_state=0).fit(X, y).score(X, y)
        > best - 0.01
    )


@each("batch_size", [1, 16])
@each("alpha", [0.0, 30.0])
def test_automatic_sgd_nears_the_optimum_of_correlated_columns(
    alpha, batch_size
):
    X, y = draw(N=1000)
    X = np.c_[X[:, 0] * 1e4, X[:, 0] + X[:, 1] / 50, X[:, 2] / 5] + 100
    best = LogisticRegression(alpha).fit(X, y)
    model = SGDLogisticRegression(
        alpha=alpha, batch_size=batch_size, random_state=0
    )
    assert_allclose(
        model.fit(X, y).predict_proba(X), best.predict_proba(X), atol=0.03
    )


@each("rows_at_once", [1, 250])
def test_an_automatic_stream_is_within_a_point(rows_at_once):
    X, y = draw(N=1000 if rows_at_once == 1 else 5000)
    X[1] = X[0] + 1e-9  # the first rows understate the spread
    X = X * [1e-6, 1, 1e6] + [0, 1e8, 0]
    model = SGDLogisticRegression()
    for n in range(0, len(X), rows_at_once):
        rows = slice(n, n + rows_at_once)
        model.partial_fit(X[rows], y[rows], classes=[0, 1])
    assert (
        model.score(X, y) > LogisticRegression().fit(X, y).score(X, y) - 0.01
    )


@each("K", [2, 3])
@each("alpha", [0.0, 3.0])
def test_automatic_descent_reaches_the_optimum_in_any_units(K, alpha):
    X, y = draw(K)
    X, counts = X * [1e-3, 1, 1e6] + 50, np.arange(200) % 3
    best = LogisticRegression(alpha).fit(X, y, counts)
    model = LogisticRegression(alpha, solver="gd").fit(X, y, counts)
    assert_allclose(model.predict_proba(X), best.predict_proba(X), atol=1e-4)


def scores(reduction, X):
    return [one.decision_function(X) for one in reduction.estimators_]


@each("reduction", [OneVsAll, OneVsOne])
@each("alpha", [0.0, 2.0])
@each("fit_intercept", [True, False])
@each("outlier", [0.0, 999_999.0])
def test_both_solvers_give_the_same_binary_models(
    reduction, alpha, fit_intercept, outlier
):
    X, y = draw(4, 6000, 20)
    X, counts = X * np.logspace(-2, 2, 20) + 0.05, np.arange(6000) % 3 + 1
    X[-1, 10] = outlier
    options = {"alpha": alpha, "fit_intercept": fit_intercept}
    quick = reduction(LogisticRegression(**options)).fit(
        X, y, sample_weight=counts
    )
    plain = reduction(LogisticRegression(solver="newton", **options))
    plain.fit(X, y, sample_weight=counts)
    assert_allclose(scores(quick, X[:-1]), scores(plain, X[:-1]), atol=0.01)


def test_a_separable_pair_among_many_is_reported():
    X, y = draw(4, 6000, 20)
    X[:, 0] = 0
    X[np.flatnonzero(y == 3)[:5], 0] = 1
    with pytest.warns(ConvergenceWarning, match="separation"):
        model = OneVsOne(LogisticRegression(0)).fit(X, y)
    converged = [one.converged_ for one in model.estimators_]
    assert converged == [True, True, False, True, False, False]


def test_both_solvers_give_the_same_duels_of_digits():
    X, y = load_digits(return_X_y=True)
    X, y = X[y < 4], y[y < 4]
    quick = OneVsOne(LogisticRegression(1.0)).fit(X, y)
    plain = OneVsOne(LogisticRegression(1.0, solver="newton")).fit(X, y)
    assert_allclose(scores(quick, X), scores(plain, X), atol=0.02)


@may_not_converge
@each(
    ("estimator", "shown"),
    [
        *zip(STEPWISE, ["9/9", "120/120", "9/9", "9/9"], strict=True),
        (LogisticRegression(0, max_iter=2), "2step"),
    ],
)
def test_progress_shows_only_when_asked(estimator, shown, capsys):
    clone(estimator).fit(*draw(3))
    assert not capsys.readouterr().err
    clone(estimator).set_params(verbose=True).fit(*draw(3))
    assert shown in capsys.readouterr().err
