"""LinearSVM reaches the optimum, whatever the data looks like."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, scale
from sklearn.svm import SVC

from linmod import LinearSVM, OneVsAll, datasets
from linmod._fast import equations, interior, margins
from linmod._fast.equations import by_columns, by_rows
from linmod._fast.repeats import first_copies
from linmod.linear import Linear
from linmod.svm import Objective, objective, svm

CANCER, DIGITS, WINE = (
    load() for load in (datasets.breast_cancer, datasets.digits, datasets.wine)
)
X, y = CANCER.X, CANCER.y
POWERS = PolynomialFeatures(2).fit_transform(X[::5])
ONE_HOT = OneHotEncoder(sparse_output=False).fit_transform(DIGITS.X[:600] // 3)
# libsvm finishes on these.
TAME = {
    "standardised": (scale(X), y),
    "pixels": (DIGITS.X[:300] / 16, DIGITS.y[:300] % 2),
    "separable": (DIGITS.X[:300], DIGITS.y[:300] == 0),
    "wide": (scale(POWERS), y[::5]),
    "wide and independent": (ONE_HOT[:100], DIGITS.y[:100] % 2),
    "one-hot": (ONE_HOT, DIGITS.y[:600] == 8),
    "duplicated": (np.tile(scale(X)[::3], (2, 2)), np.tile(y[::3], 2)),
}
WILD = {
    "raw": (X, y),
    "badly scaled": (X * np.logspace(-6, 6, 30), y),
    "huge": (X * 1e8, y),
    "tiny": (X * 1e-100, y),
    "far from the origin": (X + 1e6, y),
    "codes": (
        np.where(np.arange(X.size).reshape(X.shape) % 999, X, 999999999),
        y,
    ),
    "wide and raw": (POWERS, y[::5]),
    "wide and badly scaled": (POWERS * np.logspace(-6, 6, 496), y[::5]),
    "repeated large columns": (np.tile(X, 2) * 1e6, y),
    "contradictory": (np.tile(POWERS[:30], (2, 1)), np.r_[y[:30], y[30:60]]),
    "one positive": (X, np.arange(len(X)) == 7),
    "constant": (0 * X + 3, y),
}


def value(fitted, X, y, alpha=1.0, v=1.0):
    model = Linear(fitted.coef_[0], fitted.intercept_[0])
    return objective(model, X, 2 * y - 1, alpha, v)


@pytest.mark.parametrize("name", TAME)
@pytest.mark.parametrize("alpha", [1.0, 100.0])
def test_it_reaches_the_objective_of_svc(name, alpha):
    X, y = TAME[name]
    v = 1.0 + np.arange(len(X)) % 3
    ours = LinearSVM(alpha).fit(X, y, v)
    peer = SVC(kernel="linear", C=1 / alpha, tol=1e-9).fit(X, y, v)
    found, expected = (value(one, X, y, alpha, v) for one in (ours, peer))
    assert found <= expected * (1 + 1e-9)
    # libsvm's kernel is in float32, which shows in its w but not in its dual.
    dual = np.abs(peer.dual_coef_).sum() - np.sum(peer.coef_**2) / 2
    assert_allclose(found, alpha * dual, rtol=1e-5)
    assert set(ours.support_) >= set(peer.support_)
    assert name == "duplicated" or len(ours.support_) == len(peer.support_)


@pytest.mark.parametrize("name", WILD)
@pytest.mark.parametrize("intercept", [True, False])
def test_it_reaches_the_objective_of_the_plain_function(name, intercept):
    X, y = WILD[name]
    model = LinearSVM(fit_intercept=intercept).fit(X, y)
    plain = svm(X, 2 * y - 1, fit_intercept=intercept)
    assert model.n_iter_ < 100
    assert_allclose(value(model, X, y), objective(plain, X, 2 * y - 1), 1e-6)


def least_error(X, y, intercept):
    """Solve the SVM without its penalty, which is a linear program."""
    Z = (2 * y - 1)[:, None] * np.c_[np.full(len(X), intercept), X]
    N, d = Z.shape
    bounds = [(None, None)] * d + [(0, None)] * N
    costs = np.r_[np.zeros(d), np.ones(N)]
    return linprog(costs, -np.c_[Z, np.eye(N)], -np.ones(N), bounds=bounds).fun


def conflicting(kind, seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(40, 100))[rng.integers(40, size=40)]
    X = {
        "tall": rows[:, :25],
        "wide": rows,
        "shifted": rows[:, :25] + 1000,
        "repeated columns": np.tile(rows[:, :4], 2),
        "one-hot": np.eye(4)[rng.integers(4, size=(40, 3))].reshape(40, -1),
    }[kind]
    return X, rng.integers(2, size=40)


@pytest.mark.parametrize(
    "kind", ["tall", "wide", "shifted", "repeated columns", "one-hot"]
)
@pytest.mark.parametrize("size", [2.0**27, 2.0**33, 2.0**53])
@pytest.mark.parametrize("intercept", [True, False])
def test_huge_rows_that_conflict_reach_the_least_error(kind, size, intercept):
    for seed in range(3):
        X, y = conflicting(kind, seed)
        model = LinearSVM(fit_intercept=intercept).fit(X * size, y)
        expected = least_error(X, y, intercept)
        assert model.converged_
        assert_allclose(value(model, X * size, y), expected, 1e-7)


def test_huge_separable_rows_give_the_widest_margin():
    A, labels = X[::30], y[::30]
    expected = LinearSVM(1e-6).fit(A, labels).coef_
    found = LinearSVM().fit(A * 1e100, labels).coef_ * 1e100
    assert_allclose(found, expected, atol=1e-8)


def test_huge_copies_of_a_column_share_its_weight():
    X, y = conflicting("repeated columns", 0)
    w = LinearSVM().fit(X * 1e12, y).coef_[0]
    assert_allclose(w[:4], w[4:], 1e-9)


@pytest.mark.filterwarnings("ignore:The solver did not converge")
@pytest.mark.parametrize("offset", [1e4, 1e7, 1e10, 1e13])
def test_convergence_is_judged_on_the_rows_as_given(offset):
    for seed in range(10):
        X = np.random.default_rng(seed).integers(9, size=(12, 20)) * 1.0
        y, model = np.arange(12) % 2, LinearSVM(1e-9)
        expected = value(model.fit(X, y), X, y, 1e-9)
        found = value(model.fit(X + offset, y), X + offset, y, 1e-9)
        assert model.converged_ or offset > 1e7
        assert found <= expected * (1 + 1e-5) or not model.converged_


@pytest.mark.filterwarnings("ignore:The solver did not converge")
def test_more_steps_never_give_a_worse_model():
    fits = (LinearSVM(max_iter=n).fit(X, y) for n in range(1, 20))
    values = np.array([len(X), *(value(fit, X, y) for fit in fits)])
    assert np.all(values[1:] <= values[:-1] * (1 + 1e-8))


def test_the_support_vectors_alone_give_the_same_model():
    v = np.arange(len(X)) % 3
    model = LinearSVM().fit(X, y, v)
    rows = model.support_
    assert v[rows].all()
    assert len(rows) < len(X) / 10
    alone = LinearSVM().fit(X[rows], y[rows], v[rows])
    assert_allclose(alone.coef_, model.coef_, atol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("mistakes", [0, 10, 600])
def test_a_guess_at_the_far_rows_changes_nothing(
    monkeypatch, intercept, mistakes
):
    labels, v = DIGITS.y[:600] == 8, 1 + np.arange(600) % 3
    labels[::50] ^= True
    guess, solve, sizes = margins.guessed_sides, margins.interior_point, []

    def spoilt(*problem):
        sides = guess(*problem)
        sides[:mistakes] = 1
        return sides

    def counted(E, *options, **more):
        sizes.append(len(E.Z))
        return solve(E, *options, **more)

    monkeypatch.setattr(margins, "guessed_sides", spoilt)
    monkeypatch.setattr(margins, "interior_point", counted)
    model = LinearSVM(30.0, fit_intercept=intercept).fit(ONE_HOT, labels, v)
    assert sizes[0] < 300
    assert len(sizes) > 1 if mistakes else sizes[-1] < 300
    monkeypatch.setattr(margins, "WORTH_GUESSING", np.inf)
    whole = clone(model).fit(ONE_HOT, labels, v)
    assert_allclose(model.coef_, whole.coef_, atol=1e-7)
    assert_allclose(model.intercept_, whole.intercept_, atol=1e-7)
    assert_array_equal(model.support_, whole.support_)


@pytest.mark.parametrize("distance", [5e-3, 2e-3, 1e-3, 1e-4])
def test_wide_rows_that_nearly_coincide_keep_their_margin(distance):
    X, y = np.random.default_rng(0).normal(size=(80, 400)), np.arange(80) % 2
    X[1:20:2] = X[:20:2] + distance * X[1:20:2]
    model = LinearSVM(1e-12).fit(X, y)
    assert 1 <= np.min((2 * y - 1) * model.decision_function(X)) < 1 + 1e-9


def test_repeated_rows_are_solved_once_and_all_reported(monkeypatch):
    solve, sizes = margins.interior_point, []

    def counted(E, *options):
        sizes.append(len(E.Z))
        return solve(E, *options)

    monkeypatch.setattr(margins, "interior_point", counted)
    once = LinearSVM().fit(X, y, np.full(len(X), 3))
    thrice = LinearSVM().fit(np.repeat(X, 3, axis=0), np.repeat(y, 3))
    assert sizes[1] < 1.5 * len(X)
    assert_allclose(thrice.coef_, once.coef_, atol=1e-7)
    assert_array_equal(thrice.support_ // 3, np.repeat(once.support_, 3))


def test_a_huge_column_does_not_make_rows_repeats():
    X = np.array([[1e30, 0], [1e30, 1], [1e30, 0], [1e30, 0]])
    assert_array_equal(first_copies(X, np.array([0, 0, 1, 0])), [0, 1, 2, 0])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("alpha", [1e-6, 1.0, 1e4])
def test_the_equations_by_rows_and_by_columns_agree(intercept, alpha):
    rng = np.random.default_rng(0)
    A, (v, pull, give) = rng.normal(size=(9, 12)), rng.uniform(size=(3, 9))
    Z = np.c_[(-1) ** np.arange(9), A] if intercept else A
    E = Objective(Z, v, np.r_[[0] * intercept, np.full(12, alpha)])
    w, wanted = rng.normal(size=Z.shape[1]), rng.normal(size=9)
    for factored in by_rows(E, A @ A.T), by_columns(E, False):
        dw, dpull = factored(w, pull, give)(wanted)
        assert_allclose(Z @ dw + give * dpull, wanted, atol=1e-7)
        force = v * (pull + dpull) @ Z
        assert_allclose(force, E.penalty * (w + dw), atol=1e-9)


def test_sparse_rows_give_the_same_equations(monkeypatch):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(300, 100)) * (rng.random((300, 100)) < 0.03)
    Z[[0, 150, -1]], Z[7] = 0, 1
    v, pull, give, wanted = rng.uniform(size=(4, 300))
    monkeypatch.delattr(equations, "gram")
    factored = by_columns(Objective(Z, v, np.ones(100)), False)
    dw, dpull = factored(np.zeros(100), pull, give)(wanted)
    assert_allclose(v * (pull + dpull) @ Z, dw, atol=1e-9)


def test_bold_steps_reach_the_same_model_sooner(monkeypatch):
    X, y = DIGITS.X, DIGITS.y % 2
    bold = LinearSVM().fit(X, y)
    monkeypatch.setattr(interior, "BOLD", 0)
    ordinary = LinearSVM().fit(X, y)
    assert_allclose(bold.coef_, ordinary.coef_, atol=1e-7)
    assert_array_equal(bold.support_, ordinary.support_)
    assert bold.n_iter_ < ordinary.n_iter_


@pytest.mark.parametrize("tol", [0.3, 1e-2, 1e-4])
@pytest.mark.parametrize("name", ["standardised", "separable", "wide"])
def test_a_loose_tol_still_bounds_what_is_left(name, tol):
    X, y = TAME[name]
    rough, exact = (LinearSVM(tol=t).fit(X, y) for t in (tol, 1e-12))
    assert rough.n_iter_ < exact.n_iter_
    assert value(rough, X, y) * (1 - tol) <= value(exact, X, y)


def test_many_classes_are_one_against_all():
    model = LinearSVM().fit(WINE.X, WINE.y)
    wrapped = OneVsAll(LinearSVM()).fit(WINE.X, WINE.y)
    assert_allclose(model.coef_, wrapped.coef_)
    supports = np.concatenate([one.support_ for one in wrapped.estimators_])
    assert_array_equal(model.support_, np.unique(supports))


def test_nothing_but_zeros():
    model = LinearSVM(fit_intercept=False).fit(0 * X, y)
    assert not model.decision_function(X).any()


@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (LinearSVM(max_iter=3), X, y),
        (LinearSVM(1e-300), X[::30] * 1e100, y[::30]),  # its value underflows
    ],
)
def test_an_unfinished_fit_says_so(model, X, y):
    with pytest.warns(ConvergenceWarning, match="max_iter.*standardise"):
        model.fit(X, y)
    assert not model.converged_
    assert np.isfinite(model.coef_).all()
