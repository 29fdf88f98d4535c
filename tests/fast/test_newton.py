"""The estimator's solver must end where the textbook's Newton method does."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.sparse import issparse
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.jobs import penalty
from linmod import LogisticRegression, datasets
from linmod._fast.hessian import Hessian
from linmod._fast.newton import minimise
from linmod._fast.objective import Objective
from linmod._fast.problems import single
from linmod._fast.steps import Steps
from linmod.estimators.warning import held_back
from linmod.linear import Linear
from linmod.logistic import LogisticRun, mean_cross_entropy, newton

N = 10_000


def draw(K, N=N, d=5, seed=0, sharpness=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, d))
    S = sharpness * X @ rng.normal(size=(d, K)) / np.sqrt(d)
    return X, np.argmax(S + rng.gumbel(size=(N, K)), axis=1)


def by_estimator(
    X, y, *, alpha=0.0, multinomial=False, sample_weight=None, **options
):
    """Fit as `newton` does, through the estimator."""
    with held_back() as messages:
        model = LogisticRegression(alpha, **options).fit(X, y, sample_weight)
    assert model.converged_ != bool(messages)
    return LogisticRun(
        **vars(model._model()),
        n_updates=model.n_iter_,
        converged=model.converged_,
        separated=any("separation" in message for message in messages),
    )


both_solvers = pytest.mark.parametrize("train", [newton, by_estimator])


def fit(train, X, y, alpha=0.0, **options):
    """Return the run and its objective."""
    multinomial = bool(y.max() > 1)
    y = y if multinomial else 2 * y - 1
    run = train(X, y, alpha=alpha, multinomial=multinomial, **options)
    error = len(X) * mean_cross_entropy(run, X, y)
    return run, error + alpha / 2 * np.sum(run.w**2)


def rare_column(X, y):
    X[:, 0] = 0
    for k in range(y.max() + 1):
        X[np.flatnonzero(y == k)[: k + 1], 0] = 1


def rarely_unequal_columns(X, y):
    unequal = X[:, 0].copy()
    X[:, 0] = X[:, 1]
    for k in range(y.max() + 1):
        rows = np.flatnonzero(y == k)[: k + 1]
        X[rows, 0] += 5 + np.abs(unequal[rows])


def rare_class(X, y):
    y[np.flatnonzero(y == 0)[8:]] = 1


def far_outlier(X, y):
    X[-1, 0] = 999_999


def many_outliers(X, y):
    X[np.flatnonzero(y == 0)[::5], 0] = 99_999


def far_mean(X, y):
    X += 1e8


def thin_direction(X, y):
    X[:, 0] = X[:, 1] + 1e-8 * X[:, 0]


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("alpha", [0.0, 1.0])
@pytest.mark.parametrize(
    "spoil",
    [
        rare_column,
        rarely_unequal_columns,
        rare_class,
        far_outlier,
        many_outliers,
        far_mean,
    ],
)
def test_awkward_large_data_reaches_the_exact_optimum(spoil, alpha, K):
    X, y = draw(K)
    spoil(X, y)
    run, value = fit(by_estimator, X, y, alpha)
    assert run.converged
    assert value == pytest.approx(fit(newton, X, y, alpha)[1], rel=1e-7)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("spoil", [far_mean, thin_direction])
def test_an_invertible_change_of_features_keeps_the_optimum(spoil, K):
    X, y = draw(K)
    expected = fit(newton, X, y)[1]
    spoil(X, y)
    run, value = fit(by_estimator, X, y)
    assert run.converged
    assert value == pytest.approx(expected, 1e-7)


@pytest.mark.parametrize("K", [2, 4])
def test_a_penalty_lets_both_solvers_past_a_thin_direction(K):
    X, y = draw(K)
    thin_direction(X, y)
    expected = fit(newton, X, y, 1.0)[1]
    assert fit(by_estimator, X, y, 1.0)[1] == pytest.approx(expected, 1e-7)
    assert not fit(newton, X, y, max_iter=20)[0].converged


def cancer_squared():
    X, y = load_breast_cancer(return_X_y=True)
    return PolynomialFeatures(2, include_bias=False).fit_transform(X), y


@pytest.mark.parametrize(
    "load", [cancer_squared, lambda: load_digits(return_X_y=True)]
)
def test_raw_correlated_data_reaches_the_optimum_in_few_steps(load):
    X, y = load()
    run, value = fit(by_estimator, X, y, 1.0)
    assert run.converged
    assert run.n_updates < 100
    assert value == pytest.approx(fit(newton, X, y, 1.0)[1], 1e-7)


def test_groups_of_classes_far_apart():
    X, y = draw(4)
    X[:, 0] += 12 * (y >= 2)
    expected = fit(newton, X, y, 1.0)[1]
    assert fit(by_estimator, X, y, 1.0)[1] == pytest.approx(expected, 1e-7)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize(("N", "d"), [(N, 5), (12_000, 50), (60, 500)])
def test_weighted_fits_match_scikit_learn(N, d, K):
    X, y = draw(K, N, d)
    weights = np.random.default_rng(1).exponential(size=N)
    run, _ = fit(by_estimator, X, y, 2.0, sample_weight=weights)
    peer = linear_model.LogisticRegression(
        **penalty(2.0), solver="newton-cg", tol=1e-9
    )
    peer.fit(X, y, weights)
    assert_allclose(np.atleast_2d(run.w.T), peer.coef_, atol=3e-4)


def mostly_zeros(K, N=4000, d=80):
    rng = np.random.default_rng(0)
    X = rng.poisson(0.02, (N, d)) * 1.0
    X[:, 0], X[:, 1] = 1 - X[:, 0], rng.normal(2000, 5, N)
    S = 3 * X[:, 2:] @ rng.normal(size=(d - 2, K)) + rng.gumbel(size=(N, K))
    return X, S.argmax(axis=1)


def objective(X, y):
    return Objective(X, single(2 * y - 1, 1, None), 1.0, True, map)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(("alpha", "code"), [(1, 1), (0.1, 1), (1, 1e6)])
def test_mostly_zeros_reach_the_optimum(K, fit_intercept, alpha, code):
    X, y = mostly_zeros(K)
    assert issparse(objective(X, y).Z)
    X[7, 5] = code
    weights = np.random.default_rng(1).exponential(size=len(X))
    options = {"fit_intercept": fit_intercept, "sample_weight": weights}
    run, _ = fit(by_estimator, np.asfortranarray(X), y, alpha, **options)
    assert run.converged
    assert_allclose(run.w, fit(newton, X, y, alpha, **options)[0].w, atol=5e-3)


def test_a_faint_pixel_in_the_sample_makes_no_outlier_of_the_others():
    X, y = draw(2)
    X[:, 0] = 0
    X[:50, 0] = 1e-4, *np.ones(49)
    assert objective(X, y).firm
    X[1, 0] = 1000
    assert not objective(X, y).firm


@pytest.mark.parametrize("K", [2, 5])
def test_wide_data_needs_no_factor(K, monkeypatch):
    X, y = draw(K, 150, 1200)
    monkeypatch.delattr(Hessian, "factored")
    assert fit(by_estimator, X, y, 1.0)[0].converged


def test_wide_columns_far_from_zero_converge_without_an_intercept():
    for seed in range(2):
        rng = np.random.default_rng(seed)
        X, y = draw(2, 250, 250, seed)
        X *= (rng.random(X.shape) < 0.02) * 10 ** rng.uniform(-2, 2, 250)
        X += 6000 * (rng.random(250) < 0.3)
        run, found = fit(by_estimator, X, y, 0.01, fit_intercept=False)
        expected = fit(newton, X, y, 0.01, fit_intercept=False)[1]
        assert run.converged
        assert run.n_updates < 130
        assert found == pytest.approx(expected, 1e-7)


def has_separating_direction(X, y):
    """Ask a linear program for weights that help some rows and harm none."""
    A, classes = np.c_[np.ones(len(X)), X], np.eye(y.max() + 1)
    leads = np.concatenate(
        [np.einsum("nk,nj->nkj", classes[y] - rival, A) for rival in classes]
    ).reshape(len(classes) * len(X), -1)
    best = linprog(-leads.sum(0), -leads, np.zeros(len(leads)), bounds=(-1, 1))
    return bool(-best.fun > 1e-6)


@both_solvers
def test_separation_is_reported_exactly_when_it_exists(train):
    verdicts = []
    for seed in range(60):
        X, y = draw(2 + seed % 2, 40, 2, seed, sharpness=1 + seed % 7)
        X = X.round()  # rows on the boundary make separation partial
        y[:2] = 0, 1
        run, _ = fit(train, X, np.unique_inverse(y)[1])
        assert run.separated == has_separating_direction(
            X, np.unique_inverse(y)[1]
        )
        assert run.converged != run.separated
        verdicts.append(run.separated)
    assert 0 < sum(verdicts) < len(verdicts)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("shift", [0.0, 1e8])
@pytest.mark.parametrize("mixed", [False, True])
@both_solvers
def test_a_few_separable_rows_are_found_in_large_data(train, mixed, K, shift):
    X, y = draw(K)
    X[:, 0] = 0
    X[np.flatnonzero(y == 1)[:3], 0] = 1
    X[:, 1] = X[:, 1].round()
    X[:, 0] += mixed * X[:, 1]  # then no single column shows it
    run, _ = fit(train, X + shift, y)
    assert run.separated
    assert run.n_updates < 50


@both_solvers
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("repeated_row", [True, False])
def test_wide_fits_match_scikit_learn(train, fit_intercept, repeated_row):
    X, y = draw(2, 12, 420)
    X = X * np.logspace(-1, 1, 420) + 1
    X[5] = X[4 if repeated_row else 5]
    run, _ = fit(train, X, y, 2.0, fit_intercept=fit_intercept)
    peer = linear_model.LogisticRegression(
        **penalty(2.0),
        solver="newton-cg",
        tol=1e-10,
        fit_intercept=fit_intercept,
    ).fit(X, y)
    assert_allclose(run.w, peer.coef_[0], atol=1e-6)
    assert_allclose(run.b, peer.intercept_, atol=1e-5)


@cache
def without_an_outlier(train, seed):
    X, y = datasets.two_gaussians(80, d=3, seed=seed)
    return X, y, train(X, y)


@pytest.mark.parametrize("code", [999_999, 10**8, 9_999_999_999, 10**13])
@both_solvers
def test_an_outlier_on_its_right_side_changes_nothing(train, code):
    for seed in range(100):
        X, y, clean = without_an_outlier(train, seed)
        far = np.r_[X, [[code * np.sign(clean.w[0]), 0, 0]]]
        run = train(far, np.r_[y, 1])
        assert (run.converged, run.separated) == (True, False), seed
        assert_allclose(run.w, clean.w, atol=1e-3)


@pytest.mark.parametrize("N", [100, 12_000])
@both_solvers
def test_separation_by_a_heavy_tailed_column_is_found(train, N):
    for seed in range(20):
        X, y = datasets.two_gaussians(N, d=4, seed=seed)
        z, rows = np.zeros(N), np.flatnonzero(y > 0)[:20]
        z[rows] = np.random.default_rng(seed).lognormal(sigma=3, size=20)
        assert train(np.c_[X, z], y).separated, seed


@cache
def without_far_rows(K):
    X, y = draw(K, 3000, sharpness=2.0)
    return X, y, fit(newton, X, y)[0].w


def with_far_rows(K, kind, code):
    X, y, W = without_far_rows(K)
    W = np.c_[-W, W] if K == 2 else W
    rows, labels = {
        "right": (np.eye(5)[[0, 0]], [W[0].argmax()] * 2),
        "wrong": (np.eye(5)[[0, 0]], [W[0].argmin()] * 2),
        "one of each": (np.eye(5)[:2], [W[0].argmax(), W[1].argmin()]),
        "every column": (np.ones((2, 5)), [W.sum(axis=0).argmin()] * 2),
        "opposed": (np.eye(5)[[0, 0]], [0, 1]),
    }[kind]
    return np.r_[X, code * rows], np.r_[y, labels]


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("alpha", [0.0, 1.0])
@pytest.mark.parametrize(
    "kind", ["right", "wrong", "one of each", "every column"]
)
def test_codes_of_any_size_give_the_optimum(kind, alpha, K):
    """By 1e7 the optimum has all but stopped depending on the code."""
    for code in (300, 3000, 3e4, 1e7):
        expected = fit(newton, *with_far_rows(K, kind, code), alpha)[1]
        found = fit(by_estimator, *with_far_rows(K, kind, code), alpha)[1]
        assert found == pytest.approx(expected, 1e-7)
    for code in (999_999_999, 1e12, 9e18, 1e100):
        run, found = fit(by_estimator, *with_far_rows(K, kind, code), alpha)
        assert run.converged
        assert found == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize(
    ("K", "code"), [(2, 1e9), (2, 1e50), (3, 1e9), (3, 1e12)]
)
def test_one_code_in_two_classes_gives_the_optimum(K, code):
    expected = fit(newton, *with_far_rows(K, "opposed", 1e7))[1]
    run, found = fit(by_estimator, *with_far_rows(K, "opposed", code))
    assert run.converged
    assert found == pytest.approx(expected, 1e-5)


def test_a_code_beyond_the_digits_of_softmax_is_named():
    with pytest.warns(UserWarning, match="Column 0 .* codes for missing"):
        LogisticRegression(max_iter=50).fit(*with_far_rows(3, "opposed", 1e16))


@both_solvers
@pytest.mark.parametrize("steepness", [30, 300, 3000])
def test_a_steep_feature_is_not_separation(train, steepness):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 2))
    y = (steepness * X[:, 0] + rng.logistic(size=len(X)) > 0).astype(int)
    assert not has_separating_direction(X, y)
    run, _ = fit(train, X, y)
    assert (run.converged, run.separated) == (True, False)


@both_solvers
@pytest.mark.parametrize("steepness", [3, 10, 30, 300])
def test_a_flag_on_an_extreme_row_of_each_class_is_not_separation(
    train, steepness
):
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=2000), np.zeros(2000)]
    y = (steepness * X[:, 0] + rng.logistic(size=len(X)) > 0).astype(int)
    expected = fit(newton, X[:, :1], y)[1]
    X[[X[:, 0].argmin(), X[:, 0].argmax()], 1] = 1
    run, value = fit(train, X, y)
    assert (run.converged, run.separated) == (True, False)
    assert value == pytest.approx(expected, 1e-6)


def test_a_repeated_column_shares_its_weight():
    X, y = draw(3, 300)
    once, twice = (
        fit(by_estimator, A, y)[0] for A in (X, np.c_[X, 10 * X[:, 0]])
    )
    assert_allclose(twice.w[[0, 5]], once.w[0] * [[0.5], [0.05]], atol=1e-7)
    assert_allclose(twice.b, once.b, atol=1e-7)


@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_large_columns_without_an_intercept(alpha):
    X, y = draw(2, 20_000, 30)
    X = np.c_[np.ones(len(X)), 50_000 + 10_000 * X]
    expected = fit(newton, X, y, alpha, fit_intercept=False)[1]
    found = fit(by_estimator, X, y, alpha, fit_intercept=False)[1]
    assert found == pytest.approx(expected, 1e-7)


def test_a_class_of_one_row_among_skewed_columns():
    verdicts = []
    for seed in range(60):
        X, y = draw(3, 300, 8, seed)
        X, y[0] = np.exp(X), 3
        verdicts.append(has_separating_direction(X, y))
        assert fit(by_estimator, X, y)[0].separated == verdicts[-1], seed
    assert 0 < sum(verdicts) < len(verdicts)


def test_a_class_that_lies_apart_is_noticed_at_once():
    X, y = draw(5, 3000, 40)
    X[y == 0] += 3
    options = {"fit_intercept": True, "sample_weight": None, "max_iter": 99}
    zeros = Linear(np.zeros((40, 5)), np.zeros(5))
    run = minimise(X, y, alpha=0.0, init=zeros, **options)
    assert (run.separated, run.n_updates) == (True, 1)


def test_wide_data_without_a_penalty_forms_no_square_matrix():
    X, y = draw(2, 20, 4000)
    tracemalloc.start()
    run, _ = fit(by_estimator, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.separated
    assert peak < 4000**2 * 8 / 10


def with_a_pure_reference_level(K, seed):
    """Add a category whose reference rows are the surest three of class 1."""
    X, y = draw(K, 3000, 6, seed, sharpness=30.0)
    chances = LogisticRegression(1.0).fit(X, y).predict_log_proba(X)
    level = np.random.default_rng(seed).integers(1, 3, len(X))
    level[np.delete(chances, 1, axis=1).max(axis=1).argsort()[:3]] = 0
    return np.c_[X, np.eye(3)[level, 1:]], y


@pytest.mark.parametrize("K", [2, 3])
def test_separation_among_rows_that_are_long_decided_is_found(K):
    for seed in range(8):
        X, y = with_a_pure_reference_level(K, seed)
        assert fit(by_estimator, X, y)[0].separated, seed


def test_decided_rows_on_both_sides_of_a_level_are_not_separation():
    X, y = draw(2, 3000, 6, sharpness=30.0)
    s = fit(newton, X, y)[0].decision_function(X)
    level = np.random.default_rng(0).integers(1, 3, len(X))
    level[[s.argmin(), s.argmax()]] = 0
    X = np.c_[X, np.eye(3)[level, 1:]]
    run, value = fit(by_estimator, X, y)
    assert not run.separated
    assert value == pytest.approx(fit(newton, X[:, :-1], y)[1], 1e-7)


def test_a_last_step_that_throws_away_a_long_lead_is_not_taken_unseen():
    X, y = np.array([[-1.0], [1.0]]), np.array([-1, 1])
    E = Objective(X, single(y, 1, None), 0.0, False, map)
    steps = Steps(E, np.array([[0.0, 800.0]]), 1e-8)
    assert steps._is_last(np.array([[0.0, -100.0]]))
    assert not steps._is_last(np.array([[0.0, -900.0]]))


@pytest.mark.parametrize("spoil", [far_mean, rare_column, thin_direction])
def test_large_data_without_a_penalty_keeps_the_digits_of_float64(spoil):
    X, y = draw(2, 4000, 8)
    expected = fit(newton, X.copy(), y)[0].decision_function(X)
    spoil(X, y)
    if spoil is rare_column:
        expected = fit(newton, X, y)[0].decision_function(X)
    found = fit(by_estimator, X, y)[0].decision_function(X)
    assert_allclose(found, expected, atol=1e-5)


def test_a_weight_that_rests_on_ten_rows_of_many_has_its_digits():
    for seed in range(20):
        X, y = draw(2, 30_000, 4, seed)
        X[:, 3], y[:10] = np.arange(len(X)) < 10, np.arange(10) > 1
        run = fit(by_estimator, X, y)[0]
        exact = fit(newton, X, y, init=run, tol=1e-15, max_iter=2)[0]
        assert_allclose(run.w, exact.w, atol=1e-5)


@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_a_class_of_negligible_weight_does_not_stall_the_steps(alpha):
    X, y = draw(4, 1500, 10)
    v = np.where(y == 0, 1e-46, 1.0)
    assert fit(by_estimator, X, y, alpha, sample_weight=v)[0].n_updates < 150


@pytest.mark.parametrize("alpha", [1e-3, 1e-5])
@pytest.mark.parametrize("seed", [63, 99])  # the hard draws of a hundred
def test_a_direction_that_only_a_weak_penalty_bends_is_followed(seed, alpha):
    X, y = draw(3, 4000, 4, seed, sharpness=10.0)
    X[:, 0] = X[:, 1] = X[:, 1].round()
    X[np.flatnonzero(y == 1)[:3], 0] += 1
    expected = fit(newton, X, y, alpha)[1]
    assert fit(by_estimator, X, y, alpha)[1] == pytest.approx(expected, 1e-7)


def test_separation_that_one_long_step_passes_is_still_found():
    rng = np.random.default_rng(128)  # the one such draw in a thousand
    X = np.exp(2 * rng.normal(size=(300, 8)))
    S = 4 * np.tanh(X) @ rng.normal(size=(8, 4)) + rng.gumbel(size=(300, 4))
    y = np.r_[range(4), S.argmax(axis=1)[4:]]
    assert has_separating_direction(X, y)
    assert fit(by_estimator, X, y)[0].separated
