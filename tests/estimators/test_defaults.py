"""Defaults generalise, and are the textbook's where the data allow."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import (
    load_breast_cancer,
    load_digits,
    load_iris,
    load_wine,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score

from benchmarks.jobs import COUNTERPARTS
from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    LogisticRegression,
    Pocket,
    SGDLogisticRegression,
)

each = pytest.mark.parametrize
TEXTBOOK = {
    LogisticRegression: {"alpha": 0},
    FisherDiscriminant: {"shrinkage": 0},
    LeastSquaresClassifier: {"alpha": 0},
}
three_defaults = each("kind", TEXTBOOK)
few_rows = each(
    ("load", "N", "floor"),
    [
        (load_digits, 60, 0.8),
        (load_breast_cancer, 30, 0.9),
        (load_wine, 15, 0.9),
    ],
)


def first_rows(load, N):
    X, y = load(return_X_y=True)
    splits = StratifiedShuffleSplit(1, train_size=N, random_state=0)
    rows, _ = next(splits.split(X, y))
    return X, y, rows


def overlapping(K, N=400, d=4):
    y = np.arange(N) % K
    return np.random.default_rng(0).normal(size=(N, d)) + np.eye(K, d)[y], y


@pytest.mark.filterwarnings("ignore:lbfgs", "ignore:Variables are collinear")
@three_defaults
@few_rows
def test_few_rows_generalise(kind, load, N, floor):
    X, y = load(return_X_y=True)
    splits = StratifiedShuffleSplit(8, train_size=N, random_state=0)
    ours, theirs = (
        cross_val_score(model, X, y, cv=splits).mean()
        for model in (kind(), COUNTERPARTS[kind.__name__])
    )
    assert ours > max(floor, theirs - 0.01)


@each(
    "model", [*(kind() for kind in TEXTBOOK), Pocket(random_state=0)], ids=repr
)
@few_rows
def test_a_regularised_fit_ignores_units_origins_and_constants(
    model, load, N, floor
):
    X, y, rows = first_rows(load, N)
    rng, d = np.random.default_rng(0), X.shape[1]
    other = (X + rng.normal(0, 1000, d)) * 10 ** rng.uniform(-9, 9, d)
    other *= rng.choice([-1, 1], d)
    if not isinstance(model, Pocket):
        other = np.c_[other, np.full((len(X), 3), 0.1)]
    expected = clone(model).fit(X[rows], y[rows]).decision_function(X)
    found = clone(model).fit(other[rows], y[rows]).decision_function(other)
    assert_allclose(found, expected, atol=2e-3)


@three_defaults
@each("K", [2, 3])
def test_a_well_determined_fit_is_the_textbooks(kind, K):
    X, y = overlapping(K)
    X = np.c_[X, X @ np.random.default_rng(1).normal(size=(4, 150))]
    default, textbook = kind().fit(X, y), kind(**TEXTBOOK[kind]).fit(X, y)
    assert not default.regularized_
    assert_allclose(default.coef_, textbook.coef_, atol=1e-12)


@each("kind", [LogisticRegression, LeastSquaresClassifier])
def test_the_attributes_state_the_penalty(kind):
    X, y, rows = first_rows(load_wine, 15)
    model = kind().fit(X[rows], y[rows])
    assert model.regularized_
    Z = X / np.sqrt(model.alpha_)
    explicit = kind(1.0).fit(Z[rows], y[rows])
    assert explicit.regularized_
    assert_allclose(
        model.decision_function(X), explicit.decision_function(Z), atol=1e-6
    )


def test_the_attributes_state_the_shrinkage():
    X, y, rows = first_rows(load_wine, 15)
    model = FisherDiscriminant().fit(X[rows], y[rows])
    assert model.regularized_
    assert model.shrinkage_ == 13 / (13 + 15 - 3)
    Z = X / X[rows].std(axis=0)
    explicit = FisherDiscriminant(shrinkage=model.shrinkage_).fit(
        Z[rows], y[rows]
    )
    assert_allclose(model.predict_proba(X), explicit.predict_proba(Z))
    assert_allclose(model.transform(X), explicit.transform(Z))


@each("kind", [LogisticRegression, FisherDiscriminant])
def test_a_column_that_picks_out_a_class_brings_finite_odds(kind):
    X, y = overlapping(3)
    X[:, 0] = y == 0
    model = kind().fit(X, y)
    assert model.regularized_
    assert_array_equal(model.predict(X) == 0, y == 0)
    assert np.abs(model.coef_).max() < 1e4


@each("load", [load_iris, load_wine, load_breast_cancer, load_digits])
def test_separable_data_is_regularised_without_a_warning(load):
    model = LogisticRegression().fit(*load(return_X_y=True))
    assert model.regularized_
    assert model.converged_


def test_without_a_penalty_separable_data_gets_a_sensible_boundary():
    X, y = load_digits(return_X_y=True)
    with pytest.warns(ConvergenceWarning, match="separation"):
        model = LogisticRegression(alpha=0).fit(X[:50], y[:50])
    assert model.score(X[:50], y[:50]) == 1
    assert model.score(X[50:], y[50:]) > 0.77


def test_fisher_on_one_row_for_each_class_has_small_weights():
    model = FisherDiscriminant().fit([[-3, -0.3], [3, 0.3]], [0, 1])
    assert_allclose(model.coef_, [[1 / 3, 10 / 3]])


@each("kind", [LeastSquaresClassifier, FisherDiscriminant])
def test_a_stream_passes_from_regularised_to_textbook_exactly(kind):
    X, y, rows = first_rows(load_wine, 170)
    rows = np.r_[0, 60, 140, rows[3:]]  # each class from the first batch on
    stream, states = kind(), []
    for end in range(10, 171, 10):
        batch, seen = rows[end - 10 : end], rows[:end]
        stream.partial_fit(X[batch], y[batch], classes=[0, 1, 2])
        assert_allclose(stream.coef_, kind().fit(X[seen], y[seen]).coef_)
        states.append(stream.regularized_)
    assert states == [True] * 6 + [False] * 11


def with_codes(N, n_codes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, 3))
    y = X @ [3, 1, 0] + rng.logistic(size=N) > 0
    spoilt = X.copy()
    spoilt[rng.choice(np.flatnonzero(y), n_codes, replace=False), 0] = 99_999
    return X, y, spoilt


@each("model", [SGDLogisticRegression(random_state=0), Pocket(random_state=0)])
@each(("N", "n_codes"), [(20_000, 3), (20_000, 1000), (300, 3)])
def test_a_few_codes_do_not_hide_a_column(model, N, n_codes):
    X, y, spoilt = with_codes(N, n_codes)
    best = LogisticRegression().fit(X, y).score(X, y)
    assert clone(model).fit(spoilt, y).score(X, y) > best - 0.01


def test_a_few_codes_do_not_hide_a_column_from_a_penalty():
    X, y, spoilt = with_codes(300, 3)
    flag = (np.arange(300) < 9) & y
    model = LogisticRegression().fit(np.c_[spoilt, flag], y)
    assert model.regularized_
    best = LogisticRegression().fit(X, y).score(X, y)
    assert model.score(np.c_[X, flag], y) > best - 0.01


@each("rows_at_once", [5, 500])
def test_a_few_codes_do_not_hide_a_column_of_a_stream(rows_at_once):
    X, y, spoilt = with_codes(5000, 3)
    model = SGDLogisticRegression()
    for rows in np.arange(5000).reshape(-1, rows_at_once):
        model.partial_fit(spoilt[rows], y[rows], classes=[False, True])
    assert (
        model.score(X, y) > LogisticRegression().fit(X, y).score(X, y) - 0.01
    )


@each("K", [2, 4])
def test_pocket_on_age_and_height_is_as_good_as_least_squares(K):
    X, y = overlapping(K, 2000, 2)
    X = X * [8, 0.2] + [40, 1.7]
    regression = LeastSquaresClassifier().fit(X, y).score(X, y)
    assert Pocket(random_state=0).fit(X, y).score(X, y) >= regression


stepwise = each(
    "model", [SGDLogisticRegression(random_state=0), Pocket(random_state=0)]
)


@stepwise
@each("share", [0.4, 0.04])
def test_far_values_that_tell_the_class_are_kept(model, share):
    rng = np.random.default_rng(0)
    x = np.where(
        rng.random(5000) < share, rng.uniform(2e4, 1e5, 5000), rng.random(5000)
    )
    X, y = x[:, None], x > 6e4
    assert 1 - clone(model).fit(X, y).score(X, y) < share / 4


@stepwise
def test_codes_are_found_whatever_the_order_of_the_rows(model):
    X, y, spoilt = with_codes(20_000, 6)
    X[::2, 0] = spoilt[::2, 0] = 0
    best = LogisticRegression().fit(X, y).score(X, y)
    assert clone(model).fit(spoilt, y).score(X, y) > best - 0.01


def test_the_penalty_on_heavy_tails_ignores_order_signs_and_repeats():
    rng = np.random.default_rng(0)
    X, v = rng.lognormal(sigma=3, size=(1500, 3)), rng.integers(1, 4, 1500)
    y = X[:, 0] > X[:, 1]
    weighted = LogisticRegression().fit(X, y, v)
    rows = rng.permutation(np.arange(1500).repeat(v))
    repeated = LogisticRegression().fit(-X[rows], y[rows])
    assert weighted.regularized_
    assert_allclose(repeated.alpha_, weighted.alpha_)


def test_an_unfinished_search_for_the_maximum_is_not_the_answer():
    model = LogisticRegression(max_iter=10)
    assert model.fit(*load_breast_cancer(return_X_y=True)).regularized_
