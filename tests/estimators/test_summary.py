"""The summary is that of statsmodels, or says why there is none."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError

from linmod import LogisticRegression, logistic, uncertainty

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)
VOTERS = sm.datasets.anes96.load_pandas().data
X = VOTERS[["popul", "TVnews", "selfLR", "age", "educ", "income"]]
VOTE, PARTY = VOTERS["vote"], VOTERS["PID"]
COUNTS = np.arange(len(X)) % 4
labels = pytest.mark.parametrize("y", [VOTE, PARTY], ids=["two", "seven"])


def assert_agrees(table, result, level=0.95):
    lower, upper = np.reshape(result.conf_int(1 - level), (-1, 2)).T
    expected = {
        "coef": result.params,
        "std_err": result.bse,
        "z": result.tvalues,
        "p": result.pvalues,
        "lower": lower,
        "upper": upper,
        "odds_ratio": np.exp(result.params),
    }
    assert list(table) == list(expected)
    for name, column in expected.items():
        assert_allclose(table[name], np.ravel(column, "F"), rtol=1e-5)


def reference(X, y, intercept=True):
    A = np.asarray(sm.add_constant(X) if intercept else X)
    kind = sm.MNLogit if y.max() > 1 else sm.Logit
    return kind(np.asarray(y), A).fit(disp=False, tol=1e-12)


@labels
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("solver", ["auto", "newton"])
def test_it_agrees_with_statsmodels(y, intercept, solver):
    model = LogisticRegression(fit_intercept=intercept, solver=solver)
    table = model.fit(X, y).summary(level=0.9)
    assert_agrees(table, reference(X, y, intercept), 0.9)
    terms = ["intercept"] * intercept + list(X)
    if y is PARTY:
        terms = [(k, term) for k in range(1, 7) for term in terms]
    assert table.index.tolist() == terms


@pytest.mark.parametrize("v", [COUNTS, COUNTS / 7 + 0.1])
def test_weights_are_frequencies(v):
    A, family = sm.add_constant(X.to_numpy()), sm.families.Binomial()
    result = sm.GLM(VOTE.to_numpy(), A, family, freq_weights=v).fit(tol=1e-13)
    assert_agrees(LogisticRegression().fit(X, VOTE, v).summary(), result)


def test_weights_of_many_classes_are_repeated_rows():
    rows = np.repeat(np.arange(len(X)), COUNTS)
    assert_agrees(
        LogisticRegression().fit(X, PARTY, COUNTS).summary(),
        reference(X.iloc[rows], PARTY[rows]),
    )


@labels
@pytest.mark.parametrize("v", [None, COUNTS + 0.5])
def test_the_plain_function_gives_the_same(y, v):
    many = y is PARTY
    run = logistic.newton(
        X, y if many else 2 * y - 1, multinomial=many, sample_weight=v
    )
    plain = uncertainty.wald(
        uncertainty.coefficients(run), uncertainty.standard_errors(run, X, v)
    )
    for name, column in LogisticRegression().fit(X, y, v).summary().items():
        assert_allclose(plain[name].ravel("F"), column, rtol=1e-5)
    with pytest.raises(ValueError, match=r"weights \[.*collinear"):
        uncertainty.standard_errors(run, X.assign(age=X["educ"]))


@labels
def test_units_and_origin_change_no_z(y):
    moved = (X + [1e8, 0, -1e7, 1e4, 0, 0]) * [1e-6, 1e9, 1, 1e-12, 1e3, 1]
    given, other = (
        LogisticRegression().fit(A, y).summary().query("feature!='intercept'")
        for A in (X, moved)
    )
    assert_allclose(other["z"], given["z"], rtol=1e-5)


def test_a_far_row_on_its_right_side_changes_nothing():
    row = X[VOTE == 1].iloc[:1].assign(selfLR=1e30)
    model = LogisticRegression().fit(pd.concat([X, row]), [*VOTE, 1])
    assert_agrees(model.summary(), reference(X, VOTE))


def test_a_wide_model_takes_its_own_rows_and_no_others():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 70)), rng.integers(2, size=600)
    model = LogisticRegression().fit(X, y)
    with pytest.raises(ValueError, match=r"summary\(X\)"):
        model.summary()
    assert_agrees(model.summary(X), reference(X, y))
    for others in [(X[1:],), (X, 2.0)]:
        with pytest.raises(ValueError, match="these are others"):
            model.summary(*others)


FLAG = X.assign(flag=(VOTE == 1) & (X["age"] > 70))
ONE_HOT = pd.get_dummies(X, columns=["educ"])


@pytest.mark.parametrize(
    ("options", "X", "y", "reason"),
    [
        ({"alpha": 1.0}, X, VOTE, "has a penalty.*alpha=0"),
        ({}, X[:20], np.arange(20) % 2, "five rows to a weight"),
        ({}, *load_iris(return_X_y=True), "separation"),
        ({}, FLAG, VOTE, "separation"),
        ({"alpha": 0}, FLAG, VOTE, "separation"),
        ({"solver": "gd", "tol": 1e-2}, FLAG, VOTE, "separation"),
        ({"class_weight": "balanced"}, X, VOTE, "class_weight"),
        ({"alpha": 0, "max_iter": 1}, X, VOTE, "did not reach"),
        ({"max_iter": 2}, X, VOTE, "has a penalty"),
        ({}, X.assign(months=12 * X["age"]), VOTE, r"\['age', 'months'\]"),
        ({}, X.assign(year=1996), PARTY, r"\['year'\] are constant"),
        ({}, X.assign(c=X["age"] / 7 + 9.1 - X["age"] / 7), VOTE, "'c'"),
        ({}, ONE_HOT, VOTE, "'educ_1.0', .*'educ_7.0'.*reference"),
    ],
)
def test_it_says_why_the_figures_would_mean_nothing(options, X, y, reason):
    model = LogisticRegression(**options).fit(X, y)
    for rows in (None, X):
        with pytest.raises(ValueError, match=reason):
            model.summary(rows)


def test_a_misplaced_or_impossible_level_is_refused():
    model = LogisticRegression().fit(X.to_numpy(), VOTE)
    with pytest.raises(ValueError, match="2D array"):
        model.summary(0.9)
    with pytest.raises(ValueError, match=r"<= 0\.9+, not 1"):
        model.summary(level=1)


def test_it_follows_the_latest_fit_and_survives_a_pickle():
    model = LogisticRegression()
    with pytest.raises(NotFittedError):
        model.summary()
    model.fit(FLAG, VOTE).fit(X.to_numpy(), VOTE)
    table = pickle.loads(pickle.dumps(model)).summary()
    assert_agrees(table, reference(X, VOTE))
    assert table.index[:2].tolist() == ["intercept", "x0"]
    with pytest.raises(ValueError, match="level"):
        model.summary(level=95)


@pytest.mark.parametrize("intercept", [True, False])
def test_it_describes_the_fit_and_not_later_parameters(intercept):
    X, y = load_iris(return_X_y=True)
    model = LogisticRegression(fit_intercept=intercept).fit(X[:, :2], y == 1)
    before = model.summary()
    assert (
        model.set_params(fit_intercept=not intercept).summary().equals(before)
    )
