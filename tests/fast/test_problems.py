"""Problems solved side by side must end where each would alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_iris, load_wine

from linmod import LogisticRegression, OneVsAll, OneVsOne, logistic
from linmod._fast import newton
from linmod._fast.problems import each_against_rest, single
from linmod.multiclass import duel, pairs, rest_labels

both = pytest.mark.parametrize("wrapper", [OneVsAll, OneVsOne])


@pytest.mark.parametrize("K", [1, 4])
def test_the_local_terms_are_those_of_the_mathematics(K):
    rng = np.random.default_rng(0)
    S = rng.normal(size=(K, 500)) * np.logspace(-3, 3, 500)
    y = rng.integers(K, size=500) if K > 1 else rng.choice([-1, 1], 500)
    errors, slopes, p = single(y, K, None).local(S, slice(None))
    s = S.T.squeeze()
    assert_allclose(errors[0], logistic.errors(s, y), atol=1e-15)
    assert_allclose(slopes.T.squeeze(), logistic.slopes(s, y))
    curvatures = (p * (1 - p)).T.squeeze()
    assert_allclose(curvatures, logistic.curvatures(s), atol=1e-15)


def digits():
    X, y = load_digits(return_X_y=True)
    return X[y < 5], y[y < 5]


def counts(N=4000, d=80):
    rng = np.random.default_rng(0)
    X = rng.poisson(0.02, (N, d)) * 1.0
    S = 3 * X @ rng.normal(size=(d, 3)) + rng.gumbel(size=(N, 3))
    return X, S.argmax(axis=1)


def tall_with_a_class_of_two():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9000, 4))
    y = np.argmax(X[:, :3] + rng.gumbel(size=(9000, 3)), axis=1)
    y[:2] = 3
    return X, y


def wide():
    X = np.random.default_rng(0).normal(size=(60, 200))
    return X, np.arange(60) % 3


def assert_each_is_optimal(model, X, y, weights, **options):
    K = y.max() + 1
    problems = [(slice(None), labels) for labels in rest_labels(y, K)]
    if isinstance(model, OneVsOne):
        problems = [duel(y, pair) for pair in pairs(K)]
    for one, (rows, labels) in zip(model.estimators_, problems, strict=True):
        A, v = X[rows], weights[rows]
        exact = logistic.newton(A, labels, sample_weight=v, **options)
        found, least = (
            v @ logistic.errors(m.decision_function(A), labels)
            + options["alpha"] / 2 * m.w @ m.w
            for m in (one._model(), exact)
        )
        assert found == pytest.approx(least, 1e-7)


@both
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(
    "load",
    [
        lambda: load_wine(return_X_y=True),
        digits,
        counts,
        tall_with_a_class_of_two,
        wide,
    ],
)
def test_one_solve_reaches_each_optimum(
    load, fit_intercept, wrapper, monkeypatch
):
    X, y = load()
    weights = np.random.default_rng(1).exponential(size=len(X))
    options = {"alpha": 0.5, "fit_intercept": fit_intercept}
    monkeypatch.delattr("linmod.estimators.logistic.minimise")
    model = wrapper(LogisticRegression(**options)).fit(X, y, weights)
    assert_each_is_optimal(model, X, y, weights, **options)


@both
def test_the_copies_have_what_their_own_fit_would_leave(wrapper):
    X, y = load_iris(return_X_y=True)
    one = wrapper(LogisticRegression(1.0)).fit(X, y).estimators_[-1]
    alone = LogisticRegression(1.0).fit(X, y == 2)
    assert vars(one).keys() == vars(alone).keys()
    with pytest.raises(ValueError, match="has a penalty"):
        one.summary()


@both
@pytest.mark.parametrize("trouble", ["a code", "steps", "memory"])
def test_awkward_problems_are_solved_one_by_one(wrapper, trouble, monkeypatch):
    X, y = load_iris(return_X_y=True)
    if trouble == "a code":
        X[0, 0] = 999_999
    elif trouble == "steps":
        monkeypatch.setattr(newton, "SHARED_STEPS", 2)
    else:
        monkeypatch.setattr(newton, "SPARE_NUMBERS", 0)
        X = X[:, :1]
    model = wrapper(LogisticRegression(1.0)).fit(X, y)
    assert len({one.n_iter_ for one in model.estimators_}) > 1
    assert_each_is_optimal(model, X, y, np.ones(len(X)), alpha=1.0)


@both
def test_many_classes_on_few_columns_are_not_laid_out_together(
    wrapper, monkeypatch
):
    X, y = np.zeros((80_000, 2)), np.arange(80_000) % 100
    monkeypatch.delattr(LogisticRegression, "_fit_together")
    model = wrapper(LogisticRegression(1.0))
    model.classes_ = np.arange(100)
    assert model._at_once(model.estimator, X, y, None) is None


def test_many_columns_under_a_weak_penalty_are_not_solved_together():
    X, problems = each_against_rest(*wide(), None, 3)
    X, options = np.c_[X, X], {"fit_intercept": True, "max_iter": 60}
    assert newton.minimise_together(X, problems, alpha=1e-2, **options)
    assert not newton.minimise_together(X, problems, alpha=1e-5, **options)
